"""statelab.site.manifest, reading what the bundler really wrote."""

import gzip

import pytest

from bundler import wheels
from bundler.archives import unpack
from statelab import StatelabError
from statelab.site import manifest
from statelab.site.manifest import Download, Manifest


def test_a_flavour_lists_its_own_files_and_no_others():
    runtimes = Manifest.load().runtimes
    downloads = runtimes["lean"].downloads()
    assert [len(download.read()) for download in downloads] == [d.size for d in downloads]
    assert runtimes["full"].stdlib not in downloads


def test_added_sources_are_named_for_their_content():
    first, again, edited = (
        Download.zip_of("lab", {"model.py": text}) for text in (b"1", b"1", b"2")
    )
    assert first.name == again.name != edited.name
    assert unpack(first.read()) == {"model.py": b"1"}


def test_the_lean_flavour_leaves_a_page_room_within_its_download_budget():
    lean = Manifest.load().runtimes["lean"]
    downloads = [*lean.with_labs({}).downloads(), max(lean.labs.values(), key=lambda f: f.size)]
    assert sum(len(gzip.compress(download.read(), 6)) for download in downloads) < 7_750_000


def test_the_notices_cover_the_interpreter_and_every_wheel():
    built = Manifest.load()
    text = built.path("licences.txt").read_text(encoding="utf-8")
    for title in ["Pyodide", "CPython", *wheels.download()]:
        assert f"\n- {title}" in text
    assert "Mozilla Public License" in text
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in text


def test_missing_or_old_assets_are_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(manifest, "ASSETS", tmp_path)
    with pytest.raises(StatelabError, match="make assets"):
        Manifest.load()
    (tmp_path / "manifest.json").write_text('{"files": {}}')
    with pytest.raises(StatelabError, match=r"another version.*make assets"):
        Manifest.load()
    with pytest.raises(StatelabError, match=r"lack cell\.js.*make assets"):
        Manifest(files={}, runtimes={}).path("cell.js")

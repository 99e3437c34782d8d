import re

from bundler.archives import unpack
from statelab.site.manifest import Manifest

MANIFEST = Manifest.load()


def names_in(logical):
    return set(unpack(MANIFEST.path(logical).read_bytes()))


def test_the_exercises_are_in_the_wheel_and_not_in_a_lab_pages_download():
    wheel, labs = names_in("statelab.whl"), names_in("statelab.zip")
    only_in_wheel = {name for name in wheel - labs if ".dist-info/" not in name}
    assert "statelab/exercises/checker.pyc" in only_in_wheel
    assert all(
        re.search(r"exercise|/cell\.|/labs\.|/requests/program", name) for name in only_in_wheel
    )
    assert not any("exercise" in name for name in labs)


def test_the_notices_cover_pyscript_and_its_editor():
    notices = MANIFEST.path("licences.txt").read_text(encoding="utf-8")
    for name in ("@pyscript/core", "polyscript", "CodeMirror", "micropip"):
        assert f"\n- {name}" in notices

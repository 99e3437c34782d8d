import ast
import gzip
import json

import pytest

from bundler import cache, prune, scripts, tools
from bundler.archives import pack, pack_solid, unpack
from bundler.bundle import Bundle
from bundler.guest.compiler import imported
from statelab.site.manifest import Manifest


def write(folder, **files):
    bundle = Bundle()
    for stem, data in files.items():
        bundle.add(f"{stem}.js", data)
    bundle.write(folder)
    return json.loads((folder / "manifest.json").read_text())["files"]


def test_names_follow_content_and_stale_files_go(tmp_path):
    before = write(tmp_path, same=b"1", _edited=b"2", dropped=b"3")
    after = write(tmp_path, same=b"1", _edited=b"two")
    assert after["same.js"] == before["same.js"]
    assert after["_edited.js"] != before["_edited.js"]
    assert after["_edited.js"].startswith("edited.")
    assert {path.name for path in tmp_path.iterdir()} == {"manifest.json", *after.values()}


def test_the_cache_makes_again_only_for_new_inputs(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "CACHE", tmp_path)
    assert cache.cached("step", ["a", "b"], lambda: b"first") == b"first"
    assert cache.cached("step", ["a", "b"], lambda: b"second") == b"first"
    assert cache.cached("step", ["ab"], lambda: b"third") == b"third"
    assert len(list((tmp_path / "step").iterdir())) == 1


def test_archives_depend_only_on_their_contents():
    files = {"b/c.py": b"2", "a.py": b"1"}
    assert pack(files) == pack(dict(reversed(files.items())))
    assert unpack(pack(files)) == unpack(gzip.decompress(pack_solid(files))) == files


def test_imports_are_found_wherever_they_can_run():
    source = """
import a.b
if TYPE_CHECKING:
    import never
else:
    import otherwise
class C:
    def method(self):
        try:
            from . import sibling
        except ImportError:
            from ..uncle import name
if __name__ == "__main__":
    import never
"""
    assert set(imported(ast.parse(source), "top.sub")) == {
        *("a.b", "otherwise", "top.sub", "top.sub.sibling", "top.uncle", "top.uncle.name")
    }


def test_pruning_follows_imports_but_not_into_unwanted_modules():
    imports = {"a": ["p.lazy", "pdb", "ssl"], "p": [], "p.lazy": [], "p.unused": []}
    imports |= {"pdb": [], "ssl": [], "encodings.utf_16": []}
    assert prune.reachable(["a", "ssl"], imports) == {"a", "p", "p.lazy", "ssl", "encodings.utf_16"}


def test_the_worker_gets_no_host_code():
    files = unpack(Manifest.load().path("statelab.zip").read_bytes())
    parts = {path.split("/")[1] for path in files if path.startswith("statelab/")}
    assert {"__init__.pyc", "core", "browser", "authoring"} <= parts
    assert not parts & {"cli", "site", "__main__.pyc", "__pycache__"}


@pytest.fixture
def web_source(tmp_path, monkeypatch):
    monkeypatch.setattr(scripts, "SOURCE", tmp_path)
    (tmp_path / "pages").mkdir()
    return tmp_path


def test_each_page_becomes_a_script_and_its_styles(web_source):
    (web_source / "pages/one.ts").write_text('import "./look.css"; export const n: number = 1;')
    (web_source / "pages/look.css").write_text("p { margin: 0 }")
    (web_source / "embed.ts").write_text("console.log(1)")
    bundle = Bundle()
    scripts.produce(bundle)
    assert set(bundle.files) == {"one.js", "one.css", "embed.js"}


def test_a_script_that_does_not_compile_is_named(web_source):
    (web_source / "pages/broken.ts").write_text("const = ;")
    with pytest.raises(tools.BundleError, match=r"broken\.ts:1"):
        scripts.produce(Bundle())


def test_missing_node_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(tools.BundleError, match=r"needs Node 20.*from a wheel"):
        tools.install_node_packages()

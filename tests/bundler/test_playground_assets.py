from bundler.archives import unpack
from statelab.site.manifest import Manifest

MANIFEST = Manifest.load()


def names_in(logical):
    return set(unpack(MANIFEST.path(logical).read_bytes()))


def test_only_the_wheel_lets_code_import_the_labs():
    assert "statelab/labs.pyc" in names_in("statelab.whl") - names_in("statelab.zip")


def test_the_notices_cover_pyscript_and_its_editor():
    notices = MANIFEST.path("licences.txt").read_text(encoding="utf-8")
    for name in ("@pyscript/core", "polyscript", "CodeMirror", "micropip"):
        assert f"\n- {name}" in notices

"""The wheels that run in the browser, pinned in wheels.txt and fetched by pip."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from bundler.archives import Files, unpack
from bundler.cache import CACHE, digest
from bundler.tools import run, say

PINS = Path(__file__).with_name("wheels.txt")
# These are the platform and the Python version of the Pyodide in web/package.json.
TARGET = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")


class Wheel(NamedTuple):
    name: str
    version: str
    path: Path

    def files(self) -> Files:
        return unpack(self.path.read_bytes())


def download() -> dict[str, Wheel]:
    """Every pinned wheel, by the name that starts its file name, such as `pydantic_core`."""
    folder = CACHE / "wheels" / digest(PINS.read_bytes(), *TARGET)[:24]
    if not folder.exists():
        say("Downloading the browser's Python packages…")
        shutil.rmtree(folder.parent, ignore_errors=True)
        folder.parent.mkdir(parents=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            partial = Path(scratch, "wheels")
            options = ("--require-hashes", "--no-deps", "--only-binary=:all:", *TARGET)
            pip = (sys.executable, "-m", "pip", "download", *options)
            run(*pip, "-r", PINS, "--dest", partial, doing="download the browser's wheels")
            partial.rename(folder)
    wheels = {}
    for path in sorted(folder.glob("*.whl")):
        name, version, *_ = path.name.split("-")
        wheels[name] = Wheel(name, version, path)
    return wheels

"""The pinned Pyodide under Node: only it can make bytecode that the browser will accept."""

import json
import tempfile
from collections.abc import Container, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_STORED

from bundler.archives import Files, pack, read_folder, unpack
from bundler.cache import cached
from bundler.tools import NODE_MODULES, node_tool, npm_version, run, say

PYODIDE = NODE_MODULES / "pyodide"
GUEST = Path(__file__).with_name("guest")
RUNNER = GUEST / "run.mjs"


class Compiled(NamedTuple):
    #: This is a zip for `sys.path`, with x.pyc in place of each x.py, and other files unchanged.
    archive: bytes
    #: For each module, every name that it may import, at the top or inside a function.
    imports: dict[str, list[str]]


def compile_files(
    name: str, files: Mapping[str, bytes], *, strip: bool, stdlib: bytes | None = None
) -> Compiled:
    """Compile files with Pyodide's Python.

    `strip` drops docstrings and assertions. The compiler runs on `stdlib` if that is given.
    """
    inputs = {
        "stdlib.zip": stdlib or standard_library().archive,
        "source.zip": pack(files, ZIP_STORED),
        "strip": b"%d" % strip,
    }
    output = run_guest("compiler", inputs, doing=f"compile {name}")
    return Compiled(output["code.zip"], json.loads(output["imports"]))


@cache
def standard_library() -> Compiled:
    stock = (PYODIDE / "python_stdlib.zip").read_bytes()
    files = unpack(stock) | {"sitecustomize.py": (GUEST / "sitecustomize.py").read_bytes()}
    return compile_files("stdlib", files, strip=True, stdlib=stock)


def run_guest(script: str, inputs: Files, *, doing: str, ignoring: Container[str] = ()) -> Files:
    """Run guest/SCRIPT.py among the inputs, one of them stdlib.zip. Return the files it adds.

    They are cached until an input changes, other than those in `ignoring`.
    """
    guest = GUEST / f"{script}.py"

    def make() -> bytes:
        say(f"Starting Pyodide to {doing}…")
        with tempfile.TemporaryDirectory() as folder:
            for name, data in inputs.items():
                Path(folder, name).write_bytes(data)
            run(node_tool("node"), RUNNER, PYODIDE, guest, folder, doing=doing)
            files = read_folder(Path(folder))
        return pack({name: files[name] for name in files.keys() - inputs.keys()}, ZIP_STORED)

    key = [data for name, data in inputs.items() if name not in ignoring]
    key += [str(npm_version("pyodide")).encode(), guest.read_bytes(), RUNNER.read_bytes()]
    return unpack(cached(doing.replace(" ", "-"), key, make))

"""PyScript for cell.js, and the Python of cells and the playground. Lab pages use neither."""

import base64
import hashlib
import json
import re
from typing import Any

from bundler import notices, wheels
from bundler.archives import Files, pack, unpack
from bundler.bundle import Bundle, Download
from bundler.cache import digest
from bundler.pyodide import compile_files
from bundler.runtime import compile_statelab
from bundler.scripts import add_script
from bundler.tools import NODE_MODULES, VERSION

PYSCRIPT = NODE_MODULES / "@pyscript" / "core"
#: The editor, and the plugins that PyScript loads whether or not a page uses them.
CHUNKS = re.compile(
    r"(core|codemirror.*|index|py-editor|py-game|py-terminal|donkey|error|deprecations-manager)"
    r"-[\w-]{8}\.js"
)
#: What PyScript's core is built from.
INSIDE_PYSCRIPT = """
    @pyscript/core @webreflection/fetch @webreflection/idb-map @webreflection/utils basic-devtools
    codedent coincident html-escaper next-resolver plain-tag polyscript reflected-ffi sticky-module
    to-json-callback type-checked-collections weak-id
""".split()  # noqa: SIM905
#: The wheel holds bytecode, for the Python of the pinned Pyodide.
TAG = "py314-none-any"
#: The runtime has what the wheel requires, so micropip fetches nothing.
METADATA = f"""Metadata-Version: 2.1
Name: statelab
Version: {VERSION}
Requires-Dist: jsonpatch
Requires-Dist: jsonpointer
Requires-Dist: pydantic
"""
WHEEL = f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {TAG}\n"


def produce(bundle: Bundle) -> None:
    """Add the playground's files, and the playground.json that its page is built from."""
    pyscript = _pyscript(bundle)
    runtime = _runtime(bundle)
    interpreter = add_script(bundle, "cell/interpreter.ts", "esm", RUNTIME=runtime)
    names = {"PYSCRIPT": pyscript[0]["name"], "INTERPRETER": interpreter["name"]}
    add_script(bundle, "cell/cell.ts", "iife", **names)
    python = [runtime[part] for part in ("worker", "interpreter", "wasm", "stdlib", "wheel")]
    python += [*runtime["archives"], *runtime["extensions"].values(), interpreter]
    description = {
        "runtime": runtime,
        "pyscript": [file["name"] for file in pyscript],
        "python": [file["name"] for file in python],
    }
    bundle.add("playground.json", json.dumps(description).encode())


def _pyscript(bundle: Bundle) -> list[Download]:
    """PyScript's entry point, then the files that it imports, under the names that it expects."""
    for package in INSIDE_PYSCRIPT:
        notices.add_npm_package(bundle, package)
    licences = sorted((PYSCRIPT / "src" / "3rd-party-licenses").glob("codemirror*"))
    texts = dict.fromkeys(path.read_text(encoding="utf-8").strip() for path in licences)
    bundle.add_notice("CodeMirror and its Lezer parser, in PyScript", "\n\n".join(texts))
    dist = PYSCRIPT / "dist"
    chunks = [path for path in sorted(dist.iterdir()) if CHUNKS.fullmatch(path.name)]
    return [
        bundle.add("pyscript.js", (dist / "core.js").read_bytes()),
        *(bundle.add(path.name, path.read_bytes(), name=path.name) for path in chunks),
    ]


def _runtime(bundle: Bundle) -> dict[str, Any]:
    """The full runtime, with micropip in place of statelab, and statelab as a wheel."""
    compiled = unpack(compile_statelab().archive)
    package = {path: data for path, data in compiled.items() if path.startswith("statelab/")}
    glue = {path: data for path, data in compiled.items() if path not in package}
    micropip = compile_files("micropip", wheels.download()["micropip"].files(), strip=True)
    full = bundle.runtimes["full"]
    own = bundle.files["statelab.zip"]
    return full | {
        "archives": [
            *(archive for archive in full["archives"] if archive["name"] != own),
            bundle.add("micropip.zip", pack(unpack(micropip.archive) | glue)),
        ],
        "wheel": _wheel(bundle, package),
    }


def _wheel(bundle: Bundle, package: Files) -> Download:
    release = f"statelab-{VERSION}"
    info = f"{release}.dist-info"
    files = package | {f"{info}/METADATA": METADATA.encode(), f"{info}/WHEEL": WHEEL.encode()}
    record = "".join(f"{path},sha256={_sha256(data)},{len(data)}\n" for path, data in files.items())
    wheel = pack(files | {f"{info}/RECORD": f"{record}{info}/RECORD,,\n".encode()})
    # A wheel's name has room for a hash only in its build tag, which must start with a digit.
    return bundle.add("statelab.whl", wheel, name=f"{release}-0{digest(wheel)[:10]}-{TAG}.whl")


def _sha256(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")

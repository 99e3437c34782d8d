"""Decides which modules the lean runtime keeps.

A trace shows what importing all of statelab loads. Import statements are followed from there,
including those inside functions, so that rare paths and error paths work too.
"""

import json
from collections.abc import Iterable, Mapping

from bundler.archives import pack_solid, unpack
from bundler.cache import cached
from bundler.pyodide import Compiled, run_guest

#: These modules are imported by name or from compiled code, so no import statement shows them.
HIDDEN = """
    _pylong _strptime decimal fractions uuid
    encodings.ascii encodings.cp437 encodings.latin_1 encodings.utf_8_sig
    encodings.utf_16 encodings.utf_16_be encodings.utf_16_le
    encodings.utf_32 encodings.utf_32_be encodings.utf_32_le
    encodings.raw_unicode_escape encodings.unicode_escape
    pydantic.errors pydantic.json_schema pydantic.root_model pydantic.type_adapter
""".split()  # noqa: SIM905

#: These modules are part of the interpreter, which never reads them from an archive.
FROZEN = """
    _collections_abc codecs importlib._bootstrap importlib._bootstrap_external ntpath os posixpath
    site zipimport
""".split()  # noqa: SIM905

#: These modules are large, and serve only features that a worker does not use: debuggers, networks,
#: processes and fallbacks for compiled modules. Each is still kept if statelab itself imports it.
UNWANTED = """
    _pydatetime _pyrepl argparse asyncio concurrent ctypes doctest email ftplib http
    multiprocessing pdb pydoc socket ssl subprocess tarfile unittest urllib.request webbrowser
    pydantic.mypy pydantic.v1 pyodide.console pyodide.http
""".split()  # noqa: SIM905


def trace(
    stdlib: Compiled,
    packages: Compiled,
    statelab: Compiled,
    labs: Compiled,
    extensions: Mapping[str, bytes],
) -> list[str]:
    """The modules that are loaded after importing statelab's modules and all that they name."""
    own = {"statelab", *(module.split(".")[0] for module in labs.imports)}
    mentioned = {name for names in (statelab.imports | labs.imports).values() for name in names}
    job = {
        "archives": ["/job/packages.zip", "/job/statelab.zip"],
        "extensions": {module: f"/job/{module}.so" for module in extensions},
        "modules": sorted(statelab.imports),
        "mentioned": sorted(name for name in mentioned if name.split(".")[0] not in own),
    }
    inputs = {
        "job.json": json.dumps(job).encode(),
        "stdlib.zip": stdlib.archive,
        "packages.zip": packages.archive,
        "statelab.zip": statelab.archive,
        **{f"{module}.so": data for module, data in extensions.items()},
    }
    # Most edits to statelab change no import, and need no new trace.
    output = run_guest("tracer", inputs, doing="trace imports", ignoring=["statelab.zip"])
    return list(json.loads(output["loaded"]))


def reachable(loaded: Iterable[str], imports: Mapping[str, list[str]]) -> set[str]:
    """The loaded modules, and all that they might go on to import."""
    kept: set[str] = set()
    waiting = [*loaded, *HIDDEN]
    while waiting:
        module = waiting.pop()
        if module in imports and module not in kept:
            kept.add(module)
            waiting.append(module.rpartition(".")[0])
            waiting.extend(name for name in imports[module] if not _unwanted(name))
    return kept


def prune(name: str, library: Compiled, kept: set[str]) -> bytes:
    """An archive of a library's kept modules, compressed as a whole."""
    modules = sorted(kept & library.imports.keys() - set(FROZEN))

    def make() -> bytes:
        stems = [module.replace(".", "/") for module in modules]
        paths = {stem + end for stem in stems for end in (".pyc", "/__init__.pyc")}
        files = unpack(library.archive)
        return pack_solid({path: files[path] for path in paths & files.keys()})

    return cached(f"pruned-{name}", [library.archive, *modules], make)


def _unwanted(name: str) -> bool:
    return any(f"{name}.".startswith(f"{package}.") for package in UNWANTED)

"""The browser's Python, in two flavours: `lean` for the built-in labs, and `full`."""

import json
import re
from itertools import filterfalse

from bundler import notices, prune, wheels
from bundler.archives import Files, pack, pack_solid, unpack
from bundler.bundle import Bundle
from bundler.labs import archive_of_each, compile_labs
from bundler.pyodide import GUEST, PYODIDE, Compiled, compile_files, standard_library
from bundler.scripts import add_script
from bundler.tools import PACKAGE

#: Parts of statelab that never run in the worker.
HOST_ONLY = ("cli/", "site/", "authoring/checks/", "programs/examples/", "__main__.py")
#: Modules that only the playground and cells get, by their path or their dotted name.
PLAYGROUND_ONLY = re.compile(r"statelab.(labs|browser.program)\b")


def produce(bundle: Bundle) -> None:
    package_files, extensions = _packages(bundle)
    stdlib = standard_library()
    packages = compile_files("packages", package_files, strip=True)
    statelab, labs = _for_lab_pages(compile_statelab()), compile_labs()
    loaded = prune.trace(stdlib, packages, statelab, labs, extensions)
    kept = prune.reachable(loaded, stdlib.imports | packages.imports)

    # Only `statelab grade` reads these two, to start the same Python under Node.
    lock = {
        "info": json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"],
        "packages": {},
    }
    bundle.add("pyodide-lock.json", json.dumps(lock).encode())
    bundle.add("pyodide-loader.js", (PYODIDE / "pyodide.mjs").read_bytes())

    common = {
        "worker": add_script(bundle, "engine/worker.ts", "esm"),
        "interpreter": bundle.add("pyodide.js", (PYODIDE / "pyodide.asm.mjs").read_bytes()),
        "wasm": bundle.add("pyodide.wasm", (PYODIDE / "pyodide.asm.wasm").read_bytes()),
        # These files are named .wasm, which hosts compress, rather than .so, which some refuse to
        # serve.
        "extensions": {
            module: bundle.add(f"{module.partition('.')[0]}.wasm", data)
            for module, data in extensions.items()
        },
        "labs": {
            lab: bundle.add(f"lab-{lab}.zip", data) for lab, data in archive_of_each(labs).items()
        },
    }
    # The solid archives are not named .gz, because some hosts would then inflate them on the way.
    bundle.runtimes["lean"] = common | {
        "stdlib": bundle.add("stdlib-lean.bin", prune.prune("stdlib", stdlib, kept)),
        "archives": [
            bundle.add("packages-lean.bin", prune.prune("packages", packages, kept)),
            bundle.add("statelab-lean.bin", pack_solid(unpack(statelab.archive))),
        ],
    }
    bundle.runtimes["full"] = common | {
        "stdlib": bundle.add("stdlib-full.zip", stdlib.archive),
        "archives": [
            bundle.add("packages-full.zip", packages.archive),
            bundle.add("statelab.zip", statelab.archive),
        ],
    }


def compile_statelab() -> Compiled:
    """Compile the parts of statelab that run in a browser.

    Docstrings are kept, because JSON Schemas include them.
    """
    sources = {"statelab_worker.py": (GUEST / "statelab_worker.py").read_bytes()}
    for file in PACKAGE.rglob("*"):
        path = file.relative_to(PACKAGE).as_posix()
        is_litter = "__pycache__/" in path or "/." in f"/{path}"
        if file.is_file() and not (is_litter or path.startswith(HOST_ONLY)):
            sources[f"statelab/{path}"] = file.read_bytes()
    return compile_files("statelab", sources, strip=False)


def _for_lab_pages(compiled: Compiled) -> Compiled:
    files, imports = unpack(compiled.archive), compiled.imports
    return Compiled(
        pack({path: files[path] for path in filterfalse(PLAYGROUND_ONLY.match, files)}),
        {module: imports[module] for module in filterfalse(PLAYGROUND_ONLY.match, imports)},
    )


def _packages(bundle: Bundle) -> tuple[Files, Files]:
    """The Python files of statelab's dependencies, and their compiled modules by name."""
    sources, extensions = {}, {}
    for wheel in wheels.download().values():
        notices.add_wheel(bundle, wheel)
        if wheel.name == "micropip":  # micropip installs packages, and these are installed already.
            continue
        for path, data in wheel.files().items():
            if path.endswith(".so"):
                extensions[path.partition(".")[0].replace("/", ".")] = data
            elif path.endswith((".py", "/METADATA")):
                sources[path] = data
    return sources, extensions

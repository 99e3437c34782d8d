"""Compiles source.zip to code.zip, and lists what each module imports. No entry has a date."""

import ast
import json
import marshal
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER, resolve_name
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# The flags mark hash-based bytecode that is never checked against its source (PEP 552).
HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
NEVER_TRUE = {"TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'"}


def imported(node: ast.AST, package: str) -> Iterator[str]:
    """Every name that might be a module: `from a import b` gives both a and a.b."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        yield module
        yield from (f"{module}.{alias.name}" for alias in node.names)
    else:
        dead = isinstance(node, ast.If) and ast.unparse(node.test) in NEVER_TRUE
        for block in ["orelse"] if dead else ["body", "orelse", "handlers", "finalbody", "cases"]:
            for child in getattr(node, block, []):
                yield from imported(child, package)


def main() -> None:
    strip = Path("strip").read_text() == "1"
    imports = {}
    with ZipFile("source.zip") as sources, ZipFile("code.zip", "w") as output:
        for path in sources.namelist():
            source = sources.read(path)
            if not path.endswith(".py"):
                output.writestr(ZipInfo(path), source, ZIP_DEFLATED)
                continue
            # Pyodide reads its own docstrings as it starts.
            optimize = 2 if strip and not path.startswith("_pyodide/") else 0
            code = compile(source, path, "exec", dont_inherit=True, optimize=optimize)
            output.writestr(ZipInfo(f"{path}c"), HEADER + marshal.dumps(code), ZIP_DEFLATED)
            dotted = path.removesuffix(".py").replace("/", ".")
            names = imported(ast.parse(source), package=dotted.rpartition(".")[0])
            imports[dotted.removesuffix(".__init__")] = sorted(set(names))
    Path("imports").write_text(json.dumps(imports))


if __name__ == "__main__":
    main()

"""Read a lab's code for what would work on the author's computer, but not in a browser."""

import ast
import re
from collections.abc import Iterable, Iterator, Set

from statelab.authoring.package import LabPackage
from statelab.authoring.sources import Import, imports, live_nodes, parse
from statelab.core.errors import ModelError

#: Part of Pyodide's interpreter, and so in none of its archives.
COMPILED_IN = """
    array atexit binascii builtins cmath errno faulthandler fcntl gc itertools marshal math mmap
    posix pyexpat select sys termios time unicodedata zlib
""".split()  # noqa: SIM905

_UNSTEADY = {
    r"random\.(?!Random$)\w+|secrets\.(token|rand|choice)\w*|uuid\.uuid[1467]|os\.urandom": (
        "gives another answer in every run. Let an actor's move stand for the chance, "
        "or use random.Random(seed) with a seed from the settings or the state"
    ),
    r"time\.(time|monotonic|perf_counter|process_time)(_ns)?|datetime\.\w+\.(now|utcnow|today)": (
        "reads the clock, so no run could be repeated. Keep the time in the state, as a number"
    ),
}


def check_code(package: LabPackage, browser_files: Iterable[str]) -> None:
    """`browser_files` are the paths in the archives of the browser's Python."""
    available = {*COMPILED_IN, *(_importable(re.split(r"[/.]", path)) for path in browser_files)}
    modules = [path for path in package.files if path.endswith(".py")]
    own = {path.split("/")[0].removesuffix(".py") for path in modules}
    for path in modules:
        tree = parse(package.folder / path)
        outside = [one for one in imports(tree, path) if one.target.split(".")[0] not in own]
        # A script runs with a virtual clock and fixed random numbers.
        unsteady = () if path == getattr(package.lab, "script", None) else _unsteady(tree, outside)
        for line, fault in (*_missing(tree, path, outside, available), *unsteady):
            raise ModelError(f"{package.folder / path}, line {line}: {fault}.")


def _importable(parts: list[str]) -> str:
    """The package that a module counts under. Some parts of statelab count on their own."""
    is_part = parts[0] == "statelab" and parts[1:2] in (["cli"], ["site"], ["labs"])
    return ".".join(parts[: 1 + is_part])


def _missing(
    tree: ast.AST, path: str, outside: list[Import], available: Set[str]
) -> Iterator[tuple[int, str]]:
    optional = {one for block in _optional_blocks(tree) for one in imports(block, path)}
    for one in outside:
        module = _importable(one.target.split("."))
        if module not in available and one not in optional:
            yield (
                one.line,
                f"The browser's Python has no module {module}. A lab may import statelab, "
                "pydantic, its own modules and most of the standard library",
            )


def _optional_blocks(tree: ast.AST) -> Iterator[ast.stmt]:
    """The statements whose failure to import is expected."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Try):
            caught = " ".join(ast.unparse(each.type) for each in node.handlers if each.type)
            if re.search("ImportError|ModuleNotFoundError", caught):
                yield from node.body


def _unsteady(tree: ast.AST, outside: list[Import]) -> Iterator[tuple[int, str]]:
    meanings = {one.name: one.meaning for one in outside}
    for node in live_nodes(tree):
        if isinstance(node, ast.Name | ast.Attribute):
            first, dot, rest = ast.unparse(node).partition(".")
            for pattern, fault in _UNSTEADY.items():
                if first in meanings and re.fullmatch(
                    pattern, name := meanings[first] + dot + rest
                ):
                    yield node.lineno, f"{name} {fault}"

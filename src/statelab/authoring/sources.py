"""Which of a folder's files are the lab's model.

They are published with the site, so nothing else is taken: no test, no answer key, no notes.
"""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from statelab.authoring.files import read_source
from statelab.core.errors import ModelError

_NEVER_TRUE = {"TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'"}


class Import(NamedTuple):
    line: int
    #: The imported module's full name, in the lab's folder or outside it. For `from os import path`
    #: it is os.path.
    target: str
    #: The name that the import binds, and what that name then stands for.
    name: str
    meaning: str


def lab_files(folder: Path) -> list[str]:
    """model.py, view.py, the modules and the script that those name, and all that is in data/."""
    found: set[str] = set()
    waiting = [path for path in ("model.py", "view.py") if (folder / path).is_file()]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            tree = parse(folder / path)
            for imported in imports(tree, path):
                waiting.extend(_files_for(imported.target, folder))
            for script in scripts_named(tree):
                waiting.extend(_files_for(script.removesuffix(".py").replace("/", "."), folder))
    data = (file.relative_to(folder) for file in (folder / "data").rglob("*") if file.is_file())
    return sorted(found | {path.as_posix() for path in data if not _is_hidden(path)})


def scripts_named(tree: ast.AST) -> Iterator[str]:
    """The file that each class gives as its `script`."""
    for node in ast.walk(tree):
        for statement in node.body if isinstance(node, ast.ClassDef) else ():
            match statement:
                case (
                    ast.Assign(targets=[ast.Name(id="script")], value=ast.Constant(str(file)))
                    | ast.AnnAssign(target=ast.Name(id="script"), value=ast.Constant(str(file)))
                ):
                    yield file


def parse(path: Path) -> ast.Module:
    source = read_source(path)
    try:
        # Only the compiler sees some errors, such as a `return` outside a function.
        compile(source, str(path), "exec", dont_inherit=True)
    except SyntaxError as error:
        raise ModelError(
            f"{path}, line {error.lineno}: This is not valid Python: {error.msg.rstrip('.')}."
        ) from None
    return ast.parse(source)


def live_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Every node that can run when the module is imported, and not started as a script."""
    yield node
    dead = node.body if isinstance(node, ast.If) and ast.unparse(node.test) in _NEVER_TRUE else []
    for child in ast.iter_child_nodes(node):
        if child not in dead:
            yield from live_nodes(child)


def imports(tree: ast.AST, path: str) -> Iterator[Import]:
    for node in live_nodes(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                meaning = alias.name if alias.asname else top
                yield Import(node.lineno, alias.name, alias.asname or top, meaning)
        elif isinstance(node, ast.ImportFrom):
            package = path.split("/")[: -node.level] if node.level else []
            for alias in node.names:
                target = ".".join(filter(None, [*package, node.module, alias.name]))
                yield Import(node.lineno, target, alias.asname or alias.name, target)


def _files_for(target: str, folder: Path) -> Iterator[str]:
    parts = target.removesuffix(".*").split(".")
    for length in range(1, len(parts) + 1):
        stem = "/".join(parts[:length])
        # The folder is listed, since on macOS and Windows `import queue` would otherwise find
        # Queue.py.
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            file = folder / path
            if file.is_file() and file.name in (entry.name for entry in file.parent.iterdir()):
                yield path


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part == "__pycache__" for part in path.parts)

"""Import a lab's folder as a package of its own.

So two labs may both have a model.py, and a lab's queue.py hides the standard one from nobody else.
Only the modules that go to the browser can be imported, so what works here works there.
"""

import builtins
import sys
from collections.abc import Iterable
from functools import cached_property
from importlib import import_module
from importlib.machinery import ModuleSpec
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TextIO

from statelab.authoring.files import read_source, reading
from statelab.authoring.mistakes import PREFIX, reporting_mistakes
from statelab.core.errors import ModelError
from statelab.core.lab import AnyLab, Lab
from statelab.core.words import listing
from statelab.programs.listing import SOURCE
from statelab.programs.runtime.hooks import hooks
from statelab.programs.runtime.source import HOOKS

_NUMBERS = count(1)


class LabPackage:
    """The finder and the loader of one lab's modules."""

    def __init__(
        self,
        folder: Path,
        files: Iterable[str],
        *,
        shown_as: Path | None = None,
        built_in: bool = False,
    ) -> None:
        self.name = f"{PREFIX}{next(_NUMBERS)}"
        self.folder = folder
        #: Paths inside the folder, such as model.py and data/prices.json.
        self.files = sorted(files)
        #: A built-in lab is checked by statelab's own tests, and so runs without the slow guard.
        self.built_in = built_in
        self._shown_as = shown_as or folder
        self._paths = {
            _module_of(path): path for path in self.files if path.endswith((".py", ".pyc"))
        }
        modules = [module.split(".") for module in self._paths]
        self._packages = {".".join(parts[:n]) for parts in modules for n in range(len(parts))}
        self._siblings = {parts[0] for parts in modules}

    @cached_property
    def lab(self) -> type[AnyLab]:
        labs, model = self._classes("model", Lab), self._shown_as / "model.py"
        if not labs:
            raise ModelError(
                f"{model}: It has no lab. Write one class that extends statelab.Lab, "
                "or statelab.Program."
            )
        if len(labs) > 1:
            names = listing(lab.__name__ for lab in labs)
            raise ModelError(
                f"{model}: It has more than one lab ({names}). Give each its own folder."
            )
        lab: type[AnyLab] = labs[0]
        if self.built_in:
            return lab
        # These are imported here, so that a page with a built-in lab starts without them.
        from statelab.authoring.declarations import check_declarations
        from statelab.authoring.guard import guarded

        with reporting_mistakes():
            check_declarations(lab)
        return guarded(lab)

    def find(self, module: str, base: type) -> Any:
        """The class that extends `base` in one of the lab's modules, if it has that module."""
        return next(iter(self._classes(module, base)), None) if module in self._paths else None

    def module(self, name: str) -> ModuleType:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
        with reporting_mistakes():
            return import_module(f"{self.name}.{name}")

    def contents(self) -> dict[str, bytes]:
        """The lab's files. Its code is the same however it was saved."""
        return {path: _read(self.folder / path) for path in self.files}

    def _classes(self, module: str, base: type) -> list[type[Any]]:
        """The lab's own classes that extend `base`, but not those that are only a parent."""
        values = vars(self.module(module)).values()
        classes = dict.fromkeys(value for value in values if isinstance(value, type))
        own = [c for c in classes if issubclass(c, base) and c.__module__.startswith(self.name)]
        return [cls for cls in own if not any(cls in other.__mro__[1:] for other in own)]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        if package != self.name or not (module in self._paths or module in self._packages):
            return None
        is_package = module in self._packages or "/__init__." in self._paths[module]
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if path := self._paths.get(module.__name__.partition(".")[2]):
            vars(module).update(
                __file__=str((self.folder / path).absolute()),
                __shown_as__=str(self._shown_as / path),
                __builtins__=vars(builtins)
                | {"__import__": self._import, "print": _print, HOOKS: hooks},
            )
            # A page shows a program's code, so a built-in one's text goes with its bytecode.
            if (source := path.removesuffix("c")) in self.files:
                vars(module)[SOURCE] = read_source(self.folder / source)
            exec(self.code(path), vars(module))

    def code(self, path: str) -> CodeType:
        source = read_source(self.folder / path)
        return compile(source, str(self._shown_as / path), "exec", dont_inherit=True, optimize=0)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """`import rules` finds the lab's own rules.py, as it would beside a script."""
        if level == 0 and name.partition(".")[0] in self._siblings:
            globals, level = {"__package__": self.name}, 1
        return __import__(name, globals, locals, fromlist, level)


def _read(file: Path) -> bytes:
    with reading(file):
        return read_source(file).encode() if file.suffix == ".py" else file.read_bytes()


def _print(*values: object, file: TextIO | None = None, **options: Any) -> None:
    """Keep an author's debugging output out of what a command writes, such as a replay."""
    print(*values, file=file or sys.stderr, **options)


def _module_of(path: str) -> str:
    """The name that a file is imported by: rules/__init__.py is rules."""
    return path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")

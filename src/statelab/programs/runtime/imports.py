"""Import a program's own modules afresh for each run, and an installed package only once."""

import importlib._bootstrap
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from statelab.programs.runtime.hooks import hooks, running
from statelab.programs.runtime.source import Sources, is_own_file

_FIND_AND_LOAD = vars(importlib._bootstrap)["_find_and_load"]


class _OwnModules:
    """Finds and loads a module of the program's own, from code that is compiled once."""

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        run = running()
        found = run.sources.specs.get(name) if run else None
        if not (run and found):
            return None
        run.own_modules.append(name)
        spec = ModuleSpec(name, self if found.origin else None, origin=found.origin)  # type: ignore[arg-type]
        spec.has_location = bool(found.origin)
        if found.submodule_search_locations is not None:
            spec.submodule_search_locations = list(found.submodule_search_locations)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        run, path = hooks.run, Path(module.__file__ or "")
        file = os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
        if file not in run.sources:
            with run.paused():
                run.sources.add(decode_source(path.read_bytes()), file)
        exec(run.sources[file].code, vars(module))


def _own_spec(name: str) -> ModuleSpec | None:
    parent = name.rpartition(".")[0]
    if name in sys.builtin_module_names or (parent and parent not in sys.modules):
        return None
    spec = PathFinder.find_spec(
        name, getattr(sys.modules[parent], "__path__", []) if parent else None
    )
    if spec is None:
        return None
    # A folder with no __init__.py is a package with no file.
    files = (
        [spec.origin]
        if spec.origin
        else [f"{p}/_.py" for p in spec.submodule_search_locations or ()]
    )
    if not all(map(is_own_file, files)):
        return None
    if spec.submodule_search_locations is not None:
        spec.submodule_search_locations = list(spec.submodule_search_locations)
    return spec


def find_and_load(name: str, hook: Any) -> Any:
    """Python calls this for each module that is not imported yet."""
    run = running()
    if not run or name in sys.modules:
        return _FIND_AND_LOAD(name, hook)
    if (parent := name.rpartition(".")[0]) and parent not in sys.modules:
        find_and_load(parent, hook)
    if name not in run.sources.specs:
        run.sources.specs[name] = _own_spec(name)
    if not run.sources.specs[name]:
        with run.paused():
            return _FIND_AND_LOAD(name, hook)
    finder = _OwnModules()
    sys.meta_path.insert(0, finder)
    try:
        return _FIND_AND_LOAD(name, hook)
    finally:
        sys.meta_path.remove(finder)


def imported_by_the_caller(sources: Sources) -> list[str]:
    """The modules of someone's own that the caller had imported, which a run must not share."""
    if sources.imported is None:
        modules = list(sys.modules.items()) if sources.folder else []
        sources.imported = [name for name, module in modules if _is_own_module(name, module)]
    return sources.imported


def _is_own_module(name: str, module: object) -> bool:
    scope = vars(module) if isinstance(module, ModuleType) else {}
    if name == "__main__" or "__shown_as__" in scope:  # The second is a module of a lab.
        return False
    if isinstance(file := scope.get("__file__"), str):
        return is_own_file(file)
    folders = getattr(scope.get("__path__"), "_path", ())
    return bool(folders) and all(is_own_file(f"{folder}/__init__.py") for folder in folders)

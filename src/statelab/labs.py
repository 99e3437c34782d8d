"""Each lab's modules, by its id: `from statelab.labs.last_seat.model import LastSeat`."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from statelab.authoring.catalog import BUILT_IN
from statelab.core.parsing import match_name

__path__: list[str] = []


class _Aliases:
    """Imports the same module objects that the lab runs, and not second copies."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        typed, dot, module = name.removeprefix(f"{__name__}.").partition(".")
        if not name.startswith(f"{__name__}.") or not (lab_id := match_name(typed, BUILT_IN)):
            return None
        package = BUILT_IN.packages[lab_id]
        real = f"{package.name}{dot}{module}"
        if not package.find_spec(real):
            return None
        package.module(module or "model")
        return ModuleSpec(name, self, loader_state=real)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = sys.modules[module.__spec__.loader_state]


sys.meta_path.append(_Aliases())

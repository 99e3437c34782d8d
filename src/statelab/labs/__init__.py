"""The labs, and the catalog that finds them by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.lab import AnyLab, Lab
from statelab.core.parsing import match_name

if TYPE_CHECKING:
    from statelab.draw.view import View


@dataclass(frozen=True)
class Catalog:
    """Labs by id. Each is a package with a model.py, imported only when it is asked for."""

    packages: Mapping[str, str]
    #: What loads each lab that an author added, with the checks that such a lab needs.
    loaders: Mapping[str, Callable[[], type[AnyLab]]] = field(default_factory=dict)

    def with_lab(self, lab_id: str, package: str, load: Callable[[], type[AnyLab]]) -> "Catalog":
        return Catalog({**self.packages, lab_id: package}, {**self.loaders, lab_id: load})

    def lab(self, typed: str) -> type[AnyLab]:
        name = match_name(str(typed), self.packages)
        if name is None:
            hint = suggest(str(typed), self.packages)
            raise StatelabError(f"There is no lab {quote(typed)}. {hint}")
        if name in self.loaders:
            return self.loaders[name]()
        lab: type[AnyLab] = _defined_in(f"{self.packages[name]}.model", Lab)
        return lab

    def view(self, lab_id: str) -> type["View[Any]"]:
        """The lab's own view, or the general one if it has no view.py."""
        from statelab.draw.view import View

        module = f"{self.packages[lab_id]}.view"
        return _defined_in(module, View) if find_spec(module) else View


def _defined_in(module: str, base: type) -> Any:
    classes = (value for value in vars(import_module(module)).values() if isinstance(value, type))
    return next((c for c in classes if issubclass(c, base) and c.__module__ == module), base)


#: In the order that a newcomer should take them.
BUILT_IN = Catalog({name: f"{__name__}.{name}" for name in ("researchers", "counter", "trip")})

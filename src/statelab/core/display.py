"""How a result shows itself in a notebook.

The core cannot import the code that draws, so results call a function that is set from outside.
"""

from collections.abc import Callable
from typing import ClassVar, TypeVar
from weakref import finalize


class Displayed:
    """A result that Jupyter shows as a figure, a chart or a table."""

    #: `statelab/__init__.py` sets this. If it is None, a notebook shows the repr.
    _draw: ClassVar[Callable[["Displayed"], str | None]]

    def _repr_html_(self) -> str | None:
        return Displayed._draw(self)


R = TypeVar("R", bound=Displayed)

#: Origins are kept outside the results, so that results still compare, copy and pickle as plain
#: data.
_origins: dict[int, object] = {}


def with_origin(result: R, origin: object) -> R:
    """Keep the run or the lab that a result came from, for as long as the result lives."""
    _origins[id(result)] = origin
    finalize(result, _origins.pop, id(result), None)
    return result


def origin_of(result: Displayed) -> object:
    return _origins.get(id(result))

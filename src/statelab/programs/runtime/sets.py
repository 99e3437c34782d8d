"""Sets that have one order in every run, on every Python.

Python orders a set by hashes, which change from one process to the next, and by addresses, which
change from one run to the next. These sets are sorted. Objects that cannot be sorted keep the order
in which any set first held them.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from typing import Any, TypeVar

T = TypeVar("T", bound=type)

#: Each object that cannot be sorted, and when it was first seen. A run starts with none.
arrivals: dict[object, int] = {}

_MAKE_A_SET = """
    __and__ __or__ __sub__ __xor__ __rand__ __ror__ __rsub__ __rxor__
    copy difference intersection symmetric_difference union
""".split()  # noqa: SIM905


def _rank(item: object) -> tuple[int, Any]:
    match item:
        case Enum():
            return 0, str(item.name)
        case int() | float():
            return 1, item
        case str():
            return 2, item
        case bytes():
            return 3, item
        case tuple():
            return 4, [*map(_rank, item)]
    return 5, arrivals.setdefault(item, len(arrivals))


def _noted(items: Iterable[object]) -> list[object]:
    listed = list(items)
    for item in listed:
        _rank(item)
    return listed


def _keeping_the_order(kind: T) -> T:
    """A set's own methods return a plain set, whatever class they are called on."""
    base = kind.__mro__[1]

    def wrap(method: Callable[..., Any]) -> Callable[..., Any]:
        def ordered(*sets: object) -> Any:
            result = method(*sets)
            return result if result is NotImplemented else kind(result)

        return ordered

    def iterate(self: Any) -> Iterator[object]:
        size = len(self)
        for item in sorted(base.__iter__(self), key=_rank):  # type: ignore[attr-defined]
            yield item
            if len(self) != size:
                raise RuntimeError("Set changed size during iteration")

    def show(self: Any) -> str:
        items = f"{{{', '.join(map(repr, self))}}}" if self else ""
        return items if items and base is set else f"{base.__name__}({items})"

    methods = {name: wrap(getattr(base, name)) for name in _MAKE_A_SET}
    for name, method in (methods | {"__iter__": iterate, "__repr__": show}).items():
        setattr(kind, name, method)
    kind.__name__ = base.__name__  # Python's messages use this name.
    return kind


@_keeping_the_order
class OrderedSet(set[object]):
    __slots__ = ()
    # A serialiser, such as LangGraph's, stores this class's name, and imports it to load the value.
    __class__ = set  # type: ignore[assignment]

    def __init__(self, items: Iterable[object] = ()) -> None:
        super().__init__(_noted(items))

    def add(self, item: object) -> None:
        _rank(item)
        super().add(item)

    def update(self, *others: Iterable[object]) -> None:
        super().update(*map(_noted, others))

    def pop(self) -> object:
        if not self:
            raise KeyError("pop from an empty set")
        self.remove(first := next(iter(self)))
        return first


@_keeping_the_order
class OrderedFrozenSet(frozenset[object]):
    __slots__ = ()
    __class__ = frozenset  # type: ignore[assignment]

    def __new__(cls, items: Iterable[object] = ()) -> "OrderedFrozenSet":
        return super().__new__(cls, _noted(items))


def in_order(value: object) -> object:
    """The ordered form of a set or of a class of sets. Any other value is returned as it is."""
    if value is set or value is frozenset:
        return OrderedSet if value is set else OrderedFrozenSet
    return OrderedSet(value) if type(value) is set else value

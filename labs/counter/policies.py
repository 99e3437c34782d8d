"""Commit rules. Each returns the value to store, or None to refuse the commit as a conflict."""

from collections.abc import Callable
from typing import Protocol


class Versioned(Protocol):
    """The counter as a rule sees it, in the store or in a worker's draft."""

    @property
    def value(self) -> int: ...

    @property
    def revision(self) -> int: ...


CommitRule = Callable[[Versioned, Versioned, int], int | None]


def last_write_wins(store: Versioned, draft: Versioned, delta: int) -> int | None:
    return draft.value + delta


def compare_and_swap(store: Versioned, draft: Versioned, delta: int) -> int | None:
    if store.revision != draft.revision:
        return None
    return draft.value + delta


def atomic_increment(store: Versioned, draft: Versioned, delta: int) -> int | None:
    return store.value + delta


RULES: dict[str, CommitRule] = {
    rule.__name__: rule for rule in (last_write_wins, compare_and_swap, atomic_increment)
}

"""Where two JSON values differ. Unlike Python's ==, this knows that true is not 1."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from statelab.core.jsontext import Json
from statelab.core.values import ABSENT

Path = tuple[str | int, ...]


class Change(NamedTuple):
    """One JSON Patch operation that also remembers the value it replaced."""

    op: Literal["add", "remove", "replace"]
    path: Path
    before: Json = None
    after: Json = None

    @property
    def inverse(self) -> "Change":
        if self.op == "replace":
            return Change("replace", self.path, self.after, self.before)
        return Change(
            "add" if self.op == "remove" else "remove", self.path, self.after, self.before
        )

    def make(self, parent: Json, key: str | int) -> None:
        """Apply the change in place, in the container that holds the end of its path."""
        if self.op == "remove":
            del parent[key]
        elif self.op == "add" and isinstance(parent, list):
            parent.insert(int(key), self.after)
        else:
            parent[key] = self.after


def diff(before: Json, after: Json, path: Path = (), *, by_item: bool = False) -> Iterator[Change]:
    """The changes between two values.

    Objects change member by member. A list grows at its end or is replaced, unless `by_item` is
    set.
    """
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            one, other = before.get(key, ABSENT), after.get(key, ABSENT)
            yield from diff(one, other, (*path, key), by_item=by_item)
    elif isinstance(before, list | tuple) and isinstance(after, list | tuple):
        if not (by_item or starts_with(after, before)):
            yield Change("replace", path, before, after)
            return
        start = 0 if by_item else len(before)
        items = zip_longest(before[start:], after[start:], fillvalue=ABSENT)
        for index, (one, other) in enumerate(items, start):
            yield from diff(one, other, (*path, index), by_item=by_item)
    elif before is ABSENT:
        yield Change("add", path, after=after)
    elif after is ABSENT:
        yield Change("remove", path, before=before)
    elif before != after or isinstance(before, bool) != isinstance(after, bool):
        yield Change("replace", path, before, after)


def same(one: Json, other: Json) -> bool:
    # The first two tests are only for speed.
    if one is other or (one == other and repr(one) == repr(other)):
        return True
    if isinstance(one, list) and isinstance(other, list) and len(one) != len(other):
        return False
    return next(diff(one, other, by_item=True), None) is None


def starts_with(items: Sequence[Json], head: Sequence[Json]) -> bool:
    return same(items[: len(head)], head)


class Pair(NamedTuple):
    """What two values hold in one field. Either may be ABSENT."""

    #: The field's path, such as `state.log[1].delta`.
    field: str
    left: Json
    right: Json

    @property
    def differs(self) -> bool:
        return not same(self.left, self.right)


def differences(
    left: Json, right: Json, field: str = "", *, extra_keys: bool = True
) -> Iterator[Pair]:
    """The innermost values that differ. Without `extra_keys`, only the keys of `left` count."""
    for op, path, one, other in diff(left, right, (field,) if field else (), by_item=True):
        if extra_keys or op != "add" or isinstance(path[-1], int):
            dotted = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
            yield Pair(
                dotted.removeprefix("."),
                ABSENT if op == "add" else one,
                ABSENT if op == "remove" else other,
            )

"""Whose work each part of a value is, and whose work a new value erases."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from statelab.core.differences import Path, same, starts_with
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT
from statelab.traces.values import identity

#: Stands for a value that the trace does not show.
UNKNOWN: Json = object()


class Writer(NamedTuple):
    name: str
    run: Hashable = None
    #: What the framework's reader needs to decide which writes this writer could have seen.
    place: Any = None
    #: The LangGraph node, if it is one. Several writers may be copies of one node.
    node: str = ""


@dataclass(slots=True)
class Mark:
    """Marks form a tree in the shape of the state. A part with no mark has its parent's writer."""

    by: Writer | None = None
    #: The value before this write.
    was: Json = UNKNOWN
    #: The value before the same writer's first write, if nobody else wrote in between.
    was_first: Json = UNKNOWN
    members: dict[str, "Mark"] = field(default_factory=dict)
    items: list["Mark"] = field(default_factory=list)
    #: Who took items out of this list, by their identity.
    taken: dict[str, Writer] = field(default_factory=dict)
    #: Who last changed the order of this list, and the list before that.
    ordered: tuple[Writer, list[Json]] | None = None

    def part(self, key: str | int) -> "Mark":
        if isinstance(key, int):
            return self.first(key + 1)[key]
        return self.members.get(key) or self.members.setdefault(key, self._inherited())

    def first(self, count: int) -> list["Mark"]:
        """The marks of a list's items, of which there are now at least `count`."""
        self.items.extend(self._inherited() for _ in range(count - len(self.items)))
        return self.items

    def writers(self) -> Iterator[Writer]:
        yield from filter(None, [self.by, *self.taken.values()])
        for part in (*self.members.values(), *self.items):
            yield from part.writers()

    def _inherited(self) -> "Mark":
        return Mark(self.by, UNKNOWN if self.was is UNKNOWN else ABSENT)


#: An item is "dropped" if another took its place, and else "taken". A member is "displaced" if
#: its object gained another. A removal that was undone is "restored".
How = Literal["replaced", "displaced", "dropped", "taken", "reordered", "restored"]


class Erasure(NamedTuple):
    """A piece of one writer's work that a later value does not have."""

    how: How
    #: Of the value, or of an item's list.
    path: Path
    by: Writer
    lost: Json
    kept: Json
    #: What was there before `by` wrote.
    was: Json

    @property
    def is_item(self) -> bool:
        return self.how in ("dropped", "taken")

    @property
    def undoes(self) -> bool:
        """Whether the place is back as it was, as it is after a write from a stale copy."""
        return self.was is not UNKNOWN and same(self.kept, self.was)


class Rewrite:
    """Moves the marks from one value to the next, and notes what that erases and appends."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self.erased: list[Erasure] = []
        #: Each list that grew at its end: its path, what it held, and what it gained.
        self.appended: list[tuple[Path, list[Json], list[Json]]] = []

    def value(
        self, mark: Mark, before: Json, after: Json, path: Path, how: How = "replaced"
    ) -> None:
        if isinstance(before, dict) and isinstance(after, dict):
            gained = not after.keys() <= before.keys()
            for key in before | after:
                old, new = before.get(key, ABSENT), after.get(key, ABSENT)
                how = "displaced" if gained and new is ABSENT else "replaced"
                self.value(mark.part(key), old, new, (*path, key), how)
        elif isinstance(before, list) and isinstance(after, list):
            self._list(mark, before, after, path)
        elif not same(before, after):
            if before is not ABSENT and before is not UNKNOWN:
                self._erase(how, mark, path, before, after)
            elif same(mark.was, after):
                self._erase("restored", mark, path, after, after)
            mark.was_first = mark.was_first if mark.by == self._writer else before
            mark.by, mark.was = self._writer, before
            mark.members, mark.items, mark.taken, mark.ordered = {}, [], {}, None

    def _list(self, mark: Mark, before: list[Json], after: list[Json], path: Path) -> None:
        marks = mark.first(len(before))
        if starts_with(after, before):
            added = after[len(before) :]
            marks.extend([self._added(mark, item, path) for item in added])
            self.appended.append((path, before, added))
            return
        sources = _sources(before, after)
        if (order := [source for source in sources if source is not None]) != sorted(order):
            by, was = mark.ordered or (mark.by, UNKNOWN)
            self.erased += [Erasure("reordered", path, by, before, after, was)] if by else []
            mark.ordered = self._writer, before
        mark.items = []
        for item, source in zip(after, sources, strict=True):
            if source is not None:
                self.value(marks[source], before[source], item, (*path, source))
            mark.items.append(self._added(mark, item, path) if source is None else marks[source])
        how: How = "dropped" if None in sources else "taken"
        for index in sorted(set(range(len(before))).difference(sources)):
            self._erase(how, marks[index], path, before[index], ABSENT)
            mark.taken[identity(before[index])] = self._writer

    def _added(self, mark: Mark, item: Json, path: Path) -> Mark:
        if mark.taken and (taker := mark.taken.pop(identity(item), None)):
            self.erased.append(Erasure("restored", path, taker, item, item, item))
        return Mark(self._writer, ABSENT)

    def _erase(self, how: How, mark: Mark, path: Path, lost: Json, kept: Json) -> None:
        was = mark.was_first if same(mark.was_first, kept) else mark.was
        for by in dict.fromkeys(mark.writers()):
            self.erased.append(Erasure(how, path, by, lost, kept, was))


def _sources(before: list[Json], after: list[Json]) -> list[int | None]:
    """For each item of the new list, its index in the old one. None if it is new."""
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for index, item in enumerate(before):
        waiting[identity(item)].append(index)
    return [found.popleft() if (found := waiting[identity(item)]) else None for item in after]

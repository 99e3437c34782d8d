"""The packing list, and three ways for a copy to take in changes.

A design is a function from the changes that a copy has, in the order that it got them, to its list.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Literal, NamedTuple


class PackingList(NamedTuple):
    items: tuple[str, ...]
    socks: str


START = PackingList(("tent", "stove"), socks="1")


class Edit(NamedTuple):
    """What someone means to do. A new item goes on top."""

    verb: Literal["add", "remove", "set"]
    value: str

    def apply(self, to: PackingList) -> PackingList:
        if self.verb == "set":
            return to._replace(socks=self.value)
        if self.verb == "add":
            return to._replace(items=(self.value, *to.items))
        return to._replace(items=tuple(item for item in to.items if item != self.value))

    def shows_in(self, copy: PackingList) -> bool:
        if self.verb == "set":
            return copy.socks == self.value
        return (self.value in copy.items) == (self.verb == "add")


class Change(NamedTuple):
    """An edit that was made, with all that any design sends of it."""

    #: The author's place among the copies, which is also its CRDT client id.
    client: int
    edit: Edit
    #: The author's list just before.
    seen: PackingList
    #: 1 for the first edit of the run. Only the whole list is sent with a time.
    time: int

    @property
    def position(self) -> int:
        return self.seen.items.index(self.edit.value) if self.edit.verb == "remove" else 0

    @property
    def anchor(self) -> str:
        """What a CRDT ties it to: the item that it goes above, or the value that it replaces."""
        anchors = {"add": self.seen.items[0], "remove": self.edit.value, "set": self.seen.socks}
        return anchors[self.edit.verb]


def index_patches(changes: Sequence[Change]) -> PackingList:
    def patched(copy: PackingList, change: Change) -> PackingList:
        if change.edit.verb != "remove":
            return change.edit.apply(copy)
        at = change.position  # A patch for a position that is not there changes nothing.
        return copy._replace(items=copy.items[:at] + copy.items[at + 1 :])

    return reduce(patched, changes, START)


def whole_document(changes: Sequence[Change]) -> PackingList:
    newest = max(changes, key=lambda change: change.time, default=None)
    return newest.edit.apply(newest.seen) if newest else START


def crdt(changes: Sequence[Change]) -> PackingList:
    """Yjs's rules. The order of arrival plays no part, and a change waits for its anchor."""

    def tied_to(anchor: str, verb: str) -> list[str]:
        by_client = sorted(changes)
        return [c.edit.value for c in by_client if (c.edit.verb, c.anchor) == (verb, anchor)]

    def with_those_above(items: Sequence[str]) -> Iterator[str]:
        for item in items:
            yield from with_those_above(tied_to(item, "add"))
            if not tied_to(item, "remove"):
                yield item

    socks = START.socks
    while rivals := tied_to(socks, "set"):
        socks = rivals[-1]
    return PackingList(tuple(with_those_above(START.items)), socks)


DESIGNS: Mapping[str, Callable[[Sequence[Change]], PackingList]] = {
    design.__name__: design for design in (index_patches, whole_document, crdt)
}

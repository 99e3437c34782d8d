"""The packing list, and three ways for a copy to take in changes.

A design gives a copy's list from the first list and the copy's changes, in the order of arrival.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, Literal, NamedTuple

#: Its items, and then the field "socks: 1" if anyone will set that.
PackingList = tuple[str, ...]
#: A CRDT's id is its maker's letter and count. Ana wrote the first list.
IDS = {"tent": "A1", "stove": "A2", "hat": "A3", "map": "C1"}
#: What travels, as JSON.
Message = list[Any]


class Edit(NamedTuple):
    """What someone means to do. A new item goes on top."""

    verb: Literal["add", "remove", "set"]
    value: str

    def apply(self, to: PackingList) -> PackingList:
        if self.verb == "set":
            return (*to[:-1], self.value)
        if self.verb == "add":
            return (self.value, *to)
        return tuple(item for item in to if item != self.value)

    def shows_in(self, copy: PackingList) -> bool:
        return (self.value in copy) == (self.verb != "remove")


class Change(NamedTuple):
    """An edit that was made, with all that any design sends of it."""

    #: The author's place among the copies, which is also its CRDT client id.
    client: int
    edit: Edit
    #: The author's list just before.
    seen: PackingList
    #: 1 for the first edit of the run. Only the whole list is sent with a time.
    time: int


def make_patch(edit: Edit, doc: PackingList) -> Message:
    verb, value = edit
    return ["remove", doc.index(value)] if verb == "remove" else [verb, value]


def apply_patch(doc: PackingList, patch: Message) -> PackingList:
    """A patch for a position that is not there changes nothing."""
    verb, what = patch
    if verb == "remove":
        return doc[:what] + doc[what + 1 :]
    return Edit(verb, what).apply(doc)


def dated(time: int, edit: Edit, doc: PackingList) -> Message:
    return [time, list(edit.apply(doc))]


def id_of(row: str) -> str:
    return IDS.get(row, row)


def make_update(client: int, edit: Edit, doc: PackingList) -> Message:
    """It names its anchor: the item that it goes above or removes, or the value it replaces."""
    verb, value = edit
    anchor = {"add": doc[0], "remove": value, "set": doc[-1]}[verb]
    return [client, verb, id_of(anchor), value]


def merge(start: PackingList, updates: Sequence[Message]) -> PackingList:
    """Yjs's rules. The order of arrival plays no part, and an update waits for its anchor."""

    def tied_to(row: str, verb: str) -> list[str]:
        return [value for _, *place, value in sorted(updates) if place == [verb, id_of(row)]]

    def merged(rows: Sequence[str]) -> Iterator[str]:
        for row in rows:
            yield from merged(tied_to(row, "add"))  # The lower client's goes first.
            if rivals := tied_to(row, "set"):
                yield from merged(rivals[-1:])  # The higher client's wins.
            elif not tied_to(row, "remove"):
                yield row

    return tuple(merged(start))


def index_patches(start: PackingList, changes: Sequence[Change]) -> PackingList:
    return reduce(apply_patch, (make_patch(c.edit, c.seen) for c in changes), start)


def whole_document(start: PackingList, changes: Sequence[Change]) -> PackingList:
    _, newest = max((dated(c.time, c.edit, c.seen) for c in changes), default=(0, start))
    return tuple(newest)


def crdt(start: PackingList, changes: Sequence[Change]) -> PackingList:
    return merge(start, [make_update(c.client, c.edit, c.seen) for c in changes])


DESIGNS: Mapping[str, Callable[[PackingList, Sequence[Change]], PackingList]] = {
    design.__name__: design for design in (index_patches, whole_document, crdt)
}

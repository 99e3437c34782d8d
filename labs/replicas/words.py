"""What one step did to one copy, in the story's words."""

from collections.abc import Sequence
from typing import NamedTuple

from statelab.core.words import listing

from .designs import Change, Edit, PackingList, id_of, make_patch, make_update

NAMES = {"ana": "Ana", "ben": "Ben", "agent": "the agent"}
_TIE = "Neither had seen the other's number. The higher client wins"


class Event(NamedTuple):
    design: str
    receiver: int
    change: Change
    old: PackingList
    new: PackingList
    #: The changes that the copy had already.
    earlier: Sequence[Change]

    @property
    def action(self) -> str:
        if self.change.client == self.receiver:
            return "edit"
        if self.old != self.new:
            return "apply"
        known = (*self.old, *(row for c in self.earlier for row in (*c.seen, c.edit.value)))
        if self.design == "crdt" and self.anchor not in map(id_of, known):
            return "hold"
        return "fail" if self.design == "index_patches" else "ignore"

    @property
    def anchor(self) -> str:
        return str(make_update(self.change.client, self.change.edit, self.change.seen)[2])

    @property
    def position(self) -> int:
        verb, position = make_patch(self.change.edit, self.change.seen)
        return int(position) if verb == "remove" else 0

    @property
    def gone(self) -> list[str]:
        return [item for item in self.old if item not in self.new]

    @property
    def undone(self) -> list[Change]:
        """The edits that left this copy, though the change's author had not seen them."""
        return [
            change
            for change in self.earlier
            if change.edit.shows_in(self.old)
            and not change.edit.shows_in(self.new)
            and not change.edit.shows_in(self.change.seen)
        ]

    @property
    def message(self) -> str:
        """What travels, in short."""
        change, (verb, value) = self.change, self.change.edit
        if self.design == "whole_document":
            return f"list of {clock(change)}"
        if verb == "set":
            return f"set to {_number(value)}"
        if self.design == "crdt":
            return f"{'above' if verb == 'add' else verb} {self.anchor}"
        return f"{verb} at {self.position}"


def clock(change: Change) -> str:
    return f"9:0{change.time}"


def name(client: int) -> str:
    return list(NAMES.values())[client]


def sentence(event: Event) -> str:
    sender, receiver = name(event.change.client), name(event.receiver)
    if event.action == "edit":
        text = f"{sender} {_deed(event.change.edit)}, and sends {_in_full(event)}."
    elif event.design == "whole_document":
        text = f"{sender}'s {event.message} reaches {receiver}. {_replacement(event)}"
    else:
        text = f"{sender}'s {_in_full(event)} reaches {receiver}. {_effect(event)}"
    return text[0].upper() + text[1:]


def edit_name(change: Change) -> str:
    verb, value = change.edit
    what = {
        "add": value,
        "remove": f"removal of the {value}",
        "set": f"{_number(value)} pairs of socks",
    }
    return f"{name(change.client)}'s {what[verb]}"


def _number(row: str) -> str:
    return row.removeprefix("socks: ")


def _deed(edit: Edit) -> str:
    verb, value = edit
    deeds = {"add": "adds a {}", "remove": "removes the {}", "set": "sets the socks to {}"}
    return deeds[verb].format(_number(value))


def _in_full(event: Event) -> str:
    change, (verb, value) = event.change, event.change.edit
    if event.design == "whole_document":
        return f"the whole list, with the time {clock(change)}"
    if verb == "set":
        return f"“set socks to {_number(value)}”"
    what = f"add {value}" if verb == "add" else verb
    if event.design == "crdt":
        return f"“{what}{' above' * (verb == 'add')} {event.anchor}”"
    return f"“{what} at position {event.position}”"


def _replacement(event: Event) -> str:
    if event.action == "ignore":
        newest = max(map(clock, event.earlier))
        return f"It is older than the list there, of {newest}, so it is ignored."
    undone = f" That undoes {listing(map(edit_name, event.undone))}." if event.undone else ""
    return f"It is newer, so it replaces the list there.{undone}"


def _effect(event: Event) -> str:
    verb, value = event.change.edit
    if event.action == "fail":
        return "That list has no such position yet, so the patch fails and the stove stays."
    if event.action == "hold":
        return "It builds on a change that has not arrived yet, so it waits."
    if event.action == "ignore":
        return f"{_TIE}, so {_number(event.old[-1])} stays."
    if verb == "remove":
        if event.gone != [value]:
            return f"There, that is the {event.gone[0]}. The wrong item goes."
        return f"There too, that is the {value}, and it goes."
    if not event.change.edit.shows_in(event.new) or len(event.new) > len(event.old) + 1:
        return "The change that waited for it is applied too."
    if verb == "set":
        if event.undone and event.design == "crdt":
            return f"{_TIE}, so {_number(event.old[-1])} is dropped."
        return f"It replaces the {_number(event.old[-1])} there."
    if event.new[0] != value:
        return f"The {event.new[0]} took the same place, and the lower client goes first."
    return f"The {value} goes on top."

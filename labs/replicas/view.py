"""The replicas lab as a lane for each copy, with an arrow for each change that travels."""

from collections.abc import Iterator
from typing import ClassVar

from statelab.core.timeline import Step
from statelab.core.words import listing
from statelab.draw.diagram import ACTOR_TONES, Card, Chip, Diagram, Key, Lane, Tone
from statelab.draw.timing import Span
from statelab.draw.view import View
from statelab.programs.listing import Block, Cursor, Listing
from statelab.programs.worlds.standalone import without_annotations

from .designs import IDS, Edit, PackingList
from .listing import listing_for
from .model import OWNERS, ROUTES, Replicas, State
from .words import Event, edit_name, name

LEGEND = (
    Key("card", "position 0 holds the tent", "[0] tent"),
    Key("stale", "a change on its way"),
    Key("dashed", "removed, or not applied"),
    Key("lost", "lost", "tent"),
)
FIRST_KEYS = {
    "whole_document": Key("card", "an item, in its sender's colour when new", "tent"),
    "crdt": Key("card", "the tent's id is A1", "A1 tent"),
}
NOT_APPLIED = {"fail": "fails", "hold": "waits", "ignore": "ignored"}


class ReplicasView(View[State]):
    lab: Replicas
    step_seconds = 3.5
    move_words: ClassVar = dict.fromkeys(["apply", *NOT_APPLIED], "deliver")
    tones: ClassVar = {actor: ACTOR_TONES[sender] for actor, (sender, _) in ROUTES.items()}

    def opening(self) -> str:
        owners = "Ana and Ben" if len(self.lab.owners) == 2 else "Ana, Ben and an agent"
        return f"{owners} each have a copy of one packing list. Each will make one edit."

    def summary(self) -> str:
        end = self.run.states[-1]
        lists = self.lab.lists(end)
        if lost := self.lab.lost_edits(end):
            return f"The copies agree, without {listing(map(edit_name, lost))}."
        wrong = [
            f"{name(n)} has no {listing(items, 'or')}"
            for n, copy in enumerate(lists)
            if (items := self.lab.wrongly_removed(end, copy))
        ]
        wrong = wrong or [
            f"{name(n)} still has the {change.edit.value}"
            for n, copy in enumerate(lists)
            for change in end.histories[n]
            if change.edit.verb == "remove" and not change.edit.shows_in(copy)
        ]
        if wrong:
            return f"In the end, {listing(wrong)}."
        return super().summary() or f"Each holds: {', '.join(lists[0])}."

    def listing(self) -> Listing:
        code, cursors, _ = listing_for(self.lab, self.run.schedule, self.run.states[-1])
        code = {owner: list(map(_plainly, blocks)) for owner, blocks in code.items()}
        return Listing(code, [{owner: _brief(c) for owner, c in at.items()} for at in cursors])

    def bar_label(self, step: int) -> str:
        actor, (before, after) = self.run.schedule[step - 1], self.run.states[step - 1 : step + 1]
        event = self.lab.event(before, actor, after)
        return " ".join(event.change.edit) if event.action == "edit" else "on its way"

    def cards(self) -> Diagram:
        design, lanes, cards = self.lab.params.design, [], []
        for owner, letter in zip(self.lab.owners, "ABC", strict=False):
            note = f"client {letter}" if design == "crdt" else "copy"
            lanes.append(Lane(f"/{owner}", owner.title(), self.tone(owner), note))
            cards.append(Card(f"/{owner}", 0, "", "start", self._plain(self.lab.start), "plain"))
        cards += map(self._card, self.run.steps)
        # The last column shows every copy, so that they can be compared.
        _, last = ROUTES[self.run.schedule[-1]]
        cards += (self._ending(n) for n in range(len(lanes)) if n != last)
        cards = [card._replace(stacked=True) for card in cards]
        legend = (FIRST_KEYS.get(design, LEGEND[0]), *LEGEND[1:])
        return Diagram(range(self.last_step + 1), lanes, cards, legend=legend, spread=840)

    def _rows(self, copy: PackingList) -> dict[str, str]:
        """Each row's text, with the name by which this design knows it."""
        names = {
            "index_patches": {row: f"[{n}] " for n, row in enumerate(copy) if row in IDS},
            "crdt": {row: f"{id_} " for row, id_ in IDS.items()},
        }.get(self.lab.params.design, {})
        return {row: names.get(row, "") + row for row in copy}

    def _card(self, step: Step) -> Card:
        event = self.lab.event(self.run.before(step), step.actor, self.run.after(step))
        lane, tone, number = f"/{OWNERS[event.receiver]}", self.tone(step.actor), step.number
        is_last = number == self.last_step
        if fate := NOT_APPLIED.get(event.action):
            unused = Card(lane, number, fate, event.message, tone=tone, dashed=True)
            return self._ending(event.receiver) if is_last else unused
        chips = list(self._chips(event, number, tone))
        if is_last:
            struck = {chip.text.split()[-1] for chip in chips if chip.lost}
            chips += [c for c in self._lacks(event.new) if c.text.split()[-1] not in struck]
        return Card(lane, number, "", event.message, chips, tone, secret=is_last)

    def _chips(self, event: Event, number: int, tone: Tone) -> Iterator[Chip]:
        old, new, sender = self._rows(event.old), self._rows(event.new), OWNERS[event.change.client]
        sent = self.run.schedule.index(sender) + 1
        source = (f"/{sender}", sent) if sent < number else None
        is_whole = event.design == "whole_document" and event.action == "apply"
        if event.change.edit.verb == "remove" and not is_whole:
            # The list as the change found it, so that the reader sees what it named.
            for row, text in old.items():
                lost = [Span(number)] if row != event.change.edit.value else []
                taken = Chip(text, "plain", lost, source, dashed=True, removed=True)
                yield Chip(text, "plain") if row in new else taken
            return
        for row, text in new.items():
            is_new = is_whole or row not in old
            yield Chip(text, tone, source=source) if is_new else Chip(text, "plain")
        for edit in (change.edit for change in event.undone):
            later = enumerate(self.run.states[number:], number)
            back = (n for n, state in later if edit.shows_in(self.lab.lists(state)[event.receiver]))
            yield _lost(edit, Span(number, next(back, None)))

    def _ending(self, owner: int) -> Card:
        copy = self.lab.lists(self.run.states[-1])[owner]
        lane, chips = f"/{OWNERS[owner]}", [*self._plain(copy), *self._lacks(copy)]
        return Card(lane, self.last_step, "", "at the end", chips, "plain", secret=True)

    def _plain(self, copy: PackingList) -> list[Chip]:
        return [Chip(text, "plain") for text in self._rows(copy).values()]

    def _lacks(self, copy: PackingList) -> list[Chip]:
        """What a copy should have ended with, and did not."""
        end = self.run.states[-1]
        edits = [Edit("add", item) for item in self.lab.wrongly_removed(end, copy)]
        edits += [change.edit for change in self.lab.lost_edits(end)]
        return [_lost(edit, Span(self.last_step)) for edit in edits]


def _plainly(block: Block) -> Block:
    return {line: without_annotations(text) for line, text in block.items()}


def _brief(cursor: Cursor) -> Cursor:
    """The picture shows the lists, so the code shows only what decides them."""
    kept = {name: v for name, v in cursor.variables.items() if name in ("patch", "time", "new")}
    return cursor._replace(variables=kept)


def _lost(edit: Edit, span: Span) -> Chip:
    text = "removal" if edit.verb == "remove" else edit.value
    return Chip(text, "plain", [span], dashed=True)

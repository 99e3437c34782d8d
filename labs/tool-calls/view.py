"""The general picture, with a bar for each booking, so that it shows which ones overlap."""

import re
from collections.abc import Iterable
from typing import ClassVar

from statelab.draw.diagram import Bar, Diagram
from statelab.draw.timing import stretches
from statelab.draw.view import View
from statelab.programs.lab import State

from .model import BOOKING_SECONDS, PRICES, ToolCalls


class ToolCallsView(View[State]):
    lab: ToolCalls
    move_words: ClassVar = {"booked": "book"}

    def cards(self) -> Diagram:
        drawn = super().cards()
        drawn.cards = [
            card._replace(caption=re.sub("items?", "booked", card.caption), stacked=True)
            for card in drawn.cards
        ]
        return drawn

    def diagram(self) -> Diagram:
        drawn = super().diagram()
        lab, states = self.lab, self.run.states
        for tool in PRICES:
            for span in _spans(self._is_booking(state, tool) for state in states):
                _add_booking(drawn, Bar(tool, *span, f"booking, {BOOKING_SECONDS} s"))
            for start, end in _spans(bool(lab.pending(state)[tool].blocked) for state in states):
                moves = (s.number for s in self.timeline.steps[end:] if s.actor == tool)
                drawn.bars.append(Bar(tool, start, next(moves, end), "idle", idle=True))
        for span in _spans(all(self._is_booking(s, tool) for tool in PRICES) for s in states):
            drawn.bars.append(Bar("/bookings", *span, "both at once"))
        drawn.lanes = [
            lane._replace(label=f"{lane.label} lock") if lane.id.startswith("#") else lane
            for lane in drawn.lanes
        ]
        drawn.legend = [key for key in drawn.legend if key.sample != "lost"]
        return drawn

    def opening(self) -> str:
        flight, hotel = PRICES.values()
        budget = self.lab.params.budget
        return f"The budget is €{budget}. The flight costs €{flight}, and the hotel €{hotel}."

    def summary(self) -> str:
        outcome = self.run.outcome
        left, bookings, seconds = outcome.metrics.values()
        return {
            "overspent": f"€{-left} over the budget",
            "deadlock": "Each tool waits for the other's lock",
            "ok": f"{bookings} of {len(PRICES)} booked. The shops took {seconds} s",
        }[outcome.verdict]

    def _is_booking(self, state: State, tool: str) -> bool:
        """Whether the tool has called the shop, and is waiting for its answer."""
        return self.lab.pending(state)[tool].operation == "send"


def _spans(holds: Iterable[bool]) -> list[tuple[int, int]]:
    """The steps at which something begins to hold, and ends."""
    return [(start, end) for (start, end), is_so in stretches(holds) if is_so and end]


def _add_booking(drawn: Diagram, bar: Bar) -> None:
    """The bar takes the place of the first part of the thread from the check to the spending."""
    for thread in [t for t in drawn.threads if (t.lane, t.start) == (bar.lane, bar.start)]:
        drawn.threads.remove(thread)
        if thread.stale_at and thread.stale_at < bar.end:
            bar = bar._replace(stale_at=thread.stale_at)
            drawn.bars.append(Bar(bar.lane, bar.end, thread.end, "", idle=True))
        else:
            drawn.threads.append(thread._replace(start=bar.end))
    drawn.bars.append(bar)

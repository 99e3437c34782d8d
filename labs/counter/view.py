"""The counter lab as lanes: the workers around the store, then what is on disk."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from statelab.core.timeline import Step
from statelab.draw.diagram import Card, Diagram, Key, Lane
from statelab.draw.timing import Span
from statelab.draw.view import View
from statelab.programs.listing import Listing
from statelab.programs.worlds.following import follow_text

from .listing import moves, program
from .model import Cell, Counter, State

LEGEND = (
    Key("thread", "from read to commit"),
    Key("stale", "stale: the store has changed"),
    Key("dashed", "refused"),
    Key("lost", "lost", "+1"),
)


class CounterView(View[State]):
    lab: Counter
    on_change = "play"
    step_seconds = 3
    tones: ClassVar = {"system": "plain"}

    def opening(self) -> str:
        rounds = {1: "once", 2: "twice"}.get(self.lab.params.rounds)
        return (
            f"The counter holds value 0, revision 0. Each of {len(self.lab.workers)} workers will "
            f"read it and add to it, {rounds or f'{self.lab.params.rounds} times'}."
        )

    def summary(self) -> str:
        metrics = self.run.outcome.metrics
        final = metrics["final_value"]
        values = f"Ended at {final}; {metrics['intended']} intended."
        if metrics["compensation"] == "applied":
            values = f"Reached {metrics['committed_value']}; compensated to {final}."
        harms = super().summary()
        return f"{harms}. {values}" if harms else values

    def listing(self) -> Listing:
        return follow_text(program(self.lab), moves(self.run))

    def bar_label(self, step: int) -> str:
        made = self.timeline.steps[step]
        is_commit = made.action == "commit"
        return f"add {_number(self.lab.deltas[made.actor])}" if is_commit else made.action

    def cards(self) -> Diagram:
        workers = [self.lane(w, f"adds {_number(delta)}") for w, delta in self.lab.deltas.items()]
        half = (len(workers) + 1) // 2
        lanes = [
            *workers[:half],
            Lane("/store", "Store", note="in memory"),
            *workers[half:],
            Lane("/log", "Event log", note="on disk" if self.lab.params.history else "in memory"),
            Lane("/checkpoint", "Checkpoint", note="a copy on disk"),
        ]
        cards = [Card(lane, 0, "0") for lane in ("/store", "/checkpoint")]
        for step in self.run.steps:
            cards += self._recovery(step) if step.actor == "system" else self._work(step)
        return Diagram(range(self.last_step + 1), lanes, cards, legend=LEGEND, spread=740)

    def _work(self, step: Step) -> Iterator[Card]:
        number, actor, after = step.number, step.actor, self.run.after(step)
        delta, stored = _signed(self.lab.deltas[actor]), _value(after.store)
        if step.touches.read:
            yield Card(actor, number, stored, "read")
        elif step.touches.refused and after.workers[self.lab.workers.index(actor)].retrying:
            yield Card(actor, number, delta, "refused")
        elif step.touches.refused:
            yield Card(actor, number, delta, "dropped", lost=[Span(number)])
        else:
            # The log holds what the counter moved by, which differs after a stale write.
            moved = _signed(after.log[-1].delta)
            logged, tone = delta if moved == delta else f"net {moved}", self.tone(actor)
            yield Card(actor, number, delta, "commit")
            yield Card("/store", number, stored, tone=tone)
            yield Card("/log", number, logged, tone=tone, lost=self._log_wiped)
            if after.checkpoint != self.run.before(step).checkpoint:
                yield Card("/checkpoint", number, stored)

    def _recovery(self, step: Step) -> Iterator[Card]:
        after = self.run.after(step)
        text = "refused" if step.touches.refused else _value(after.store)
        yield Card("/store", step.number, text, step.action, dashed=not step.touches.wrote)
        if after.compensation == "applied":
            yield Card("/log", step.number, _signed(after.log[-1].delta))

    @cached_property
    def _log_wiped(self) -> list[Span]:
        crashes = [Span(step.number) for step in self.run.steps if step.action == "crash"]
        return [] if self.lab.params.history else crashes


def _value(cell: Cell | None) -> str:
    return _number(cell.value) if cell else "empty"


def _number(number: int) -> str:
    return str(number).replace("-", "−")


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")

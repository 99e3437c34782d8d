"""The counter lab as lanes: the workers around the store, then what is on disk."""

from typing import ClassVar

from statelab.core.runner import Run, Step
from statelab.draw.diagram import Arrow, Card, Diagram, Key, Lane, Thread
from statelab.draw.timing import Span, spans_where
from statelab.draw.view import View

from .model import Counter
from .state import Cell, State, Worker

LEGEND = (
    Key("card", "value 4, revision 3", "4 @ 3"),
    Key("thread", "a draft, from read to commit"),
    Key("stale", "stale: the store has moved on"),
    Key("dashed", "refused"),
    Key("lost", "lost", "+1"),
)


class CounterView(View[State]):
    lab: Counter
    on_change = "play"
    step_seconds = 3
    tones: ClassVar = {"system": "plain"}

    def __init__(self, run: Run[State]) -> None:
        super().__init__(run)
        self._lost = self._lost_revisions()

    def opening(self) -> str:
        rounds = {1: "once", 2: "twice"}.get(self.lab.params.rounds)
        return (
            f"The counter holds value 0, revision 0. {len(self.lab.workers)} workers will each "
            f"read it and add to it, {rounds or f'{self.lab.params.rounds} times'}."
        )

    def summary(self) -> str:
        metrics = self.run.outcome.metrics
        values = f"Ended at {metrics['final_value']}; {metrics['intended']} intended."
        if metrics["compensation"] == "applied":
            values = (
                f"Reached {metrics['committed_value']}; compensated to {metrics['final_value']}."
            )
        harms = super().summary()
        return f"{harms}. {values}" if harms else values

    def diagram(self) -> Diagram:
        workers = [self.lane(w, f"adds {_number(delta)}") for w, delta in self.lab.deltas.items()]
        half = (len(workers) + 1) // 2
        lanes = [
            *workers[:half],
            Lane("store", "Store", note="in memory"),
            *workers[half:],
            Lane("log", "Event log", note="on disk" if self.lab.params.history else "in memory"),
            Lane("checkpoint", "Checkpoint", note="on disk"),
        ]
        drawn = Diagram(range(self.last_step + 1), lanes, legend=LEGEND, spread=740)
        drawn.cards += [Card(lane, 0, _cell(Cell(0, 0))) for lane in ("store", "checkpoint")]
        for step in self.run.steps:
            if step.action == "read":
                self._draw_read(drawn, step)
            elif step.action == "commit":
                self._draw_commit(drawn, step)
            else:
                self._draw_recovery(drawn, step)
        return drawn

    def _draw_read(self, drawn: Diagram, step: Step[State]) -> None:
        number, actor, store = step.number, step.actor, step.before.store
        commit = self.run.schedule.index(actor, number) + 1
        moved = (n for n in range(number, commit) if self.run.states[n].store != store)
        drawn.cards.append(Card(actor, number, _cell(store), "read"))
        drawn.arrows.append(Arrow(number, "store", actor, self.tone(actor)))
        drawn.threads.append(Thread(actor, number, commit, stale_at=next(moved, None)))

    def _draw_commit(self, drawn: Diagram, step: Step[State]) -> None:
        number, actor, before, after, _, _ = step
        tone, delta = self.tone(actor), _signed(self.lab.deltas[actor])
        if after.conflicts > before.conflicts:
            retries = self._worker(after, actor).retrying
            caption, lost = ("refused", ()) if retries else ("dropped", [Span(number)])
            drawn.cards.append(Card(actor, number, delta, caption, lost=lost, dashed=True))
            return
        event, stored = after.log[-1], _cell(after.store)
        lost = spans_where(event.revision in revisions for revisions in self._lost)
        wiped = spans_where(
            n > number and len(state.log) < event.revision
            for n, state in enumerate(self.run.states)
        )
        # The log holds what the counter moved by, which differs after a stale write.
        logged = delta if event.delta == self.lab.deltas[actor] else f"net {_signed(event.delta)}"
        drawn.cards += [
            Card(actor, number, delta, "commit", lost=lost),
            Card("store", number, stored, tone=tone, lost=lost),
            Card("log", number, logged, tone=tone, lost=wiped),
        ]
        drawn.arrows.append(Arrow(number, actor, "store", tone))
        if after.checkpoint != before.checkpoint:
            drawn.cards.append(Card("checkpoint", number, stored))

    def _draw_recovery(self, drawn: Diagram, step: Step[State]) -> None:
        number, after = step.number, step.after
        if step.action == "crash":
            drawn.cards.append(Card("store", number, "empty", "crash", dashed=True))
        elif after.compensation == "refused":
            drawn.cards.append(Card("store", number, "refused", step.action, dashed=True))
        elif after.compensation == "applied":
            drawn.cards.append(Card("store", number, _cell(after.store), step.action))
            drawn.cards.append(Card("log", number, _signed(after.log[-1].delta)))
            drawn.arrows.append(Arrow(number, "store", "log", "plain"))
        else:
            drawn.cards.append(Card("store", number, _cell(after.store), step.action))
            source = "checkpoint" if step.action == "restore" else "log"
            drawn.arrows.append(Arrow(number, source, "store", "plain"))

    def _lost_revisions(self) -> list[set[int]]:
        """At each step, the commits that the counter no longer includes.

        An overwritten commit can come back, when a draft that was read from it is committed.
        """
        includes: dict[int, set[int]] = {0: set()}
        lost: list[set[int]] = [set()]
        for step in self.run.steps:
            before, after, missing = step.before.store, step.after.store, lost[-1]
            if step.action == "commit" and before and after and after != before:
                draft = self._worker(step.before, step.actor).draft or before
                base = self.lab.built_on(before, draft)
                includes[after.revision] = includes[base.revision] | {after.revision}
                missing = set(range(1, after.revision)) - includes[after.revision]
            elif step.action == "restore" and after and self.run.outcome.metrics["revisions_lost"]:
                missing = missing | {revision for revision in includes if revision > after.revision}
            lost.append(missing)
        return lost

    def _worker(self, state: State, actor: str) -> Worker:
        return state.workers[self.lab.workers.index(actor)]


def _cell(cell: Cell | None) -> str:
    return f"{_number(cell.value)} @ {cell.revision}" if cell else "empty"


def _number(number: int) -> str:
    return str(number).replace("-", "−")


def _signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")

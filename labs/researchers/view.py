"""The researchers lab as lanes, along which findings travel as chips."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from statelab.core.timeline import Step
from statelab.draw.diagram import Bar, Card, Chip, Diagram, Key, Lane, Tone
from statelab.draw.view import View
from statelab.programs.listing import Listing
from statelab.programs.worlds.following import follow_text

from .listing import moves, program
from .model import BRANCHES, Findings, Researchers, State, items
from .things import KEYWORDS, SOURCES

RUN_SECONDS = 60
#: How the run's time is shared out. Waiting for a write is waiting for research.
WEIGHTS = {"start": 1, "read": 3, "write": 6, "merge": 4, "report": 3}
LEGEND = (
    Key("card", "a finding", "cash"),
    Key("dashed", "held, or a second copy"),
    Key("lost", "lost", "cash"),
)


class ResearchersView(View[State]):
    lab: Researchers
    tones: ClassVar = {"workflow": "plain"}

    def opening(self) -> str:
        return (
            "Two branches are about to check a supplier. The report will use what the state holds."
        )

    def summary(self) -> str:
        metrics = self.run.outcome.metrics
        extra = f", {metrics['duplicates']} doubled" if metrics["duplicates"] else ""
        status = self.run.states[-1].status
        share = f"{metrics['kept']} of {metrics['found']}"
        return f"The report has {share}{extra}. Run status: {status}."

    def seconds(self, step: Step) -> float:
        return RUN_SECONDS * WEIGHTS[step.action] / sum(WEIGHTS[s.action] for s in self.run.steps)

    def readout(self, step: int) -> str:
        return f"{sum(map(self.seconds, self.run.steps[:step])):.0f} s / {RUN_SECONDS} s"

    def decided_by_schedule(self) -> Mapping[str, str]:
        first = min(BRANCHES, key=self._write_step)
        is_chosen = self._write_step(first) <= len(self.run.chosen)
        return {"first": first} if is_chosen else {}

    def listing(self) -> Listing:
        return follow_text(program(self.lab), moves(self.lab, self.run))

    def cards(self) -> Diagram:
        a, b = (self.lane(name, SOURCES[name]) for name in BRANCHES)
        keys = [Lane(_lane(key), "State", note=key) for key in self.lab.keys]
        lanes = [a, *keys, b, Lane("/report", "Report")]
        cards: list[Card] = []
        for step in self.run.steps:
            cards += self._workflow(step) if step.actor == "workflow" else self._branch(step)
        return Diagram(range(1, self.last_step + 1), lanes, cards, legend=LEGEND, spread=740)

    def diagram(self) -> Diagram:
        """Research takes time, so each thread becomes a bar."""
        drawn = super().diagram()
        # Only an append is based on its read, so only an append can suffer from a stale one.
        appends = self.lab.params.write == "append"
        for lane, start, end, stale_at in drawn.threads:
            stale_at = stale_at if appends else None
            drawn.bars.append(Bar(lane, start, end, "researching", stale_at=stale_at))
            if any(branch.wrote for branch in self.run.states[start].branches):
                drawn.bars.append(Bar(lane, 1, start, "idle", idle=True))
        drawn.threads = []
        return drawn

    def _branch(self, step: Step) -> Iterator[Card]:
        name, number, key = step.actor, step.number, self.lab.key_of[step.actor]
        read, wrote = self.run.after(step).branch(name)
        if wrote is not None:
            held = self.lab.holds_writes
            caption = f"write {len(wrote)}{', held' if held else ''}"
            yield Card(name, number, caption=caption, chips=self._chips(wrote, {}), dashed=held)
            if not held:
                yield self._stored(key, step, {name: number})
        elif read:
            chips = self._chips(read, dict.fromkeys(read, (_lane(key), number)))
            yield Card(name, number, caption=f"read {len(read)}", chips=chips)
        else:
            yield Card(name, number, "empty", "read")

    def _workflow(self, step: Step) -> Iterator[Card]:
        if step.action == "report":
            yield self._report(step)
            return
        for key in self.lab.keys:
            if step.action == "start":
                yield Card(_lane(key), step.number, "empty", "start")
            elif step.touches.refused:
                yield Card(_lane(key), step.number, "rejected", "merge", dashed=True)
                yield Card("/report", step.number, "no report", dashed=True, secret=True)
            elif step.touches.wrote:
                yield self._stored(key, step, {b: self._write_step(b) for b in BRANCHES})
            else:
                yield Card(_lane(key), step.number, "done", "both are")

    def _report(self, step: Step) -> Card:
        metrics = self.run.outcome.metrics
        extra = f", {metrics['duplicates']} twice" if metrics["duplicates"] else ""
        kept = f"{metrics['kept']} of {metrics['found']}{extra}"
        return Card("/report", step.number, kept, "findings", secret=True)

    def _stored(self, key: str, step: Step, writers: dict[str, int]) -> Card:
        """What a key holds after a step. `writers` gives the step of each write that landed."""
        after = self.run.after(step)
        stored = after.lists[self.lab.keys.index(key)]
        sources = {f: (b, n) for b, n in writers.items() for f in after.branch(b).wrote or ()}
        caption = f"merged: {items(stored)}" if step.action == "merge" else items(stored)
        return Card(_lane(key), step.number, caption=caption, chips=self._chips(stored, sources))

    def _chips(self, findings: Findings, sources: dict[str, tuple[str, int]]) -> list[Chip]:
        return [
            Chip(KEYWORDS[f], self._tone_of(f), source=sources.get(f), dashed=f in findings[:index])
            for index, f in enumerate(findings)
        ]

    def _write_step(self, name: str) -> int:
        return next(s.number for s in self.run.steps if (s.actor, s.action) == (name, "write"))

    def _tone_of(self, finding: str) -> Tone:
        return next((self.tone(b) for b in BRANCHES if finding in self.lab.findings[b]), "plain")


def _lane(key: str) -> str:
    return f"/state/{key}"

"""The researchers lab as lanes, along which findings travel as chips."""

from collections.abc import Mapping, Sequence
from typing import ClassVar
from xml.etree.ElementTree import Element

from statelab.core.runner import Step
from statelab.core.words import counted
from statelab.draw import panels
from statelab.draw.diagram import Arrow, Bar, Card, Chip, Diagram, Key, Lane, Tone
from statelab.draw.markup import Child, tag
from statelab.draw.timing import Span, during, spans_where
from statelab.draw.view import View

from .model import Researchers
from .state import BRANCHES, Findings, State

RUN_SECONDS = 60
#: How the run's time is shared out. Waiting for a write is waiting for research.
WEIGHTS = {"start": 1, "read": 3, "write": 6, "merge": 4, "report": 3}
SOURCES = {"a": "filings", "b": "news"}
DESCRIPTIONS = {
    "A1": "Accounts filed late, two years running",
    "A2": "A lender holds a charge on the factory",
    "A3": "The auditor resigned in March",
    "A4": "One customer brings 70% of revenue",
    "A5": "Cash fell by half last year",
    "A6": "The parent company changed in June",
    "B1": "A product was recalled last spring",
    "B2": "Warehouse staff voted to strike",
    "B3": "A regulator opened an inquiry",
    "B4": "A second plant is planned",
    "B5": "A rival has sued over a patent",
    "B6": "Floods closed the main depot",
}
LEGEND = (
    Key("card", "a finding", "A1"),
    Key("bar", "time spent on research"),
    Key("dashed", "held, or a second copy"),
    Key("lost", "lost", "A1"),
)


class ResearchersView(View[State]):
    lab: Researchers
    tones: ClassVar = {"workflow": "plain"}

    def opening(self) -> str:
        return "Two branches are about to vet a supplier. The report will use what the state holds."

    def summary(self) -> str:
        metrics = self.run.outcome.metrics
        extra = f", {metrics['duplicates']} doubled" if metrics["duplicates"] else ""
        status = self.run.states[-1].status
        return f"{metrics['kept']} of {metrics['found']} reported{extra}. Run status: {status}."

    def durations(self) -> Sequence[float]:
        weights = [WEIGHTS[step.action] for step in self.run.steps]
        return [RUN_SECONDS * weight / sum(weights) for weight in weights]

    def readout(self, step: int) -> str:
        return f"{sum(self.durations()[:step]):.0f} s / {RUN_SECONDS} s"

    def decided_by_schedule(self) -> Mapping[str, str]:
        first = min(BRANCHES, key=self._write_step)
        is_chosen = self._write_step(first) <= len(self.run.chosen)
        return {"first": first} if is_chosen else {}

    def details(self) -> Child:
        return super().details(), panels.panel("Findings", self._findings())

    def diagram(self) -> Diagram:
        a, b = (self.lane(name, SOURCES[name]) for name in BRANCHES)
        keys = [Lane(key, "State", note=key) for key in self.lab.keys]
        lanes = [a, *keys, b, Lane("report", "Report")]
        drawn = Diagram(range(1, self.last_step + 1), lanes, legend=LEGEND)
        for step in self.run.steps:
            if step.action == "start":
                drawn.cards += [Card(key, step.number, "0 items", "start") for key in self.lab.keys]
            elif step.action == "read":
                self._draw_read(drawn, step)
            elif step.action == "write":
                self._draw_write(drawn, step)
            elif step.action == "merge":
                self._draw_merge(drawn, step)
            else:
                self._draw_report(drawn, step)
        return drawn

    def _draw_read(self, drawn: Diagram, step: Step[State]) -> None:
        name, number, key = step.actor, step.number, self.lab.key_of[step.actor]
        read = step.after.branch(name).read or ()
        if read:
            chips = [Chip(f, self._tone_of(f), source=(key, number)) for f in read]
            drawn.cards.append(Card(name, number, caption=f"read {len(read)}", chips=chips))
        else:
            drawn.cards.append(Card(name, number, "0 items", "read"))
        drawn.arrows.append(Arrow(number, key, name, self.tone(name)))
        write, states = self._write_step(name), self.run.states
        moved = (n for n in range(number, write) if self.lab.stored(states[n], name) != read)
        # Only an append is based on its read, so only an append can suffer from a stale one.
        stale_at = next(moved, None) if self.lab.params.write == "append" else None
        drawn.bars.append(Bar(name, number, write, "researching", stale_at=stale_at))
        if any(branch.wrote for branch in step.before.branches):
            drawn.bars.append(Bar(name, 1, number, "idle, while the other works", idle=True))

    def _draw_write(self, drawn: Diagram, step: Step[State]) -> None:
        name, number, held = step.actor, step.number, self.lab.holds_writes
        chips = [Chip(f, self._tone_of(f)) for f in step.after.branch(name).wrote or ()]
        caption = f"write {len(chips)}{', held' if held else ''}"
        drawn.cards.append(Card(name, number, caption=caption, chips=chips, dashed=held))
        if not held:
            key = self.lab.key_of[name]
            drawn.cards.append(self._stored(key, step, {name: number}))
            drawn.arrows.append(Arrow(number, name, key, self.tone(name)))

    def _draw_merge(self, drawn: Diagram, step: Step[State]) -> None:
        for key in self.lab.keys:
            if step.after.status == "failed":
                drawn.cards.append(Card(key, step.number, "rejected", "merge", dashed=True))
                drawn.cards.append(
                    Card("report", step.number, "no report", dashed=True, secret=True)
                )
            elif self.lab.holds_writes:
                writers = {b: self._write_step(b) for b in BRANCHES}
                drawn.cards.append(self._stored(key, step, writers))
            else:
                drawn.cards.append(Card(key, step.number, "no change", "merge"))

    def _draw_report(self, drawn: Diagram, step: Step[State]) -> None:
        number, report = step.number, step.after.report
        chips = self._chips(report, dict.fromkeys(report, (self.lab.keys[-1], number)))
        chips += [Chip(f, "loss") for f in self._found() if f not in report]
        metrics = self.run.outcome.metrics
        tally = {
            "kept": metrics["kept"],
            "lost": metrics["found"] - metrics["kept"],
            "doubled": metrics["duplicates"],
        }
        caption = ", ".join(f"{count} {fate}" for fate, count in tally.items() if count)
        drawn.cards.append(Card("report", number, caption=caption, chips=chips, secret=True))
        drawn.arrows.append(Arrow(number, self.lab.keys[0], "report", "plain"))

    def _stored(self, key: str, step: Step[State], writers: dict[str, int]) -> Card:
        """What a key holds after a step. `writers` gives the step of each write that landed."""
        index = self.lab.keys.index(key)
        stored = step.after.lists[index]
        sources = {f: (b, n) for b, n in writers.items() for f in step.after.branch(b).wrote or ()}
        chips = [
            chip._replace(
                lost=spans_where(
                    n > step.number and chip.text not in state.lists[index]
                    for n, state in enumerate(self.run.states)
                )
            )
            for chip in self._chips(stored, sources)
        ]
        items = counted(len(stored), "item")
        caption = f"merge: {items}" if step.action == "merge" else items
        return Card(key, step.number, caption=caption, chips=chips)

    def _chips(self, findings: Findings, sources: dict[str, tuple[str, int]]) -> list[Chip]:
        return [
            Chip(f, self._tone_of(f), source=sources.get(f), dashed=f in findings[:index])
            for index, f in enumerate(findings)
        ]

    def _findings(self) -> Element:
        final = self.run.states[-1]

        def row(finding: str) -> Element:
            fate = {0: "lost", 1: "kept"}.get(final.report.count(finding), "doubled")
            if final.status == "failed":
                fate = "unreported"
            return tag(
                "li",
                panels.actor_name(finding, self._tone_of(finding)),
                tag("span", DESCRIPTIONS[finding]),
                during(Span(self.last_step), tag(f"span.badge.{fate}", fate)),
            )

        return tag("ul.items", map(row, self._found()))

    def _found(self) -> Findings:
        return self.lab.findings["a"] + self.lab.findings["b"]

    def _write_step(self, name: str) -> int:
        return next(s.number for s in self.run.steps if (s.actor, s.action) == (name, "write"))

    def _tone_of(self, finding: str) -> Tone:
        return next((self.tone(b) for b in BRANCHES if finding in self.lab.findings[b]), "plain")

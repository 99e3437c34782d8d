"""The trip lab: three panes, a slim swimlane, and a scoreboard of the strategies."""

from collections.abc import Iterator
from typing import ClassVar
from xml.etree.ElementTree import Element

from statelab.core.jsontext import JsonObject
from statelab.core.params import settings_of
from statelab.core.runner import Run, Step, play
from statelab.core.words import counted
from statelab.draw import panels
from statelab.draw.diagram import Arrow, Card, Diagram, Key, Lane, Thread
from statelab.draw.markup import Child, tag
from statelab.draw.swimlane import Swimlane
from statelab.draw.timing import Span
from statelab.draw.view import Export, Input, Reader, View

from . import form, inputs, panes
from .agui import agui_events
from .model import Trip
from .params import TripParams
from .plan import FIELDS
from .state import State

LEGEND = (
    Key("thread", "a patch in flight"),
    Key("stale", "stale: its field has changed"),
    Key("dashed", "not applied"),
    Key("lost", "a lost edit", "title"),
)


class TripView(View[State]):
    lab: Trip
    on_change = "stay"
    step_seconds = 2
    tones: ClassVar = {"agent": "violet", "person": "teal", "you": "blue"}
    reader = Reader("you", "edits")
    exports: ClassVar = {"agui": Export("Save as AG-UI events", ".sse")}

    def opening(self) -> str:
        return "An agent and a person are about to edit one trip plan. So far the state is empty."

    def summary(self) -> str:
        final = self.run.states[-1]
        unused = (
            f"{counted(len(final.pending), 'agent write')} left unused" if final.pending else ""
        )
        return super().summary() or unused or "Nothing is left to settle"

    def readout(self, step: int) -> str:
        return f"{step:02} / {self.last_step:02}"

    def mark(self, step: int) -> int:
        return self.run.states[step].scripted_steps

    def fields(self, step: int) -> JsonObject:
        return form.values(self.run.states[step])

    @classmethod
    def absorb(cls, params: TripParams, done: Input) -> TripParams:
        return inputs.absorb(params, done)

    def export(self, name: str) -> str:
        return agui_events(self.run)

    def picture(self) -> Child:
        three = panes.patch_log(self), panes.shared_state(self.run), form.draw(self.run)
        return tag("div.panels.panes", three), Swimlane(self.diagram()).figure()

    def details(self) -> Child:
        return tag("div.panels.pair", self._scoreboard(), panels.trace(self.run.steps, self.tone))

    def diagram(self) -> Diagram:
        lanes = [self.lane("agent"), Lane("state", "State"), self.lane("person")]
        drawn = Diagram(range(1, self.last_step + 1), lanes, legend=LEGEND, spread=1060)
        for step in self.run.steps:
            if step.action == "draft":
                self._draw_draft(drawn, step)
            else:
                self._draw_write(drawn, step)
        return drawn

    def _draw_draft(self, drawn: Diagram, step: Step[State]) -> None:
        assert step.after.draft is not None
        path, number = step.after.draft.intent.path, step.number
        arrival = self.run.schedule.index("agent", number) + 1
        stale = (
            n
            for n in range(number, arrival)
            if path in FIELDS and self.run.states[n].plan.get(path) != step.after.draft.seen
        )
        drawn.cards.append(Card("agent", number, f"draft {panes.field_name(path)}"))
        drawn.arrows.append(Arrow(number, "state", "agent", self.tone("agent")))
        drawn.threads.append(Thread("agent", number, arrival, stale_at=next(stale, None)))

    def _draw_write(self, drawn: Diagram, step: Step[State]) -> None:
        number, row, tone = step.number, step.after.rows[-1], self.tone(step.actor)
        landed = row.result in ("applied", "rebased")
        lane = "agent" if step.actor == "agent" else "person"
        verb = {"set": "edit", "arrive": "arrive" if row.result == "applied" else row.result}
        text = verb.get(step.action, step.action)
        drawn.cards.append(Card(lane, number, text, tone=tone, dashed=not landed))
        if landed:
            lost_at = panes.lost_at(self.run, step)
            lost = () if lost_at is None else [Span(lost_at)]
            drawn.cards.append(
                Card("state", number, panes.field_name(row.path), tone=tone, lost=lost)
            )
            drawn.arrows.append(Arrow(number, lane, "state", tone))

    def _scoreboard(self) -> Element:
        """The same history, folded under every strategy."""
        totals = list(self.run.states[0].totals)
        headings = ["Strategy", *map(self.lab.metric_label, totals), "Title now"]
        rows = []
        for label, run in self._under_every_strategy():
            counts = [panels.changing("td", [s.totals[t] for s in run.states]) for t in totals]
            title = panels.changing("td.text", [s.plan.get("/title") or "–" for s in run.states])
            current = "true" if run is self.run else None
            rows.append(
                tag("tr", tag("th", label, scope="row"), counts, title, aria_current=current)
            )
        head = tag("thead", tag("tr", (tag("th", text, scope="col") for text in headings)))
        return panels.panel(
            "Scoreboard at this step", tag("table.figures", head, tag("tbody", rows))
        )

    def _under_every_strategy(self) -> Iterator[tuple[str, Run[State]]]:
        params, custom = self.lab.params, self.lab.custom_policy
        if custom:
            yield custom, self.run
        for strategy, label in settings_of(TripParams)["strategy"].choices.items():
            if strategy == params.strategy and not custom:
                yield label, self.run
            else:
                lab = Trip(params.model_copy(update={"strategy": strategy}))
                yield label, play(lab, self.run.schedule)

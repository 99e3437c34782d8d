"""The trip lab: three panes, a slim swimlane, and a scoreboard of the strategies."""

from collections.abc import Iterator
from typing import ClassVar
from xml.etree.ElementTree import Element

from statelab.core.params import settings_of
from statelab.core.runner import Run, play
from statelab.core.timeline import Step
from statelab.core.words import counted
from statelab.draw import panels
from statelab.draw.diagram import Card, Diagram, Key, Lane
from statelab.draw.form import FormView, Input, Reader
from statelab.draw.markup import Child, tag
from statelab.draw.view import Export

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


class TripView(FormView[State]):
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

    def fields(self, step: int) -> dict[str, str]:
        return form.values(self.run.states[step])

    @classmethod
    def absorb(cls, params: TripParams, done: Input) -> TripParams:
        return inputs.absorb(params, done)

    def export(self, name: str) -> str:
        return agui_events(self.run)

    def picture(self) -> Child:
        three = panes.patch_log(self), panes.shared_state(self.run), form.draw(self.run)
        return tag("div.panels.panes", three), super().picture()

    def details(self) -> Child:
        return tag("div.panels.pair", self._scoreboard(), self.trace())

    def cards(self) -> Diagram:
        lanes = [self.lane("agent"), Lane("/plan", "State"), self.lane("person")]
        cards = [card for step in self.run.steps for card in self._cards_of(step)]
        return Diagram(range(1, self.last_step + 1), lanes, cards, legend=LEGEND, spread=1060)

    def _cards_of(self, step: Step) -> Iterator[Card]:
        number, after, tone = step.number, self.run.after(step), self.tone(step.actor)
        if step.action == "draft" and after.draft:
            yield Card("agent", number, f"draft {_field_name(after.draft.intent.path)}")
            return
        row, lane = after.rows[-1], "agent" if step.actor == "agent" else "person"
        verb = {"set": "edit", "arrive": "arrive" if row.result == "applied" else row.result}
        text = verb.get(step.action, step.action)
        yield Card(lane, number, text, tone=tone, dashed=not step.touches.wrote)
        if step.touches.wrote:
            yield Card("/plan", number, _field_name(row.path), tone=tone)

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


def _field_name(path: str) -> str:
    return FIELDS.get(path, "dinner" if path else "whole plan")

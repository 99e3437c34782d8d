"""The trip lab: three panes, a slim swimlane, and a scoreboard of the strategies."""

from collections.abc import Iterator
from textwrap import wrap
from typing import ClassVar
from xml.etree.ElementTree import Element

from statelab.core.jsontext import Json, JsonObject
from statelab.core.params import settings_of
from statelab.core.runner import Run, play
from statelab.core.timeline import Step
from statelab.core.values import inline_json, preview
from statelab.core.words import counted, shorten
from statelab.draw import panels
from statelab.draw.diagram import Card, Diagram, Key, Lane
from statelab.draw.form import FormView, Input, Reader
from statelab.draw.history import lost_writes
from statelab.draw.markup import Child, tag
from statelab.draw.swimlane import Swimlane
from statelab.draw.timing import Span, during
from statelab.draw.view import Export
from statelab.programs.listing import Listing
from statelab.programs.worlds.following import follow_text

from . import form
from .agui import agui_events
from .listing import moves, program
from .model import Trip
from .params import TripParams
from .plan import FIELDS, Operations
from .state import State

LEGEND = (
    Key("thread", "a patch in flight"),
    Key("stale", "stale: its field has changed"),
    Key("dashed", "not applied"),
    Key("lost", "a lost edit", "words"),
)
_VERBS = {"set": "types", "arrive": "writes", "snapshot": "sends"}


class TripView(FormView[State]):
    lab: Trip
    on_change = "stay"
    step_seconds = 2
    tones: ClassVar = {"agent": "violet", "person": "teal", "you": "blue"}
    move_words: ClassVar = {"set": "edit", "arrive": "deliver"}
    reader = Reader("you", "edits")
    exports: ClassVar = {"agui": Export("Save as AG-UI events", ".sse")}

    def opening(self) -> str:
        return "An agent and a person are about to edit one trip plan. So far the state is empty."

    def summary(self) -> str:
        final = self.run.states[-1]
        unused = final.pending and f"{counted(len(final.pending), 'agent write')} left unused"
        return super().summary() or unused or "Nothing is left to settle"

    def readout(self, step: int) -> str:
        return f"{step:02} / {self.last_step:02}"

    def mark(self, step: int) -> int:
        return self.run.states[step].scripted_steps

    def fields(self, step: int) -> dict[str, str]:
        return form.values(self.run.states[step])

    @classmethod
    def absorb(cls, params: TripParams, done: Input) -> TripParams:
        return form.absorb(params, done)

    def export(self, name: str) -> str:
        return agui_events(self.run)

    def picture(self) -> Child:
        three = self._patch_log(), self._shared_state(), form.draw(self.run)
        panes = tag("div.panels.panes", self.code(with_link=True), three)
        return panes, Swimlane(self.diagram()).figure()

    def listing(self) -> Listing:
        """Only the agent's function. The form shows what the person does."""
        whole = follow_text(program(self.lab.params.strategy, self.run), moves(self.run))
        cursors = []
        for state, at in zip(self.run.states, whole.cursors, strict=True):
            # Between patches, the other variables still hold what belongs to the field before.
            is_in_flight = state.draft and state.draft.intent.kind != "activity"
            held = at["agent"].variables.items()
            shown = {
                name: value for name, value in held if is_in_flight or name in ("field", "text")
            }
            cursors.append({"agent": at["agent"]._replace(variables=shown)})
        return Listing({"agent": whole.code["agent"][:1]}, cursors, whole.program)

    def details(self) -> Child:
        return tag("div.panels.pair", self._scoreboard(), self.trace())

    def bar_label(self, step: int) -> str:
        """The part of the plan that a step writes. A draft is the start of the bar after it."""
        rows = self.run.states[step].rows
        return _subject(rows[-1].path) if rows else ""

    def cards(self) -> Diagram:
        lanes = [self.lane("agent"), Lane("/plan", "Plan"), self.lane("person")]
        cards = [card for step in self.run.steps for card in self._cards_of(step)]
        return Diagram(range(1, self.last_step + 1), lanes, cards, legend=LEGEND, spread=1060)

    def _cards_of(self, step: Step) -> Iterator[Card]:
        number, after, tone = step.number, self.run.after(step), self.tone(step.actor)
        if step.action == "draft" and after.draft:
            intent, seen = after.draft
            saw = _in_lines(seen) if seen else _subject(intent.path)
            yield Card("agent", number, saw, "sees" if seen else "drafts")
            return
        row, lane = after.rows[-1], "agent" if step.actor == "agent" else "person"
        verb = _VERBS.get(step.action, step.action)
        if step.action == "arrive" and (row.lost is not None or row.result != "applied"):
            verb = "overwrites" if row.lost is not None else row.result
        words = _in_lines(row.operations[-1]["value"]) if row.operations else ""
        if step.touches.wrote:
            yield Card(lane, number, verb, tone=tone)
            yield Card("/plan", number, words, tone=tone)
        else:
            yield Card(lane, number, words or verb, words and verb, tone=tone, dashed=True)

    def _patch_log(self) -> Element:
        waiting = panels.empty("Every write will be listed here, with what became of it.", until=1)
        steps = self.timeline.steps
        erased = {key for step in steps for key in step.touches.erased}
        lost = {number: spans[0] for key in erased for number, spans in lost_writes(key, steps)}
        rows = [row for step in steps[1:] for row in self._log_rows(step, lost.get(step.number))]
        # A patch in flight belongs at the end, below whatever has landed since it was drafted.
        rows.sort(key=lambda row: "data-until" in row.attrib)
        return panels.panel("Patch log", waiting, tag("ol.log", rows), follow=True)

    def _log_rows(self, step: Step, lost: Span | None) -> Iterator[Element]:
        def row(fate: Child, lines: list[Element], until: int | None = None) -> Element:
            who = panels.actor_name(self.lab.actors[step.actor], self.tone(step.actor))
            head = tag("p", tag("span.number", step.number), who, fate)
            return during(Span(step.number, until), tag("li", head, lines, data_at=step.number))

        after = self.run.after(step)
        if step.action == "draft" and after.draft:
            arrival = self.run.schedule.index("agent", step.number) + 1
            yield row(_badge("in flight"), _code(self.lab.operations(after.draft)), arrival)
        for logged in after.rows:
            fate = [_badge(logged.result)]
            lines = _code(logged.operations) or [tag("code", f"{step.action} {logged.path}")]
            if step.action == "snapshot":
                lines = [tag("code", tag("b", "STATE_SNAPSHOT"), " the whole plan")]
            elif logged.lost is not None:
                lines.append(tag("p.overwrote", "overwrote ", tag("del", tag("bdi", logged.lost))))
            elif lost:
                fate = [during(Span(0, lost.start), fate[0]), during(lost, _badge("lost"))]
            yield row(fate, lines)

    def _shared_state(self) -> Element:
        waiting = panels.empty("The state is empty until the agent sends its snapshot.", until=1)
        steps = [dict(_lines(step.snapshot["plan"])) for step in self.timeline.steps]
        return panels.panel("Shared state", waiting, panels.json_lines(steps), follow=True)

    def _scoreboard(self) -> Element:
        """The same history, folded under every strategy."""
        totals = list(self.run.states[0].totals)
        headings = ["Strategy", *map(self.lab.metric_label, totals), "Title now"]
        rows = []
        for label, run in self._under_every_strategy():
            counts = [panels.changing("td", [s.totals[t] for s in run.states]) for t in totals]
            titles = (shorten(state.plan.get("/title") or "–", 60) for state in run.states)
            title = panels.changing("td.text", titles)
            current = "true" if run is self.run else None
            name = tag("th", label, scope="row")
            rows.append(tag("tr", name, counts, title, aria_current=current))
        return panels.panel("Scoreboard at this step", panels.table("figures", headings, rows))

    def _under_every_strategy(self) -> Iterator[tuple[str, Run[State]]]:
        params = self.lab.params
        for strategy, label in settings_of(TripParams)["strategy"].choices.items():
            if strategy == params.strategy:
                yield label, self.run
            else:
                lab = Trip(params.model_copy(update={"strategy": strategy}))
                yield label, play(lab, self.run.schedule)


def _subject(path: str) -> str:
    """One word for the part of the plan that a path is in."""
    return FIELDS.get(path, "dinner" if path else "plan").split()[0]


def _in_lines(value: Json) -> str:
    """A value in a few short lines. Only a long text that the reader typed is cut short."""
    if isinstance(value, dict):
        value = value.get("name", "whole plan")
    elif isinstance(value, int):
        value = f"€{value}"
    return "\n".join(wrap(str(value), 15, max_lines=3, placeholder="…")) or "empty"


def _lines(plan: JsonObject) -> Iterator[tuple[tuple[float, ...], str]]:
    """Two lines to an activity, so that the whole plan fits its pane."""
    if not plan:
        return
    yield (0,), "{"
    yield (1,), f'  "title": {inline_json(plan["title"])},'
    yield (2,), f'  "budget": {plan["budget"]},'
    yield (3,), '  "activities": ['
    for number, activity in enumerate(plan["activities"], 1):
        name, time, note = (inline_json(activity[part]) for part in ("name", "time", "note"))
        comma = "," * (number < len(plan["activities"]))
        yield (4, number, 0), f'    {{"name": {name}, "time": {time},'
        yield (4, number, 1), f'     "note": {note}}}{comma}'
    yield (5,), "  ]"
    yield (6,), "}"


def _code(operations: Operations) -> list[Element]:
    return [
        tag("code", tag("b", op["op"]), f" {op['path']} ", tag("bdi", preview(op["value"], 120)))
        for op in operations
    ]


def _badge(fate: str) -> Element:
    return tag(f"span.badge.{fate.replace(' ', '-')}", fate)

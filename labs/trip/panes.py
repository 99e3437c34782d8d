"""The trip lab's patch log, and its shared state as JSON."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from statelab.core.jsontext import JsonObject
from statelab.core.runner import Run
from statelab.core.timeline import Step
from statelab.core.values import inline_json
from statelab.draw import panels
from statelab.draw.history import lost_writes
from statelab.draw.markup import Child, tag
from statelab.draw.timing import Span, during
from statelab.draw.view import View

from .model import Trip
from .plan import Operations
from .state import State


def patch_log(view: View[State]) -> Element:
    waiting = panels.empty("Every write will be listed here, with what became of it.", until=1)
    steps = view.timeline.steps
    erased = {key for step in steps for key in step.touches.erased}
    lost = {number: spans[0] for key in erased for number, spans in lost_writes(key, steps)}
    rows = [row for step in steps[1:] for row in _log_rows(view, step, lost.get(step.number))]
    # A patch in flight belongs at the end, below whatever has landed since it was drafted.
    rows.sort(key=lambda row: "data-until" in row.attrib)
    return panels.panel("Patch log", waiting, tag("ol.log", rows), follow=True)


def shared_state(run: Run[State]) -> Element:
    waiting = panels.empty("The state is empty until the agent sends its snapshot.", until=1)
    steps = [dict(_lines(state.plan.document)) for state in run.states]
    return panels.panel("Shared state", waiting, panels.json_lines(steps), follow=True)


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


def _log_rows(view: View[State], step: Step, lost: Span | None) -> Iterator[Element]:
    def row(operations: Child, fate: Child) -> Element:
        who = panels.actor_name(view.lab.actors[step.actor], view.tone(step.actor))
        head = tag("p", tag("span.number", step.number), who, fate)
        return tag("li", head, operations, data_at=step.number)

    after = view.run.after(step)
    if step.action == "draft":
        assert isinstance(view.lab, Trip)
        assert after.draft is not None
        arrival = view.run.schedule.index("agent", step.number) + 1
        flying = row(_operations(view.lab.operations(after.draft)), _badge("in flight"))
        yield during(Span(step.number, arrival), flying)
    for logged in after.rows:
        fate = [_badge(logged.result)]
        operations: Child = _operations(logged.operations) or tag(
            "code", f"{step.action} {logged.path}"
        )
        if step.action == "snapshot":
            operations = tag("code", tag("b", "STATE_SNAPSHOT"), " the whole plan")
        elif logged.lost is not None:
            operations = (
                operations,
                tag("p.overwrote", "overwrote ", tag("del", tag("bdi", logged.lost))),
            )
        elif lost:
            fate = [during(Span(0, lost.start), fate[0]), during(lost, _badge("lost"))]
        yield during(Span(step.number), row(operations, fate))


def _operations(operations: Operations) -> list[Element]:
    return [
        tag("code", tag("b", op["op"]), f" {op['path']} ", tag("bdi", inline_json(op["value"])))
        for op in operations
    ]


def _badge(fate: str) -> Element:
    return tag(f"span.badge.{fate.replace(' ', '-')}", fate)

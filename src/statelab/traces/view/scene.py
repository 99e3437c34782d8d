"""A window of a trace's steps, as the player takes it."""

from collections.abc import Iterator

from statelab.core.timeline import Step
from statelab.draw import scene as scenes
from statelab.draw.diagram import Diagram, Tone
from statelab.draw.markup import Child, tag
from statelab.draw.panels import verdict
from statelab.draw.scene_data import Scene
from statelab.draw.timeline_view import TimelineView
from statelab.draw.timing import Span, during, exists
from statelab.traces.view.diagram import diagram
from statelab.traces.view.findings import badge, colour, label, where
from statelab.traces.view.panels import change, snapshot
from statelab.traces.view.selection import Selection
from statelab.traces.view.text import without_direction_controls

WINDOW = 36


def scene(selection: Selection, position: int) -> Scene:
    """The steps on either side of a position. The markup is tagged with the trace's own numbers."""
    first = max(0, min(position - WINDOW // 2, len(selection.numbers) - WINDOW))
    played = scenes.scene(_Window(selection, first, centre=selection.numbers[position]))
    for part in ("banner", "picture", "details"):
        played[part] = without_direction_controls(played[part])
    return {**played, "window": {"first": first, "lastStep": len(selection.numbers) - 1}}


class _Window(TimelineView):
    step_seconds = 1.5

    def __init__(self, selection: Selection, first: int, centre: int) -> None:
        super().__init__(selection.timeline(first, first + WINDOW))
        self._selection = selection
        self._centre = centre

    def tone(self, actor: str) -> Tone:
        return self._selection.tone(actor)

    def diagram(self) -> Diagram:
        return diagram(self._selection, self.timeline.steps, self._centre)

    def banner(self) -> Iterator[Child]:
        for step in self.timeline.steps:
            if findings := self._selection.findings_at(step):
                first, *rest = findings
                more = f" and {len(rest):,} more" if rest else None
                shown = verdict(colour(first), label(first), where(first, 40), more)
                yield during(Span(step.number, step.number + 1), shown)

    def details(self) -> Child:
        steps = self.timeline.steps
        details = tag("div.panels", change(self._selection, steps), snapshot(steps), self.trace())
        # Otherwise the browser lays out every step's text once, before the player hides it.
        for element in details.iter():
            if not exists(element, self._centre):
                element.set("hidden", "")
        return details

    def trace_entry(self, step: Step) -> Child:
        return step.text, [(" ", badge(f)) for f in self._selection.findings_at(step)[:1]]

    def opening(self) -> str:
        if not self._selection.inspection.steps:
            return "This trace has no steps."
        return "Nothing has happened yet. Press Play, or Next for one step."

    def readout(self, step: int) -> str:
        total = str(len(self._selection.inspection.steps))
        # Padded with figure spaces, so that the scrubber keeps its length from window to window.
        return str(step).rjust(len(total), "\u2007") + f" / {total}"

    def clocks(self, step: int) -> dict[str, int]:
        return {"": step}

"""A window of a trace's steps, as the player takes it."""

from statelab.draw.markup import tag
from statelab.draw.scene_data import Frame, Scene
from statelab.draw.swimlane import Swimlane
from statelab.traces.view import panels
from statelab.traces.view.diagram import diagram
from statelab.traces.view.selection import Moment, Selection
from statelab.traces.view.snapshot import snapshot
from statelab.traces.view.text import markup, sentence

WINDOW = 36
_SECONDS = 1.5


def scene(selection: Selection, position: int) -> Scene:
    """The steps on either side of a position. The markup is tagged with the trace's own numbers."""
    first = max(0, min(position - WINDOW // 2, len(selection.numbers) - WINDOW))
    moments = selection.moments(first, first + WINDOW)
    centre = selection.numbers[position]
    drawn = diagram(selection, moments, centre)
    details = tag("div.panels", panels.change(moments), snapshot(moments), panels.trace(moments))
    # Otherwise the browser lays out every step's text once, before the player hides it.
    for element in details.iter():
        if (
            not int(element.get("data-from", 0))
            <= centre
            < int(element.get("data-until", centre + 1))
        ):
            element.set("hidden", "")
    return {
        "layout": "inspection",
        "banner": markup(panels.banner(moments)),
        "picture": markup(Swimlane(drawn).figure()),
        "details": markup(details),
        "frames": [_frame(moment, len(selection.inspection.steps)) for moment in moments],
        "window": {"first": first, "lastStep": len(selection.numbers) - 1},
    }


def _frame(moment: Moment, steps: int) -> Frame:
    # Padded with figure spaces, so that the scrubber keeps its length from window to window.
    number = str(moment.number).rjust(len(str(steps)), "\u2007")
    return {
        "text": sentence(moment.step.text),
        "tone": moment.tone,
        "seconds": _SECONDS,
        "readout": f"{number} / {steps}",
        "clocks": {"": moment.number},
    }

"""Text from a trace, made fit to show."""

import re

from statelab.core.words import shorten
from statelab.draw.layout import text_width
from statelab.draw.markup import Child, html
from statelab.traces.inspection import Kind

#: The label and the verdict for a warning of each kind, with the worst kind first.
WARNINGS: dict[Kind, tuple[str, str]] = {
    "overwritten": ("Replaced", "Check that each replaced value was meant to go."),
    "patch_failed": ("Guard held", "No edit was erased. Check that the sender tries again."),
    "duplicated": ("Repeated", "Check that each repeated item was meant to come twice."),
    "dropped": ("Dropped", "Check that each dropped item was meant to go."),
    "mixed_runs": ("Run id changed", "Check that each request has an agent of its own."),
    "unanswered": ("No result", "A tool call never got its result."),
    "unfinished": ("Unfinished", "A run stopped before its end."),
}
ERRORS: dict[Kind, str] = {
    "overwritten": "Of two overlapping writes, only one was kept.",
    "patch_failed": "Not every delta reached the state.",
    "duplicated": "A list holds the same items twice.",
}

_LONGEST_SENTENCE = 600
# These characters would reverse the direction of the page's own words after them.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def without_direction_controls(text: str) -> str:
    return _DIRECTION_CONTROLS.sub("\ufffd", text)


def sentence(text: str) -> str:
    return without_direction_controls(shorten(text, _LONGEST_SENTENCE))


def markup(*children: Child) -> str:
    return without_direction_controls(html(*children))


def fitted(text: str, width: int) -> str:
    """Cut in the middle to fit a width in the diagram, since names often differ at the end."""
    short, kept = text, min(len(text), width // 6) // 2
    while kept and (len(short) > width // 3 or text_width(short) > width):
        short, kept = f"{text[:kept]}…{text[-kept:]}", kept - 1
    return short

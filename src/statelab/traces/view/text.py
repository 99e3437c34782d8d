"""Text from a trace, made fit to show."""

import re
from typing import NamedTuple

from statelab.core.words import shorten
from statelab.draw.layout import text_width
from statelab.draw.markup import Child, html
from statelab.traces.inspection import Kind


class Wording(NamedTuple):
    #: The word on the card of the step. If it is empty, the card shows the step's own action.
    deed: str
    verdict: str
    #: The label and the verdict if it is only a warning.
    unproved: str
    caution: str


#: The worst first.
KINDS: dict[Kind, Wording] = {
    "overwritten": Wording(
        "overwrite",
        "One writer erased another's work.",
        "Likely overwritten",
        "Check that these values were meant to be replaced.",
    ),
    "patch_failed": Wording(
        "reject",
        "Not every delta reached the state.",
        "Guard held",
        "No edit was erased. Check that the sender tries again.",
    ),
    "duplicated": Wording(
        "repeat",
        "A list holds the same items twice.",
        "Likely duplicated",
        "Check that these items were meant to be added again.",
    ),
    "dropped": Wording("drop", "", "Dropped", "Check that these items were meant to be left out."),
    "mixed_runs": Wording("", "", "Run id changed", "Check that each request has its own agent."),
    "unanswered": Wording("", "", "No result", "A tool call never got its result."),
    "unfinished": Wording("", "", "Unfinished", "A run stopped before its end."),
}

_LONGEST_SENTENCE = 600
# These would turn round the page's own words that follow them.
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

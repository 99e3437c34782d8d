"""Text from a trace, made fit to show."""

import re

from statelab.core.words import shorten
from statelab.draw.layout import text_width
from statelab.draw.markup import Child, html
from statelab.traces.findings import Kind

LABELS: dict[Kind, str] = {
    "overwritten": "Overwritten",
    "dropped": "Dropped",
    "duplicated": "Duplicated",
    "patch_failed": "Patch failed",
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

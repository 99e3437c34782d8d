"""How an inspection looks.

Whatever the size of the trace, every answer is small: a window of its steps, a page of its
findings, and the start of each value.
"""

from collections import Counter
from heapq import nlargest
from typing import TypedDict

from statelab.core.words import counted, humanise
from statelab.draw.panels import verdict
from statelab.draw.scene_data import Scene
from statelab.traces.inspection import CHECK_THE_CODE
from statelab.traces.values import pointer
from statelab.traces.view import findings
from statelab.traces.view.findings import FindingsPage
from statelab.traces.view.scene import scene
from statelab.traces.view.selection import Selection
from statelab.traces.view.text import markup, sentence

_KEYS_SUGGESTED = 200
_MOST_NOTES = 20
_LONGEST_KEY = 200


class Overview(TypedDict):
    """A position is a step as the player counts them: among those that the filter keeps."""

    facts: str
    #: The verdict and the doubts are markup.
    verdict: str
    doubts: str
    notes: list[str]
    keys: list[str]
    #: A label for each kind of finding that the trace has.
    kinds: dict[str, str]
    #: How much the filter keeps.
    showing: str
    #: The position of each finding, in order.
    marks: list[int]
    findings: FindingsPage
    position: int
    scene: Scene


def overview(selection: Selection, step: int | None = None) -> Overview:
    """All that the page shows at first: at a step, or else at the worst finding."""
    inspection = selection.inspection
    worst = min(selection.findings, key=lambda finding: finding.severity != "error", default=None)
    first_sight = worst.step if worst else selection.numbers[-1]
    position = selection.position(first_sight if step is None else step)
    steps, authors = len(inspection.steps), len(inspection.actors)
    kinds = Counter(finding.kind for finding in inspection.findings)
    marks = [selection.position(finding.step) for finding in selection.findings]
    notes = inspection.notes[len(inspection.doubts[: findings.MOST_DOUBTS]) :]
    by_key = inspection.steps_by_key
    busiest = nlargest(_KEYS_SUGGESTED, by_key, key=lambda key: len(by_key[key]))
    return {
        "facts": f"{inspection.framework}, {counted(steps, 'step')}, {counted(authors, 'author')}",
        "verdict": markup(verdict(*findings.verdict_words(inspection))),
        "doubts": markup(findings.doubts(inspection)),
        "notes": [sentence(note) for note in notes[:_MOST_NOTES] if note != CHECK_THE_CODE],
        "keys": [pointer((key,))[:_LONGEST_KEY] for key in busiest],
        "kinds": {kind: f"{humanise(kind)} ({count:,})" for kind, count in kinds.items()},
        "showing": _showing(selection),
        "marks": marks,
        "findings": findings.page(selection, marks.index(position) if position in marks else 0),
        "position": position,
        "scene": scene(selection, position),
    }


def _showing(selection: Selection) -> str:
    if selection.keys is None:
        return ""
    steps = counted(len(selection.inspection.steps), "step")
    return f"{counted(len(selection.keys), 'key')}, in {len(selection.numbers) - 1:,} of {steps}"

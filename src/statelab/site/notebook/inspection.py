"""A trace's verdict, the steps around its first finding, and a table of its findings."""

from collections.abc import Iterator

from statelab.core.words import shorten
from statelab.draw.markup import Child, tag
from statelab.draw.still import svg_file
from statelab.draw.swimlane import Swimlane
from statelab.site.notebook.parts import headline, note, still, table
from statelab.traces import Inspection
from statelab.traces.view.diagram import diagram
from statelab.traces.view.findings import MOST_DOUBTS, PAGE, label, verdict_words
from statelab.traces.view.selection import Selection
from statelab.traces.view.text import markup, sentence, without_direction_controls

_STEPS_DRAWN = 8


def report(inspection: Inspection) -> str:
    # Errors come first, so that many warnings cannot hide an error.
    findings = sorted(inspection.findings, key=lambda finding: finding.severity != "error")
    rows = [
        (f.step, label(f), tag("code", shorten(f.path, 60)) if f.path else "", sentence(f.text))
        for f in findings[:PAGE]
    ]
    listed = table(("Step", "Finding", "Where", "What happened"), rows) if rows else None
    centre = findings[0].step if findings else len(inspection.steps)
    picture = _picture(inspection, centre) if inspection.steps else ""
    verdict = headline(*verdict_words(inspection))
    return markup(verdict) + picture + markup(listed, _notes(inspection))


def _picture(inspection: Inspection, centre: int) -> str:
    selection, total = Selection(inspection), len(inspection.steps)
    last = min(total, max(centre + 1, _STEPS_DRAWN))
    first = max(0, last - _STEPS_DRAWN)
    drawn = diagram(selection, selection.timeline(first, last + 1).steps, centre)
    caption = f"{inspection.framework} trace: steps {first:,} to {last:,} of {total:,}"
    return still(without_direction_controls(svg_file(Swimlane(drawn), last, [caption])), caption)


def _notes(inspection: Inspection) -> Iterator[Child]:
    if rest := len(inspection.findings[PAGE:]):
        yield note(f"And {rest:,} more. ", tag("code", ".findings"), " has all.")
    doubts = inspection.doubts[:MOST_DOUBTS]
    for doubt in doubts:
        yield note(tag("strong", "Cannot tell."), f" {sentence(doubt.why)} {doubt.advice}")
    yield (note(sentence(text)) for text in inspection.notes[len(doubts) :][:PAGE])

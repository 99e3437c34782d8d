"""The panel that says what a step changed, and what was lost there."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from statelab.core.differences import Change, same
from statelab.core.jsontext import Json
from statelab.core.timeline import Step
from statelab.core.values import preview
from statelab.draw.markup import Child, tag
from statelab.draw.panels import panel
from statelab.draw.timing import Span, during
from statelab.traces.changes import pointer
from statelab.traces.findings import Finding
from statelab.traces.view.findings import place
from statelab.traces.view.selection import Selection

_MOST_CHANGES = 12
_MOST_LOSSES = 4
_LONGEST_VALUE = 280


def change(selection: Selection, steps: Sequence[Step]) -> Element:
    def at(step: Step) -> Element:
        entries = _rejection if step.action == "reject" else _entries
        shown = tag("div.changes", entries(step, selection.findings_at(step)))
        return during(Span(step.number, step.number + 1), shown)

    return panel("Change", map(at, steps))


def _entries(step: Step, findings: Sequence[Finding]) -> Iterator[Element]:
    """Losses first, so that a long list of changes cannot hide one."""
    losses = [finding for finding in findings if finding.lost is not None][:_MOST_LOSSES]
    changes = list(step.changes[:_MOST_CHANGES])
    for loss in losses:
        rows = [_row("lost", loss.lost)]
        if cause := next((c for c in changes if pointer(c.path) == loss.path), None):
            changes.remove(cause)
            if cause.op == "replace" and not same(cause.before, loss.lost):
                rows.insert(0, _row("was", cause.before))
            rows.append(_row("now", cause.after))
        yield _entry(loss.path, rows)
    for made in changes:
        yield _entry(pointer(made.path), _rows(made))
    for write in step.writes[:_MOST_CHANGES]:
        yield _entry(pointer(write.path), _row("sent", write.value))
    if more := sum(len(part[_MOST_CHANGES:]) for part in (step.changes, step.writes)):
        yield tag("p.empty", f"And {more:,} more.")
    if not (losses or step.changes or step.writes):
        yield tag("p.empty", "This step changes nothing." if step.number else "No change yet.")


def _rejection(step: Step, findings: Sequence[Finding]) -> Iterator[Element]:
    for write in step.writes[:_MOST_CHANGES]:
        if write.value is not None:
            yield _entry(pointer(write.path), _row("lost", write.value))
    whole = tag("dl", _row("sent", findings[0].lost))
    yield tag("div.entry", tag("p", "The whole delta was dropped."), whole)


def _rows(made: Change) -> list[Element]:
    if made.op == "replace":
        return [_row("was", made.before), _row("now", made.after)]
    return [_row("added", made.after) if made.op == "add" else _row("removed", made.before)]


def _entry(path: str, rows: Child) -> Element:
    return tag("div.entry", tag("p", place(path)), tag("dl", rows))


def _row(label: str, value: Json) -> Element:
    text = tag("del" if label == "lost" else "span", preview(value, _LONGEST_VALUE))
    return tag(f"div.{label}-value", tag("dt", label), tag("dd", tag("code", text)))

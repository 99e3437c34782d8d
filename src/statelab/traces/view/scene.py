"""A window of a trace's steps, as the player takes it, with its panels for change and state."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

from statelab.core.differences import Change, Path, same
from statelab.core.jsontext import Json
from statelab.core.timeline import Step
from statelab.core.values import preview
from statelab.draw import scene as scenes
from statelab.draw.diagram import Diagram, Tone
from statelab.draw.markup import Child, tag
from statelab.draw.panels import panel, verdict
from statelab.draw.scene_data import Scene
from statelab.draw.timeline_view import TimelineView
from statelab.draw.timing import Span, during, exists, stretches
from statelab.traces.inspection import Finding
from statelab.traces.values import pointer
from statelab.traces.view.diagram import diagram
from statelab.traces.view.findings import badge, colour, label, place, where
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
        details = tag(
            "div.panels",
            _change_panel(self._selection, steps),
            _snapshot_panel(steps),
            self.trace(),
        )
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


_MOST_CHANGES = 12
_MOST_LOSSES = 4
_LONGEST_VALUE = 280
_ONE_LINE = 56
_LONGEST_TEXT = 240
_TOP_MEMBERS, _INNER_MEMBERS = 30, 8
_CHANGES_FOLLOWED = 12
#: Past this many lines, only what changed is spelt out.
_ENOUGH_LINES = 80
_DEEPEST = 8

#: Where a line is in the document: the index of each member on the way to it.
Place = tuple[float, ...]


def _change_panel(selection: Selection, steps: Sequence[Step]) -> Element:
    def at(step: Step) -> Element:
        entries = _rejection if step.action == "reject" else _entries
        shown = tag("div.changes", entries(step, selection.findings_at(step)))
        return during(Span(step.number, step.number + 1), shown)

    return panel("Change", map(at, steps))


def _entries(step: Step, findings: Sequence[Finding]) -> Iterator[Element]:
    """Losses come first, so that a long list of changes cannot hide one."""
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


class Line(NamedTuple):
    text: str
    #: The step that changed it, while that is the current one.
    changed: int | None = None


def _snapshot_panel(steps: Sequence[Step]) -> Element:
    """A line is sent once for as long as it stays the same."""
    outlines = [_Outline(step).lines for step in steps]
    numbers = [step.number for step in steps]
    rows = (
        during(
            Span(numbers[span.start], span.end and numbers[span.end]),
            tag("span.line", line.text, data_changed=line.changed),
        )
        for place in sorted({place for lines in outlines for place in lines})
        for span, line in stretches(lines.get(place) for lines in outlines)
        if line
    )
    return panel("Snapshot", tag("pre.json", rows), follow=True)


class _Outline:
    def __init__(self, step: Step) -> None:
        self.lines: dict[Place, Line] = {}
        self._number = step.number
        changes = step.changes[:_CHANGES_FOLLOWED]
        paths = (change.path[:-1] if change.op == "remove" else change.path for change in changes)
        if step.snapshot is None:
            self.lines[()] = Line("The trace shows no state here.")
        else:
            self._add((), "", step.snapshot, "", list(filter(None, paths)))

    def _add(self, place: Place, head: str, value: Json, tail: str, changed: list[Path]) -> None:
        """`changed` has the paths that changed within the value. The empty path is all of it."""
        indent, lit = "  " * len(place), self._number if () in changed else None
        is_container = isinstance(value, list | dict)
        text = preview(value, _ONE_LINE if is_container else _LONGEST_TEXT)
        has_room = len(place) < _DEEPEST and (any(changed) or len(self.lines) < _ENOUGH_LINES)
        if not (is_container and value and has_room and (not place or text.endswith("…"))):
            self.lines[place] = Line(indent + head + text + tail, self._number if changed else None)
            return
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        keys: Sequence[Json] = list(value) if isinstance(value, dict) else range(len(value))
        first = range(len(keys))[: _INNER_MEMBERS if place else _TOP_MEMBERS]
        touched = (keys.index(path[0]) for path in changed if path and path[0] in keys)
        self.lines[place] = Line(indent + head + opening, lit)
        following = 0
        for index in sorted({*first, *touched, len(keys) - 1}):
            if left_out := index - following:
                self.lines[*place, following - 0.5] = Line(f"{indent}  … {left_out:,} more")
            key, following = keys[index], index + 1
            name = f"{preview(key)}: " if isinstance(value, dict) else ""
            within = [path[1:] for path in changed if not path or path[0] == key]
            self._add((*place, index), name, value[key], "," * (following < len(value)), within)
        self.lines[*place, inf] = Line(indent + closing + tail, lit)

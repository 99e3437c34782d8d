"""The state at each step of a window, as JSON. A large one is abridged around what changed."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple
from xml.etree.ElementTree import Element

from statelab.core.jsontext import Json
from statelab.core.timeline import Step
from statelab.core.values import preview
from statelab.draw.markup import tag
from statelab.draw.panels import panel
from statelab.draw.timing import Span, during, stretches

#: Where a line is in the document: the index of each member on the way to it.
Place = tuple[float, ...]
#: The changed paths, as a tree. A leaf changed as a whole.
Changed = dict[str | int, "Changed"]

_ONE_LINE = 56
_LONGEST_TEXT = 240
_TOP_MEMBERS, _INNER_MEMBERS = 30, 8
_CHANGES_FOLLOWED = 12
#: Past this many lines, only what changed is spelt out.
_ENOUGH_LINES = 80
_DEEPEST = 8


class Line(NamedTuple):
    text: str
    #: The step that changed it, while that is the current one.
    changed: int | None = None


def snapshot(steps: Sequence[Step]) -> Element:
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
        changed: Changed = {}
        for change in step.changes[:_CHANGES_FOLLOWED]:
            branch = changed
            for part in change.path[:-1] if change.op == "remove" else change.path:
                branch = branch.setdefault(part, {})
        if step.snapshot is None:
            self.lines[()] = Line("The dump shows no state here.")
        else:
            self._add((), "", step.snapshot, "", changed or None, lit=False)

    def _add(
        self, place: Place, head: str, value: Json, tail: str, changed: Changed | None, *, lit: bool
    ) -> None:
        indent, lit = "  " * len(place), lit or changed == {}
        is_container = isinstance(value, list | dict)
        text = preview(value, _ONE_LINE if is_container else _LONGEST_TEXT)
        has_room = len(place) < _DEEPEST and (bool(changed) or len(self.lines) < _ENOUGH_LINES)
        if not (is_container and value and has_room and (not place or text.endswith("…"))):
            self._put(place, f"{indent}{head}{text}{tail}", lit=lit or changed is not None)
            return
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        self._put(place, f"{indent}{head}{opening}", lit=lit)
        following = 0
        for index, key in _members(value, changed or {}, _INNER_MEMBERS if place else _TOP_MEMBERS):
            self._gap(place, following, index)
            following = index + 1
            name = f"{preview(key)}: " if isinstance(value, dict) else ""
            comma, within = "," * (following < len(value)), (changed or {}).get(key)
            self._add((*place, index), name, value[key], comma, within, lit=lit)
        self._gap(place, following, len(value))
        self._put((*place, inf), f"{indent}{closing}{tail}", lit=lit)

    def _gap(self, place: Place, start: int, stop: int) -> None:
        if stop > start:
            text = f"{'  ' * len(place)}  … {stop - start:,} more"
            self._put((*place, start - 0.5), text, lit=False)

    def _put(self, place: Place, text: str, *, lit: bool) -> None:
        self.lines[place] = Line(text, self._number if lit else None)


def _members(value: Json, changed: Changed, first: int) -> Iterator[tuple[int, str | int]]:
    """The index and key of the first few members, the last, and those that changed."""
    keys: Sequence[str | int] = list(value) if isinstance(value, dict) else range(len(value))
    present = value if isinstance(value, dict) else keys
    touched = (keys.index(key) for key in changed if key in present)
    for index in sorted({*range(min(first, len(keys))), len(keys) - 1, *touched}):
        yield index, keys[index]

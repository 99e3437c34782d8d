"""The actors' code, with a marker on each actor's next line, tagged by step.

Actors that run the same function share one listing. Beside it, each has a card with its variables.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from statelab.draw.diagram import Tone
from statelab.draw.markup import Child, tag
from statelab.draw.timing import Span, during, over_time, stretches
from statelab.programs.listing import Block, Cursor, Listing
from statelab.programs.mistakes import Line

#: Colours belong to the actors, so the code has only bold steps and grey comments.
_TOKENS = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|\bawait\b|\basync with\b)""")
#: A narrow listing may break a line here, and so need not break it inside a name.
_INNER_CALL = re.compile(r"(?<=\()(?=[\w.]+\()")
_DEEPEST = 5


class _Note(NamedTuple):
    status: str
    words: str
    #: The actor's line, for a reader who cannot see the highlight.
    code: str

    def draw(self) -> Element:
        spoken = tag("span.visually-hidden", f": {self.code.strip()}") if self.code else None
        return tag(f"span.{self.status}", self.words, spoken)


class CodePanel:
    def __init__(
        self, listing: Listing, labels: Mapping[str, str], tone: Callable[[str], Tone]
    ) -> None:
        self._listing, self._tone = listing, tone
        self._labels = {actor: labels.get(actor, actor.capitalize()) for actor in listing.code}
        # Initials that are numbers follow the order of the lanes, as the keys of Take over do.
        in_order = [actor for actor in (*labels, *listing.code) if actor in listing.code]
        self._initials = _initials({actor: self._labels[actor] for actor in in_order})

    def draw(self, link: str | None = None) -> Element:
        """Draw the code. `link` is the address that opens it in the playground."""
        sharing: dict[tuple[Line, ...], list[str]] = {}
        for actor, blocks in self._listing.code.items():
            sharing.setdefault(tuple(line for block in blocks for line in block), []).append(actor)
        edit = tag("a.edit", "Edit this code", href=link) if link else None
        groups = [self._group(a, None if n else edit) for n, a in enumerate(sharing.values())]
        return tag("div.code", groups, role="group", aria_label="Code", data_slot="Code")

    def _group(self, actors: Sequence[str], edit: Child = None) -> Element:
        markers: dict[Line | None, list[Element]] = {}
        for actor in actors:
            for span, (status, line) in stretches(cursor[:2] for cursor in self._cursors(actor)):
                marker = tag(f"mark.tone-{self._tone(actor)}.{status}", self._initials[actor])
                markers.setdefault(line, []).append(_changed(span, marker))
        source = tag(
            "div.source",
            edit,
            (_function(block, markers) for block in self._listing.code[actors[0]]),
            role="group",
            aria_label=f"Code of {', '.join(self._labels[actor] for actor in actors)}",
            tabindex=0,
            data_follow=True,
        )
        kind = ".two-letters" * any(len(self._initials[actor]) > 1 for actor in actors)
        return tag(
            f"div.routine{kind}", tag("div", tag("ul.actor-cards", map(self._card, actors)), source)
        )

    def _card(self, actor: str) -> Element:
        cursors = self._cursors(actor)
        lines = {line: text for block in self._listing.code[actor] for line, text in block.items()}
        notes = [
            _Note(c.status, _note(c), lines.get(c.line, "") if c.line else "") for c in cursors
        ]
        names = dict.fromkeys(name for cursor in cursors for name in cursor.variables)
        values = {name: [cursor.variables.get(name) for cursor in cursors] for name in names}
        variables = (
            _changed(span, _variable(name, value))
            for name, history in values.items()
            for span, value in stretches(history)
            if value is not None
        )
        widest = (_variable(n, max(filter(None, vs), key=len)) for n, vs in values.items())
        label, initial = self._labels[actor], self._initials[actor]
        name = (tag("b", label), " ") if label != initial else None
        return tag(
            f"li.tone-{self._tone(actor)}",
            tag("mark", initial, aria_hidden=None if name is None else "true"),
            _fixed_height(
                (name, over_time(notes, _Note.draw)),
                (name, tag("span", max((note.words for note in notes), key=len))),
            ),
            _fixed_height(variables, widest) if names else None,
            tag("div.choices"),  # Take over puts the actor's button here.
            data_actor=actor,
        )

    def _cursors(self, actor: str) -> list[Cursor]:
        return [cursors[actor] for cursors in self._listing.cursors]


def _function(block: Block, markers: Mapping[Line | None, list[Element]]) -> Element:
    def row(line: Line, text: str) -> Element:
        indent = text[: len(text) - len(text.lstrip())]
        code = tag("code", tag("span", indent) if indent else None, _emphasised(text.lstrip()))
        if depth := min(len(indent) // 4, _DEEPEST):
            code.set("class", f"in{depth}")
        return tag("li", tag("span", markers.get(line)), code, value=line.number)

    return tag("ol", (row(line, text) for line, text in block.items()))


def _emphasised(text: str) -> Iterator[Child]:
    for index, part in enumerate(_TOKENS.split(text)):
        kind = {"#": "i", "a": "b"}.get(part[0]) if index % 2 else None
        if kind:
            yield tag(kind, part)
        else:
            first, *calls = _INNER_CALL.split(part)
            yield [first, *([tag("wbr"), call] for call in calls)]


def _note(cursor: Cursor) -> str:
    if cursor.status == "failed" and cursor.line:
        return f"{cursor.note} (line {cursor.line.number})"
    return cursor.note or (f"runs line {cursor.line.number} next" if cursor.line else "")


def _variable(name: str, value: str) -> Element:
    return tag("code", f"{name} = {value}")


def _changed(span: Span, element: Element) -> Element:
    if span.start:
        element.set("data-changed", str(span.start))
    return during(span, element)


def _fixed_height(changing: Child, longest: Child) -> Element:
    """An element that is as tall at every step as its longest content."""
    return tag("div.fixed-height", tag("p", changing), tag("p.spacer", longest))


def _initials(labels: Mapping[str, str]) -> dict[str, str]:
    """A short name for each actor: Worker A is A, and Hotel is H.

    If two letters would not tell the actors apart, they get numbers.
    """
    for size in (1, 2):
        ends = (re.search(r"(\b\w|\d\d?)\W*$", label) for label in labels.values())
        short = [e[1] if e else name[:size] for e, name in zip(ends, labels.values(), strict=True)]
        if len(set(short)) == len(labels):
            return dict(zip(labels, short, strict=True))
    return {actor: str(number) for number, actor in enumerate(labels, 1)}

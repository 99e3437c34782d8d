"""The plan in a few lines, for a small figure: each field, and what is happening to it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from statelab.core.runner import Run
from statelab.draw.markup import tag
from statelab.draw.timing import over_time

from .plan import FIELDS
from .state import Defer, State

SHOWN = ("/title", "/activities/0/note", "/activities/1/note", "/budget")


class Field(NamedTuple):
    value: str = ""
    #: Of whoever wrote the value.
    tone: str = "plain"
    #: Other words for this field, and what has become of them.
    fate: str = ""
    words: str = ""


def draw(run: Run[State], tone: Callable[[str], str]) -> Element:
    def entry(path: str) -> Element:
        name = tag("dt", FIELDS[path].capitalize())
        return tag("div", name, over_time(_history(run, path, tone), _field))

    return tag("dl.glance", map(entry, SHOWN))


def _history(run: Run[State], path: str, tone: Callable[[str], str]) -> Iterator[Field]:
    field = Field()
    yield field
    for step in run.steps:
        state = run.after(step)
        value = state.plan.get(path)
        text = "" if value is None else str(value)
        if text != field.value:
            field = Field(text, "plain" if step.action == "snapshot" else tone(step.actor))
        for row in state.rows:
            if row.path == path and row.lost is not None:
                field = field._replace(fate="lost", words=str(row.lost))
        waiting = next((one for one in state.pending if one.intent.path == path), None)
        if state.draft and state.draft.intent.path == path:
            yield field._replace(fate="in flight", words=state.draft.intent.text)
        elif waiting:
            fate = "conflict" if waiting.kind is Defer.CONFLICT else "held"
            yield field._replace(fate=fate, words=waiting.intent.text)
        else:
            yield field


def _field(field: Field) -> Element:
    words = tag("del" if field.fate == "lost" else "bdi", field.words)
    aside = tag("small", tag("b", field.fate), " ", words) if field.fate else None
    kind = "loss" if field.fate == "lost" else "violet"
    value = tag(f"bdi.tone-{field.tone}", field.value or "–")
    return tag(f"dd.tone-{kind}", value, aside)

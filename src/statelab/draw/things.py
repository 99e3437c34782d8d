"""A lab's chat, list, document or number, as a person would see it, as markup that is tagged by
step.

Each state of a thing is drawn whole. The style sheet lays them all in one cell, so the thing is
always as tall as its tallest state.
"""

from collections.abc import Callable, Sequence
from xml.etree.ElementTree import Element

from statelab.core.things import Chat, Document, Item, Number, Thing
from statelab.core.timeline import Timeline
from statelab.core.words import counted, humanise, shorten
from statelab.draw.diagram import Tone
from statelab.draw.items import items_over_time
from statelab.draw.markup import Child, tag
from statelab.draw.timing import during, stretches

_MOST_ITEMS = 12
#: Laying out every state of a long run would drop frames. The largest decide the height anyway.
_MOST_STATES_LAID_OUT = 6
_MOST_ROWS_LAID_OUT = 80
_MOST_LOST_NUMBERS = 3
_LONGEST_TEXT = 120
_SPEAKERS = {"user": "User", "agent": "Agent", "call": "Tool call", "result": "Tool result"}
#: Every mark is also said in words.
_NOTES = {"lost": "lost", "wrong": "wrong", "stale": "stale", "removed": "removed"}


class Things:
    def __init__(self, timeline: Timeline, tone: Callable[[str], Tone]) -> None:
        self._timeline, self._tone = timeline, tone
        histories = items_over_time(timeline)
        self._histories = list(zip(timeline.things, histories, strict=True))

    def boxes(self) -> list[Element]:
        def box(thing: Thing, history: Sequence[list[Item]]) -> Element:
            states = [
                during(span, self._state(thing, items, span.start))
                for span, items in stretches(history)
            ]
            if sum(map(len, states)) > _MOST_ROWS_LAID_OUT:
                for state in sorted(states, key=_size)[:-_MOST_STATES_LAID_OUT]:
                    state.set("class", "smaller")
            return self._box(thing, states)

        return [box(*each) for each in self._histories]

    def teaser(self) -> Element:
        """A still picture from early in the run, before anything looks wrong."""
        step = 0
        while step + 1 <= 0.6 * self._timeline.steps[-1].number and self._is_calm(step + 1):
            step += 1
        boxes = (self._box(thing, self._state(thing, at[step])) for thing, at in self._histories)
        return tag("div.things", boxes)

    def _is_calm(self, step: int) -> bool:
        marks = {item.mark for _, history in self._histories for item in history[step]}
        return not marks & {"lost", "wrong", "stale"}

    def _box(self, thing: Thing, states: Child) -> Element:
        title = thing.title or humanise(next(iter(thing.labels)).rpartition("/")[2])
        if thing.seen_by and not thing.title:
            title = f"{self._timeline.actors.get(thing.seen_by, thing.seen_by)}'s copy"
        copy = f"copy.tone-{self._tone(thing.seen_by)}" if thing.seen_by else ""
        return tag(f"div.thing.as-{_kind(thing)}.{copy}", tag("p", title), states)

    def _state(self, thing: Thing, items: Sequence[Item], step: int = 0) -> Element:
        """Draw the state of a thing that begins at `step`. Items written there are highlighted."""
        if not items:
            is_blank = isinstance(thing, Number) or thing.seen_by
            return tag("ul", tag("li.nothing", "–" if is_blank else "empty"))
        if isinstance(thing, Number):
            kept = [item for item in items if item.mark != "lost"] or [Item("–")]
            lost = [item for item in items if item.mark == "lost"]
            items = [_as_number(thing, item) for item in (*kept, *lost[-_MOST_LOST_NUMBERS:])]
        # A marked item matters most, so the earliest unmarked items are left out first.
        ranked = sorted(range(len(items)), key=lambda index: bool(items[index].mark))
        rows = [self._row(thing, items[index], step) for index in sorted(ranked[-_MOST_ITEMS:])]
        if more := len(items) - len(rows):
            rows.insert(0, tag("li.nothing", f"and {counted(more, 'other')}"))
        return tag("ul", rows)

    def _row(self, thing: Thing, item: Item, step: int) -> Element:
        label, classes = item.label, [f"is-{item.mark}"] if item.mark else []
        if isinstance(thing, Chat) and label in _SPEAKERS:
            label, classes = _SPEAKERS[label], [*classes, f"from-{label}"]
        if item.by:
            classes.append(f"tone-{self._tone(item.by)}")
        note = item.note or _NOTES.get(item.mark)
        is_struck = item.mark in ("lost", "removed")
        return tag(
            ".".join(["li", *classes]),
            tag("b", shorten(label, 40)) if label else None,
            tag("s" if is_struck else "bdi", shorten(str(item.text), _LONGEST_TEXT)),
            tag("small", note) if note else None,
            data_changed=step if step and item.step == step else None,
        )


def _size(state: Element) -> tuple[int, int]:
    return len(state), sum(map(len, state.itertext()))


def _kind(thing: Thing) -> str:
    if isinstance(thing, Number):
        return "number.as-wallet" if thing.currency and not thing.seen_by else "number"
    return "chat" if isinstance(thing, Chat) else "page" if isinstance(thing, Document) else "list"


def _as_number(thing: Number, item: Item) -> Item:
    if not isinstance(item.value, int | float):
        return item
    sign = "−" if item.text.startswith("-") else ""
    return item._replace(text=f"{sign}{thing.currency}{item.text.removeprefix('-')}")

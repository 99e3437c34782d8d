"""The items that a thing holds at each step, worked out from the snapshots and touches alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any, get_args

from statelab.core.errors import ModelError, quote, suggest
from statelab.core.jsontext import Json
from statelab.core.things import Chat, Item, Mark, Moment, Number, Thing
from statelab.core.timeline import Step, Timeline
from statelab.core.values import ABSENT, in_words
from statelab.core.words import counted, humanise
from statelab.draw.history import is_within, lost_writes, value_at, victim_of, with_writes

#: The names that frameworks give to the speakers of a chat.
_ROLES = {
    "human": "user",
    "assistant": "agent",
    "ai": "agent",
    "model": "agent",
    "tool": "result",
    "tool_result": "result",
    "tool_call": "call",
}


def items_over_time(timeline: Timeline) -> list[list[list[Item]]]:
    """For each thing, its items at each step."""
    steps = with_writes(timeline.steps)
    moments = list(_moments(steps))

    def follow(thing: Thing) -> Iterator[list[Item]]:
        history = _copies(thing, steps) if thing.seen_by else _shared(thing, moments)
        for items, moment in zip(history, moments, strict=True):
            # In a run that ends well, a repeat or a number below zero is not a fault.
            if timeline.result.faults and not thing.seen_by:
                items = list(_mark_suspects(thing, items))
            if isinstance(thing, Chat):
                items = list(_mark_open_calls(items, is_last=moment.is_last))
            yield _checked(thing, thing.adjust(list(items), moment)) if thing.adjust else items

    return [list(follow(thing)) for thing in timeline.things]


def _checked(thing: Thing, adjusted: object) -> list[Item]:
    items: list[Any] = list(adjusted) if isinstance(adjusted, Iterable) else [adjusted]
    for item in items:
        if not isinstance(item, Item):
            raise ModelError(f"adjust, for {quote(thing.key)}, gave {quote(item)}. Give Items.")
        if item.mark not in get_args(Mark):
            hint = suggest(item.mark, get_args(Mark)[1:])
            raise ModelError(f"An Item has no mark {quote(item.mark)}. {hint}")
    return items


def _moments(steps: Sequence[Step]) -> Iterator[Moment]:
    erased = {key for step in steps for key in step.touches.erased}
    losses = [(n, span) for key in erased for n, spans in lost_writes(key, steps) for span in spans]
    for now, step in enumerate(steps):
        lost = frozenset(n for n, (start, end) in losses if start <= now < (end or len(steps)))
        yield Moment(step.snapshot, steps[: now + 1], lost, step is steps[-1])


def _shared(thing: Thing, moments: Sequence[Moment]) -> Iterator[list[Item]]:
    """The items of a shared thing at each step.

    An item remembers the step that wrote it. If that write is erased, the item stays, marked as
    lost.
    """
    shown: list[Item] = []
    # Most steps leave a thing's values alone, and putting a long list into words is slow.
    worded: dict[str, list[Item]] = {}
    for moment in moments:
        step = moment.steps[-1]
        values = repr([value_at(step.snapshot, key) for key in thing.labels])
        if values not in worded:
            worded[values] = list(_items(thing, step.snapshot))
        unmatched = {n: one for n, one in enumerate(shown) if not _is_rewritten(thing, one, step)}
        items, places = [], {}
        for item in worded[values]:
            old = next((n for n, one in unmatched.items() if _is_same(one, item)), None)
            if old is None:
                items.append(item._replace(by=item.by or step.actor, step=step.number))
            else:
                items.append(item._replace(by=unmatched[old].by, step=unmatched.pop(old).step))
                places[old] = items[-1]
        after = 0
        for old, item in enumerate(shown):
            if old in places:
                after = next(n for n, one in enumerate(items, 1) if one is places[old])
            elif item.step in moment.lost and _is_erased(item.key, moment.steps):
                # A field's lost text goes below the text that replaced it.
                field = [n for n, one in enumerate(items, 1) if one.key == item.key]
                after = field[-1] if field and _is_field(item, step) else after
                items.insert(after, item._replace(mark="lost", note=""))
                after += 1
            elif after < len(items) and items[after].step == step.number:
                after += 1  # This item was replaced, so what was lost after it stays after.
        yield (shown := items)


def _is_rewritten(thing: Thing, item: Item, step: Step) -> bool:
    """Two writes of one value are two items, because either write may be lost alone."""
    if isinstance(thing, Number):
        return _concerns(thing, step.touches.wrote)
    return item.key in step.touches.wrote and _is_field(item, step)


def _is_field(item: Item, step: Step) -> bool:
    return not isinstance(value_at(step.snapshot, item.key), list | tuple)


def _is_erased(key: str, steps: Sequence[Step]) -> bool:
    """A step may write several keys, and lose only one of them."""
    erased = (other for step in steps for other in step.touches.erased)
    return any(is_within(key, other) or is_within(other, key) for other in erased)


def _copies(thing: Thing, steps: Sequence[Step]) -> Iterator[list[Item]]:
    """What an actor last read. The copy is stale if the value changes before the actor writes."""
    copy: list[Item] = []
    shown, is_held = copy, False
    for step in steps:
        touches, is_own = step.touches, step.actor == thing.seen_by
        writes = is_own and _concerns(thing, [*touches.wrote, *touches.refused])
        if victim_of(step.actor) == thing.seen_by:
            shown, is_held = [], False
        elif is_own and _concerns(thing, touches.read) and not (writes and is_held):
            seen = _items(thing, steps[step.number - 1].snapshot)
            shown = copy = [item._replace(step=step.number) for item in seen]
            is_held = not writes
        elif writes:
            is_held = False
        elif is_held:
            shown = list(_mark_stale(copy, list(_items(thing, step.snapshot))))
        yield shown


def _mark_stale(copy: Sequence[Item], now: Sequence[Item]) -> Iterator[Item]:
    changed = [item for item in copy if not any(_is_same(item, other) for other in now)]
    yield from (item._replace(mark="stale") if item in changed else item for item in copy)
    if not changed and len(now) > len(copy):
        yield Item(f"lacks {counted(len(now) - len(copy), 'newer item')}", mark="stale")


def _mark_suspects(thing: Thing, items: Sequence[Item]) -> Iterator[Item]:
    for index, item in enumerate(items):
        if item.mark:
            yield item
        elif isinstance(thing, Number) and isinstance(item.value, int | float) and item.value < 0:
            yield item._replace(mark="wrong", note="below zero")
        elif any(_is_same(item, other) and other.mark != "lost" for other in items[:index]):
            yield item._replace(mark="wrong", note="duplicate")
        else:
            yield item


def _mark_open_calls(items: Sequence[Item], *, is_last: bool) -> Iterator[Item]:
    """Mark the tool calls that get no result before the next message.

    A call and its result are paired by id, or else by order.
    """
    used: set[int] = set()
    for index, item in enumerate(items):
        if item.label == "call" and not item.mark:
            later = range(index + 1, len(items))
            turn = list(takewhile(lambda n: items[n].label not in ("user", "agent"), later))
            results = [n for n in turn if n not in used and _answers(items[n], item)]
            used.update(results[:1])
            if not results and (is_last or len(turn) < len(later)):
                item = item._replace(mark="wrong", note="no result")
            elif not results:
                item = item._replace(mark="pending", note="running")
        yield item


def _answers(result: Item, call: Item) -> bool:
    named, wanted = value_at(result.value, "tool_call_id"), value_at(call.value, "id")
    is_result = result.label == "result" and result.mark != "lost"
    return is_result and (named is ABSENT or wanted is ABSENT or named == wanted)


def _items(thing: Thing, snapshot: Json) -> Iterator[Item]:
    """What the thing's keys hold, in the lab's own words."""
    for key, label in thing.labels.items():
        value = value_at(snapshot, key)
        if value is ABSENT or value is None:
            continue
        if isinstance(thing, Number) or not isinstance(value, dict | list | tuple):
            found = [Item(_plainly(value), label, key=key, value=value)]
        elif isinstance(value, dict):
            found = [Item(_plainly(v), k, key=f"{key}/{k}", value=v) for k, v in value.items()]
        elif isinstance(thing, Chat):
            found = [item._replace(key=key) for entry in value for item in _messages(entry)]
        else:
            found = [Item(_plainly(entry), label, key=key, value=entry) for entry in value]
        yield from (_in_the_story(thing, item) for item in found)


def _in_the_story(thing: Thing, item: Item) -> Item:
    words, value = thing.words, item.value
    if isinstance(words, Mapping):
        said = None if isinstance(value, dict | list) else words.get(value)
    else:
        said = words(value) if words else None
    if isinstance(said, Item):
        return said._replace(label=said.label or item.label, key=item.key, value=value)
    return item if said is None else item._replace(text=said)


def _messages(entry: Json) -> Iterator[Item]:
    """A message is a pair of a role and a text, or a dict as chat APIs write it."""
    match entry:
        case [str(role), text]:
            yield Item(_plainly(text), _ROLES.get(role, role), value=entry)
        case {"role": str(role)} | {"type": str(role)}:
            calls = entry.get("tool_calls") or ()
            if entry.get("content") or not calls:
                text = _plainly(entry.get("content") or "")
                yield Item(text, _ROLES.get(role, role), value=entry)
            yield from (Item(_call(call), "call", value=call) for call in calls)
        case _:
            yield Item(_plainly(entry), value=entry)


def _call(call: Json) -> str:
    match call:
        case {"function": function}:
            return _call(function)
        case {"name": name}:
            return f"{name}({_plainly(call.get('arguments') or call.get('args') or '')})"
    return _plainly(call)


def _plainly(value: Json) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{humanise(k).lower()}: {_plainly(v)}" for k, v in value.items())
    return value if isinstance(value, str) else in_words(value)


def _is_same(one: Item, other: Item) -> bool:
    return (one.key, one.value) == (other.key, other.value)


def _concerns(thing: Thing, keys: Iterable[str]) -> bool:
    return any(is_within(a, b) or is_within(b, a) for a in keys for b in thing.labels)

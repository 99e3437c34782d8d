"""What the state's lane shows of a step: one value, and beside it what was lost."""

from collections.abc import Sequence

from jsonpointer import resolve_pointer

from statelab.core.differences import Change
from statelab.core.jsontext import Json
from statelab.core.timeline import Step
from statelab.core.values import preview
from statelab.core.words import counted, shorten
from statelab.draw.diagram import Card, Chip, Tone
from statelab.draw.timing import Span
from statelab.traces.inspection import Finding
from statelab.traces.values import pointer
from statelab.traces.view.text import fitted

STATE = "state"
_CAPTION_WIDTH = 150
_LONGEST_VALUE = 16
#: A list gets a chip for each item if it has so few, and all are so short.
_MOST_ITEMS, _LONGEST_ITEM = 8, 5


def state_card(step: Step, findings: Sequence[Finding], tone: Tone) -> Card | None:
    places = [*map(_place, step.changes)] or [pointer(write.path) for write in step.writes]
    loss = next((f for f in findings if f.kind != "patch_failed" and f.lost is not None), None)
    if loss:
        path, chips = loss.path, _kept_and_lost(step, loss, tone)
    elif step.changes:
        path = next((f.path for f in findings if f.is_about_a_write), places[0])
        gone = step.changes[0].op == "remove" and pointer(step.changes[0].path) == path
        value = resolve_pointer(step.snapshot, path, None)
        chips = [Chip("removed", tone, dashed=True)] if gone else _chips(value, tone)
    elif step.writes:
        path, chips = places[0], _sent(step, tone)
    elif not step.number and step.snapshot:
        path, chips = "at the start", [Chip(_words(step.snapshot), "plain")]
    else:
        return None
    more = sum(not f"{place}/".startswith(f"{path}/") for place in set(places))
    caption = fitted(path or "whole state", _CAPTION_WIDTH) + (f" +{more:,}" if more else "")
    dashed = bool(step.number) and not step.changes
    return Card(STATE, step.number, caption=caption, chips=chips, tone="plain", dashed=dashed)


def _kept_and_lost(step: Step, loss: Finding, tone: Tone) -> list[Chip]:
    # A subgraph's step changes nothing here, since the state on show is not its own.
    kept = resolve_pointer(step.snapshot, loss.path, None) if step.changes else None
    lost = [chip._replace(lost=[Span(step.number)]) for chip in _chips(loss.lost, "plain", kept)]
    return [*_chips(kept, tone, loss.lost), *lost] if step.changes else lost


def _sent(step: Step, tone: Tone) -> list[Chip]:
    value, struck = step.writes[0].value, [Span(step.number)] if step.action == "reject" else []
    # An operation such as "remove" has no value.
    chips = _chips("delta" if struck and value is None else value, tone)
    return [chip._replace(lost=struck, dashed=True) for chip in chips]


def _place(change: Change) -> str:
    """Where a change shows: an item comes or goes in its list."""
    is_item = change.op != "replace" and change.path and isinstance(change.path[-1], int)
    return pointer(change.path[:-1] if is_item else change.path)


def _chips(value: Json, tone: Tone, beside: Json = None) -> list[Chip]:
    """Chips on a card are all as wide as the widest, so items go only beside other items."""
    itemised = _items(value) if beside is None or _items(beside) else ()
    return [Chip(text, tone) for text in itemised or [_words(value)]]


def _items(value: Json) -> Sequence[str]:
    if not isinstance(value, list) or len(value) > _MOST_ITEMS:
        return ()
    texts = [_words(item) for item in value]
    return texts if all(len(text) <= _LONGEST_ITEM for text in texts) else ()


def _words(value: Json) -> str:
    if isinstance(value, str) and value.strip():
        return shorten(value, _LONGEST_VALUE)
    text = preview(value, _LONGEST_VALUE)
    if isinstance(value, list | dict) and text.endswith("…"):
        return counted(len(value), "item" if isinstance(value, list) else "key")
    return text

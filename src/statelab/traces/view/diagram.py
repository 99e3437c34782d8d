"""A lane for each author, above one for the state."""

from collections.abc import Sequence

from jsonpointer import resolve_pointer

from statelab.core.differences import Change
from statelab.core.jsontext import Json
from statelab.core.timeline import Step
from statelab.core.values import preview
from statelab.core.words import counted, shorten
from statelab.draw.diagram import Arrow, Card, Chip, Diagram, Key, Lane, Tone
from statelab.draw.timing import Span
from statelab.traces.inspection import Finding
from statelab.traces.values import pointer
from statelab.traces.view.selection import Selection
from statelab.traces.view.text import fitted

#: With more authors than fit, only a few keep a lane, and the rest share one.
_MOST_LANES, _FEW_LANES = 10, 5
_OTHERS = "others"
_DEEDS = {"overwritten": "overwrite", "duplicated": "repeat", "dropped": "drop"}
_NAME_WIDTH = 125


def diagram(selection: Selection, steps: Sequence[Step], centre: int) -> Diagram:
    present = _by_relevance(selection, steps, centre)
    everyone = selection.inspection.actors
    # While they all fit, they keep their lanes from one window to the next.
    authors = everyone if len(everyone) <= _MOST_LANES and selection.keys is None else present
    named = set(authors if len(authors) <= _MOST_LANES else authors[:_FEW_LANES])
    lanes = {
        actor: Lane(f"@{actor}", fitted(actor, _NAME_WIDTH), selection.tone(actor))
        for actor in everyone
        if actor in named
    }
    others = len(authors) - len(named)
    shared = [Lane(_OTHERS, counted(others, "other"), note="named on each card")] if others else []
    drawn = Diagram(
        [step.number for step in steps],
        [*lanes.values(), *shared, Lane(_STATE, "State")],
        legend=[
            Key("card", "the value after a write"),
            Key("dashed", "a write with no effect to show"),
            Key("lost", "lost at this step", "lost"),
        ],
        spread=760,
    )
    for step in steps:
        _draw(drawn, selection, step, lanes.get(step.actor))
    return drawn


def _by_relevance(selection: Selection, steps: Sequence[Step], centre: int) -> list[str]:
    """The authors in a window: first those of a finding at its centre, then by distance."""
    moves = sorted((step for step in steps if step.number), key=lambda s: abs(s.number - centre))
    nearest = dict.fromkeys(step.actor for step in moves)
    blamed = (a for step in moves[:1] for f in selection.findings_at(step) for a in f.actors)
    return [actor for actor in dict.fromkeys([*blamed, *nearest]) if actor in nearest]


def _draw(drawn: Diagram, selection: Selection, step: Step, lane: Lane | None) -> None:
    findings, tone = selection.findings_at(step), selection.tone(step.actor)
    if written := _state_card(step, findings, tone):
        drawn.cards.append(written)
    if not step.number:
        return
    place = lane.id if lane else _OTHERS
    deed = _DEEDS.get(findings[0].kind, step.action) if findings else step.action
    name = "" if lane else fitted(step.actor, _NAME_WIDTH)
    drawn.cards.append(Card(place, step.number, deed, name, tone=tone))
    if written:
        drawn.arrows.append(Arrow(step.number, place, _STATE, tone))


_STATE = "state"
_CAPTION_WIDTH = 150
_LONGEST_VALUE = 16
#: A list gets a chip for each item if it has so few, and all are so short.
_MOST_ITEMS, _LONGEST_ITEM = 8, 5


def _state_card(step: Step, findings: Sequence[Finding], tone: Tone) -> Card | None:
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
    return Card(_STATE, step.number, caption=caption, chips=chips, tone="plain", dashed=dashed)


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
    """The place to show for a change. For an item that is added or removed, that is its list."""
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

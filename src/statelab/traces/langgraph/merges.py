"""What became of the writes of one superstep, judged by effect: a trace names no reducers."""

from collections import defaultdict
from math import isclose
from typing import Any

from statelab.core.differences import Path, same, starts_with
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT, preview
from statelab.traces.evidence import Relation, Sight
from statelab.traces.ledger import OWN_KEYS, Ledger, Offer
from statelab.traces.marks import Mark, Writer
from statelab.traces.values import as_list, as_object, as_text, identity, is_number, item_id
from statelab.traces.words import name

#: The writers to one place, each with the value that it sent.
Offers = list[Offer]

_MERGED = Relation(Sight.MERGED, "shared_key", " in the same step")
_RESET = _MERGED._replace(sight=Sight.BLIND)


def merge(ledger: Ledger, path: Path, before: Json, after: Json, offers: Offers) -> None:
    """Check the writes to one key of the state, or to one member of it."""
    if resetter := next((by for by, value in offers if _resets(value, after)), None):
        for offer in offers:
            if offer[0] != resetter:
                ledger.collide(path, ABSENT, offer, (resetter, after), _RESET)
        ledger.write(path, before, after, resetter, meant=True)
    elif len(offers) == 1:
        writer, value = offers[0]
        # If a reducer made the new value, the write asked for any removal, as RemoveMessage does.
        asks = not isinstance(after, dict) or None in as_object(value).values()
        ledger.write(path, before, after, writer, meant=asks and not same(value, after))
    elif _is_joined(as_list(before), after, offers):
        for writer, value in offers:
            ledger.check_repeat(path, as_list(before), value, writer)
        ledger.accept(path, before, after, offers[0][0])
        _credit(ledger, path, before, after, offers)
    elif winner := _sender_of(after, offers):
        for offer in offers:
            if offer is not winner:
                ledger.collide(path, before, offer, winner, _MERGED)
        ledger.write(path, before, after, winner[0], meant=True)
    elif isinstance(after, dict) and not any(as_list(value) for _, value in offers):
        if not isinstance(before, dict):
            ledger.accept(path, before, before := {}, offers[0][0])
        for key, parts in _by_member(offers).items():
            if key not in after and len(parts) == 1 and parts[0][1] is not None:
                _left_out(ledger, path, parts[0][0], {key: parts[0][1]})
            merge(ledger, (*path, key), before.get(key, ABSENT), after.get(key, ABSENT), parts)
    else:
        for offer in offers:
            if not _holds(before, after, offer[1], offers):
                _left_out(ledger, path, *offer)
        _merged_by_item(ledger, path, before, after, offers)
        ledger.write(path, before, after, offers[0][0], meant=True)
        _credit(ledger, path, before, after, offers)


def _resets(value: Json, after: Json) -> bool:
    """Whether a write is an Overwrite, or a removal of all messages that landed last."""
    if isinstance(value, dict):
        return "__overwrite__" in (value.get("type"), *value)
    ids = list(map(item_id, reversed(as_list(value))))
    return "__remove_all__" in ids and ids.index("__remove_all__") == len(as_list(after))


def _sender_of(kept: Json, offers: Offers) -> Offer | None:
    if any(item.get("type") == "remove" for _, sent in offers for item in _by_id(sent).values()):
        return None
    kept = None if kept is ABSENT else kept  # None deletes a member, under some reducers.
    # Unlike `same`, == tells a small object from a large one without reading the large one.
    return next((one for one in reversed(offers) if one[1] == kept and same(one[1], kept)), None)


def _is_joined(held: list[Json], after: Json, offers: Offers) -> bool:
    lists = all(isinstance(value, list) for value in [after, *(value for _, value in offers)])
    size = len(held) + sum(len(as_list(value)) for _, value in offers)
    return lists and len(after) == size and starts_with(after, held)


def _holds(before: Json, after: Json, sent: Json, offers: Offers) -> bool:
    """Whether a merged text has the text that was sent, or a merged number is the sum of all."""
    if is_number(after):
        return isclose(after, sum(filter(is_number, [before, *(value for _, value in offers)])))
    return not isinstance(after, str) or as_text(sent) in after


def _credit(ledger: Ledger, path: Path, before: Json, after: Json, offers: Offers) -> None:
    """Mark each new item of a list that several made with its own writer."""
    senders = {identity(item): writer for writer, value in offers for item in as_list(value)}
    marks = ledger.mark(path).first(len(as_list(after)))
    for index in range(len(as_list(before)), len(as_list(after))):
        marks[index] = Mark(senders.get(identity(after[index]), offers[0][0]), ABSENT)


def _by_member(offers: list[tuple[Any, Json]]) -> dict[str, Offers]:
    members: dict[str, Offers] = defaultdict(list)
    for writer, value in offers:
        for key, part in as_object(value).items():
            members[key].append((writer, part))
    return members


def _merged_by_item(ledger: Ledger, path: Path, before: Json, after: Json, offers: Offers) -> None:
    """A reducer such as add_messages keeps one version of each item."""
    before, after = (as_list(value) or list(as_object(value).values()) for value in (before, after))
    held, kept = _by_id(before), _by_id(after)
    index = {identity(item): n for items in (before, after) for n, item in enumerate(items)}
    for key, versions in _by_member([(by, _by_id(value)) for by, value in offers]).items():
        winner = next((one for one in reversed(versions) if _became(one[1], kept.get(key))), None)
        for writer, item in versions:
            if winner and writer != winner[0] and not item.items() <= kept.get(key, {}).items():
                place = (*path, index.get(key, 0))
                ledger.collide(place, held.get(key, ABSENT), (writer, item), winner, _MERGED)
            elif not winner and key not in kept:
                _left_out(ledger, path, writer, item)
    there = set(map(identity, after))
    for writer, value in () if kept else offers:  # A reducer of messages rewrites those with no id.
        if gone := [v for v in as_list(value) if item_id(v) is None and identity(v) not in there]:
            _left_out(ledger, path, writer, gone)


def _left_out(ledger: Ledger, path: Path, writer: Writer, gone: Json) -> None:
    why = (
        f"{writer.name} sent {preview(gone)} to {name(path)} beside other writes, and it was not "
        "kept. Under a reducer that keeps only the best or the latest, such as max, that is right."
    )
    ledger.log.doubt(why, OWN_KEYS, "shared_key", about=path)


def _became(sent: Json, kept: Json) -> bool:
    """A message that is sent as a dict loses its role, and gains other members."""
    removed = bool(sent.get("type") == "remove")
    return all(same(sent[k], kept[k]) for k in sent if k in kept) if kept else removed


def _by_id(value: Json) -> dict[str, Json]:
    items = as_list(value) or [value]
    return {identity(item): item for item in items if item_id(item) is not None}

"""What became of the writes of one superstep. A trace names no reducers, so this goes by effect."""

import re
from collections import defaultdict
from typing import Any

from statelab.core.differences import Path, same, starts_with
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT, preview
from statelab.traces.evidence import Relation, Sight
from statelab.traces.ledger import OWN_KEYS, Ledger, Offer, report_repeat
from statelab.traces.marks import Mark, Writer, sources_of
from statelab.traces.values import as_list, as_object, as_text, identity, is_number, item_id, member
from statelab.traces.words import gist, name

#: Who sent what to one place.
Offers = list[Offer]

_DATE = re.compile(r"\d{4}-\d\d")
_ONE_STEP = Relation(Sight.BLIND, "shared_key", " in the same step")
_PERHAPS_CHOSEN = Relation(Sight.CHOSEN, "shared_key", " in the same step, or a reducer chose it")


def merge(ledger: Ledger, path: Path, before: Json, after: Json, offers: Offers) -> None:
    """Check the writes to one key of the state, or to one member of it."""
    if resetter := next((by for by, value in offers if _resets(value, after)), None):
        for offer in offers:
            if offer[0] != resetter:
                ledger.collide(path, ABSENT, offer, (resetter, after), _ONE_STEP)
        ledger.write(path, before, after, resetter, meant=True)
    elif len(offers) == 1:
        writer, value = offers[0]
        # If a reducer made the new value, what it took out was asked for, as by RemoveMessage.
        asks = not isinstance(after, dict) or None in as_object(value).values()
        if same(value, after) and _replaces_own_item(ledger.mark(path), before, after, writer):
            why = (
                f"{writer.name} replaced its own {gist(before)} at {name(path)} with one new item."
            )
            advice = "If the list should grow, give it a reducer that adds."
            ledger.log.doubt(why, advice, "replaced_list", about=path)
        ledger.write(path, before, after, writer, meant=asks and not same(value, after))
        if " " in as_text(before) and as_text(value).startswith(before) and after == before + value:
            report_repeat(ledger.log, path, [writer.name], before)
    elif _is_joined(as_list(before), after, offers):
        for writer, value in offers:
            ledger.check_repeat(path, as_list(before), value, writer)
        _credit(ledger, path, before, after, offers)
    elif winner := _sender_of(after, offers):
        _one_kept(ledger, path, before, winner, offers)
        ledger.accept(path, before, after, winner[0])
    elif isinstance(after, dict) and not any(as_list(value) for _, value in offers):
        if not isinstance(before, dict):
            ledger.accept(path, before, before := {}, offers[0][0])
        for key, parts in _by_member(offers).items():
            if key not in after and len(parts) == 1 and parts[0][1] is not None:
                _left_out(ledger, path, parts[0][0], {key: parts[0][1]})
            merge(ledger, (*path, key), before.get(key, ABSENT), after.get(key, ABSENT), parts)
    else:
        for offer in (one for one in offers if as_text(after) and as_text(one[1]) not in after):
            _left_out(ledger, path, *offer)
        _merged_by_item(ledger, path, before, after, offers)
        _credit(ledger, path, before, after, offers)


def _resets(value: Json, after: Json) -> bool:
    """Whether it is an Overwrite, or a removal of all messages that landed last."""
    if isinstance(value, dict):
        return "__overwrite__" in (value.get("type"), *value)
    ids = list(map(item_id, reversed(as_list(value))))
    return "__remove_all__" in ids and ids.index("__remove_all__") == len(as_list(after))


def _replaces_own_item(mark: Mark, before: Json, after: Json, writer: Writer) -> bool:
    """A node that sends a list of one item each time round writes as if to a reducer that adds."""
    alone = len(as_list(before)) == len(as_list(after)) == 1
    return alone and mark.part(0).by == writer and sources_of(before, after) == [None]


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


def _credit(ledger: Ledger, path: Path, before: Json, after: Json, offers: Offers) -> None:
    """Enter a value that several made, with each new item under its own writer."""
    ledger.accept(path, before, after, offers[0][0])
    senders = {identity(item): writer for writer, value in offers for item in as_list(value)}
    marks = ledger.mark(path).first(len(as_list(after)))
    for index in range(len(as_list(before)), len(as_list(after))):
        marks[index] = Mark(senders.get(identity(after[index]), offers[0][0]), ABSENT)


def _one_kept(ledger: Ledger, path: Path, before: Json, winner: Offer, offers: Offers) -> None:
    """The result equals one of the writes, so the others are gone from it."""
    (writer, kept), values = winner, [value for _, value in offers]
    if _is_sum(kept, before, values):
        return
    # Writes land in the order of their nodes' names, or of their Sends. A checkpoint lists them
    # in that order, and an updates stream lists them as they finish.
    in_order = writer.place
    rivals = offers[offers.index(winner) + 1 :] if in_order else offers
    early = any(writer.role < by.role or (in_order and writer.role == by.role) for by, _ in rivals)
    alike = all(as_object(value).keys() == as_object(kept).keys() for value in values)
    if early and in_order and alike and (before or winner is not offers[0]):
        return  # A reducer that keeps neither the first value nor the last has compared them.
    if len(path) == 1 and isinstance(kept, int | float) and any(v != kept for v in values):
        numbers = [value for value in (before, *values) if isinstance(value, int | float)]
        if isinstance(kept, bool) and before is (not kept):
            return  # The reducers `any` and `all` are meant to turn a flag.
        if kept in (min(numbers), max(numbers)):
            _left_out(ledger, path, *next(offer for offer in offers if offer[1] != kept))
            return
    # A key that takes two writes has a reducer. Only one that merges by member shows that it
    # is meant to keep both, and even that one may rank numbers, dates or scored objects.
    ranked = _DATE.match(as_text(kept)) or any(map(is_number, [kept, *as_object(kept).values()]))
    relation = _PERHAPS_CHOSEN if len(path) == 1 or early or ranked else _ONE_STEP
    for offer in offers:
        if offer is not winner:
            ledger.collide(path, before, offer, winner, relation)


def _is_sum(kept: Json, before: Json, values: list[Json]) -> bool:
    if as_object(kept) and all(as_object(value).keys() == kept.keys() for value in values):
        return all(_is_sum(kept[k], member(before, k), [v[k] for v in values]) for k in kept)
    return all(map(is_number, values)) and kept == sum(filter(is_number, [before, *values]))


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
                ledger.collide(place, held.get(key, ABSENT), (writer, item), winner, _ONE_STEP)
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

"""What became of the writes of one superstep. A dump names no reducers, so this goes by effect."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from statelab.core.differences import Path, same, starts_with
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT, preview
from statelab.traces.evidence import Relation, Sight
from statelab.traces.findings import name
from statelab.traces.ledger import OWN_KEYS, Ledger
from statelab.traces.marks import Mark, Writer
from statelab.traces.values import as_list, as_object, as_text, identity, is_number, item_id, some

#: Who sent what to one place.
Offers = list[tuple[Writer, Json]]

_ONE_STEP = Relation(Sight.BLIND, "shared_key", " in the same step")
_PERHAPS_CHOSEN = Relation(Sight.CHOSEN, "shared_key", " in the same step, or a reducer chose it")
_DATE = re.compile(r"\d{4}-\d\d")


def merge(ledger: Ledger, path: Path, before: Json, after: Json, offers: Offers) -> None:
    """Check the writes to one key of the state."""
    ranked = len(offers) > 1 and isinstance(after, dict)
    values = [before, *(value for _, value in offers)]
    ranked = ranked and any(_picks(pick, after, values) for pick in (max, min))
    _merge(ledger, path, before, after, offers, _PERHAPS_CHOSEN if ranked else _ONE_STEP)


def _merge(
    ledger: Ledger, path: Path, before: Json, after: Json, offers: Offers, relation: Relation
) -> None:
    if len(offers) == 1:
        writer, value = offers[0]
        # If a reducer made the new list, what it took out was asked for, as by RemoveMessage.
        reduced = not (isinstance(after, dict) or same(value, after))
        ledger.write(path, before, after, writer, meant=reduced)
    elif _is_joined(before, after, offers):
        for writer, value in offers:
            ledger.check_repeat(path, as_list(before), value, writer)
        _credit(ledger, path, before, after, offers)
    elif winner := _sender_of(after, offers):
        _one_kept(ledger, path, before, winner, offers, relation)
        ledger.accept(path, before, after, winner[0])
    elif isinstance(after, dict):
        if not isinstance(before, dict):
            ledger.accept(path, before, before := {}, offers[0][0])
        for key, parts in _by_member(offers).items():
            old, new = before.get(key, ABSENT), after.get(key, ABSENT)
            _merge(ledger, (*path, key), old, new, parts, relation)
    else:
        _merged_by_id(ledger, path, before, after, offers)
        _left_out(ledger, path, after, offers)
        _credit(ledger, path, before, after, offers)


def _sender_of(kept: Json, offers: Offers) -> tuple[Writer, Json] | None:
    if any(_removes(item) for _, value in offers for item in _by_id(value).values()):
        return None
    kept = None if kept is ABSENT else kept  # None deletes a member, under some reducers.
    # Unlike `same`, == tells a small object from a large one without reading the large one.
    return next((one for one in reversed(offers) if one[1] == kept and same(one[1], kept)), None)


def _is_joined(before: Json, after: Json, offers: Offers) -> bool:
    if not all(isinstance(value, list) for value in [after, *(value for _, value in offers)]):
        return False
    held = as_list(before)
    size = len(held) + sum(len(value) for _, value in offers)
    return len(after) == size and starts_with(after, held)


def _credit(ledger: Ledger, path: Path, before: Json, after: Json, offers: Offers) -> None:
    """Enter a value that several made, with each new item under its own writer."""
    ledger.accept(path, before, after, offers[0][0])
    senders = {identity(item): writer for writer, value in offers for item in as_list(value)}
    marks = ledger.mark(path).first(len(as_list(after)))
    for index in range(len(as_list(before)), len(as_list(after))):
        marks[index] = Mark(senders.get(identity(after[index]), offers[0][0]), ABSENT)


def _one_kept(
    ledger: Ledger,
    path: Path,
    before: Json,
    winner: tuple[Writer, Json],
    offers: Offers,
    relation: Relation,
) -> None:
    kept, values = winner[1], [value for _, value in offers]
    if all(map(is_number, values)) and kept == sum(filter(is_number, [before, *values])):
        return
    chosen = len(path) == 1 and _is_extreme(kept, before, values)
    if chosen and not isinstance(kept, str) and len(set(values)) > 1:
        # A flag that turned is what any and all are meant to give.
        if not isinstance(kept, bool) or kept is before:
            ledger.log.doubt(
                f"{some([writer.name for writer, _ in offers])} wrote {name(path)} in one step, "
                f"and only {preview(kept)} was kept. Under a max or min reducer, that is right.",
                OWN_KEYS,
                "shared_key",
                about=path,
            )
        return
    # Writes land in the order of their nodes' names, or of their Sends. Only a reducer that
    # compares them keeps any but the last.
    if chosen or (winner is not offers[-1] and any(winner[0].role < by.role for by, _ in offers)):
        relation = _PERHAPS_CHOSEN
    counts = _new_numbers(before, kept, path)
    for offer in offers:
        if not same(offer[1], kept):
            ledger.collide(path, before, offer, winner, relation, partial=True)
        for place, number in _new_numbers(before, offer[1], path).items():
            if offer is not winner and counts.get(place) == number:
                ledger.agree(place, number, offer[0], winner[0], relation)


def _new_numbers(before: Json, value: Json, path: Path) -> dict[Path, Json]:
    if not isinstance(value, dict):
        return {path: value} if is_number(value) and value != before else {}
    parts = (_new_numbers(as_object(before).get(k), v, (*path, k)) for k, v in value.items())
    return {place: number for part in parts for place, number in part.items()}


def _picks(pick: Callable[[list[Json]], Json], kept: Json, values: list[Json]) -> bool:
    """Whether `kept` is what `pick` makes of the numbers and dates in each member of `values`."""
    values = [value for value in values if value is not ABSENT]
    if all(isinstance(value, dict) for value in [kept, *values]):
        members = _by_member([(None, value) for value in values])
        return all(
            _picks(pick, kept.get(key), [part for _, part in parts])
            for key, parts in members.items()
        )
    if all(map(is_number, values)) or all(_DATE.match(as_text(value)) for value in values):
        return bool(kept == pick(values))
    return all(value == kept for value in values)


def _is_extreme(kept: Json, before: Json, values: list[Json]) -> bool:
    """Whether a max or a min reducer would have kept it."""
    kind = str if isinstance(kept, str) else int | float
    alike: list[Json] = [value for value in values if isinstance(value, kind)]
    # Dates and versions are ranked. A text and the same text with more words are not.
    if isinstance(kept, str) and any(v and v != kept and (v in kept or kept in v) for v in alike):
        return False
    alike += [before] * isinstance(before, kind)
    return isinstance(kept, kind) and kept in (max(alike), min(alike))


def _by_member(offers: list[tuple[Any, Json]]) -> dict[str, Offers]:
    members: dict[str, Offers] = defaultdict(list)
    for writer, value in offers:
        for key, part in as_object(value).items():
            members[key].append((writer, part))
    return members


def _merged_by_id(ledger: Ledger, path: Path, before: Json, after: Json, offers: Offers) -> None:
    """A reducer such as add_messages keeps one version of each item."""
    held, kept = _by_id(before), _by_id(after)
    for key, versions in _by_member([(by, _by_id(value)) for by, value in offers]).items():
        winner = next((one for one in reversed(versions) if _became(one[1], kept.get(key))), None)
        for writer, item in versions:
            if winner and writer != winner[0]:
                base = [held[key]] if key in held else []
                ledger.collide(path, base, (writer, [item]), (winner[0], [winner[1]]), _ONE_STEP)


def _left_out(ledger: Ledger, path: Path, after: Json, offers: Offers) -> None:
    if not isinstance(after, list) or _by_id(after):  # A reducer of messages rewrites them.
        return
    kept = set(map(identity, after))
    for writer, value in offers:
        if gone := [v for v in as_list(value) if item_id(v) is None and identity(v) not in kept]:
            ledger.log.doubt(
                f"{writer.name} sent {preview(gone)} to {name(path)}, and the reducer did not keep "
                "that. Under a reducer that keeps only the best or the latest, that is right.",
                OWN_KEYS,
                "shared_key",
                about=path,
            )


def _became(sent: Json, kept: Json) -> bool:
    """A message that is sent as a dict loses its role, and gains other members."""
    return all(same(sent[k], kept[k]) for k in sent if k in kept) if kept else _removes(sent)


def _removes(item: Json) -> bool:
    return bool(item.get("type") == "remove")


def _by_id(value: Json) -> dict[str, Json]:
    items = as_list(value) or [value]
    return {identity(item): item for item in items if item_id(item) is not None}

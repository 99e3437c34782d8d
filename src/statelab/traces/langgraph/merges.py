"""What became of the writes of one superstep. A dump names no reducers, so this goes by effect."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from statelab.core.differences import Path, same, starts_with
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT, preview
from statelab.traces.evidence import Relation, Sight
from statelab.traces.ledger import OWN_KEYS, Ledger, Offer
from statelab.traces.marks import Mark, Writer
from statelab.traces.repeats import check_repeat, report
from statelab.traces.values import as_list, as_object, as_text, identity, is_number, item_id, leaves
from statelab.traces.words import name

#: Who sent what to one place.
Offers = list[Offer]

_ONE_STEP = Relation(Sight.BLIND, "shared_key", " in the same step")
_PERHAPS_CHOSEN = Relation(Sight.CHOSEN, "shared_key", " in the same step, or a reducer chose it")
_DATE = re.compile(r"\d{4}-\d\d")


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
        ledger.write(path, before, after, writer, meant=asks and not same(value, after))
        if " " in as_text(before) and as_text(value).startswith(before) and after == before + value:
            report(ledger.log, path, [writer.name], before, sure=False)
    elif _is_joined(as_list(before), after, offers):
        for writer, value in offers:
            check_repeat(ledger.log, path, ledger.mark(path), as_list(before), value, writer)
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
    kept, values = winner[1], [value for _, value in offers]
    if all(map(is_number, values)) and kept == sum(filter(is_number, [before, *values])):
        return
    chosen = _is_best(kept, before, values, len(path))
    if chosen and len(path) == 1 and isinstance(kept, int | float):
        # A flag that turned is what any and all are meant to give.
        if not (isinstance(kept, bool) and before is (not kept)):
            _left_out(ledger, path, *next(offer for offer in offers if not same(offer[1], kept)))
        return
    # Writes land in the order of their nodes' names, or of their Sends. Only a reducer that
    # compares them keeps any but the last.
    chosen |= winner is not offers[-1] and any(winner[0].role < by.role for by, _ in offers)
    relation = _PERHAPS_CHOSEN if chosen else _ONE_STEP
    for offer in offers:
        if offer is not winner:
            ledger.collide(path, before, offer, winner, relation)


def _is_best(kept: Json, before: Json, values: list[Json], depth: int) -> bool:
    """Whether a reducer that ranks values, or objects by one of their members, would keep it."""
    if depth == 1 and isinstance(kept, str):
        # Dates, versions and grades are ranked. A text and the same text with more words are not.
        texts = [value for value in values if as_text(value) and value != kept]
        ranked = " " not in "".join([kept, *texts]) or _is_extreme(kept, as_text(before), texts)
        return bool(kept) and ranked and not any(text in kept or kept in text for text in texts)
    held, best, *sent = (dict(_ranks(value, depth)) for value in (before, kept, *values))
    # A stale copy only carries along a member that the other writer changed.
    scores = {at: {s[at] for s in sent if at in s} - {held.get(at) if at else None} for at in best}
    return any(len(s) > 1 and _is_extreme(best[at], held.get(at), s) for at, s in scores.items())


def _ranks(value: Json, depth: int) -> Iterator[tuple[Path, Json]]:
    """The numbers and dates to rank it by. A file's time of change is no such date."""
    is_pair = isinstance(value, list) and len(set(map(type, value))) > 1
    for at, leaf in leaves(value):
        dated = _DATE.match(as_text(leaf)) and (not at or depth + len(at) <= 2)
        scored = is_number(leaf) or (isinstance(leaf, bool) and depth + len(at) == 1)
        in_list = any(isinstance(key, int) for key in at[is_pair:])
        if (dated or scored) and not in_list and at[-1:] != ("id",):
            yield at, leaf


def _is_extreme(kept: Json, before: Json, values: Iterable[Json]) -> bool:
    kind = str if isinstance(kept, str) else int | float
    alike: list[Json] = [value for value in (kept, before, *values) if isinstance(value, kind)]
    return kept in (max(alike), min(alike))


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

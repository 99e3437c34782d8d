"""Comparing and describing the JSON values in a trace."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import cache

from pydantic.alias_generators import to_camel

from statelab.core.differences import same, starts_with
from statelab.core.jsontext import Json, JsonObject
from statelab.core.words import listing, shorten

_BRIEF = 80
_CANONICAL = json.JSONEncoder(sort_keys=True, check_circular=False)
_camel_case = cache(to_camel)


def member(record: Json, *names: str) -> Json:
    """A nested member, under its snake_case name or the camelCase one. None if there is none."""
    for name in names:
        if not isinstance(record, dict):
            return None
        record = record[name] if name in record else record.get(_camel_case(name))
    return record


def as_text(value: Json) -> str:
    return value if isinstance(value, str) else ""


def as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else []


def as_object(value: Json) -> JsonObject:
    return value if isinstance(value, dict) else {}


def fingerprint(value: Json) -> str:
    """Equal for equal JSON values, and for no others."""
    return _CANONICAL.encode(value)


def left_out(earlier: Json, later: Json, base: Json = None) -> Json:
    """The part of `earlier` that `later` does not include, or None if it includes all of it.

    `base` is what `earlier` replaced. A member that it left as it was is not its writer's work.
    """
    if earlier in (None, "", [], {}) or same(earlier, later):
        return None
    if isinstance(earlier, dict) and isinstance(later, dict):
        return _members_left_out(earlier, later, as_object(base)) or None
    if isinstance(earlier, list) and isinstance(later, list):
        return _items_left_out(earlier, later) or None
    if isinstance(earlier, str) and isinstance(later, str):
        return None if _quotes(later, earlier) else earlier
    return None if any(same(earlier, item) for item in as_list(later)) else earlier


def brief(text: str) -> str:
    """Text from a trace, short enough for a sentence."""
    return shorten(text, _BRIEF)


def some(names: Sequence[str]) -> str:
    """The first few names: "a, b, c and 2 more". Empty if there are none."""
    shown = [brief(name) for name in names[:3]]
    if len(names) > 3:
        shown.append(f"{len(names) - 3:,} more")
    return listing(shown) if shown else ""


def _members_left_out(earlier: JsonObject, later: JsonObject, base: JsonObject) -> JsonObject:
    lost = {}
    for key, value in earlier.items():
        if key in later and key in base and same(value, base[key]):
            continue
        if (part := left_out(value, later.get(key), base.get(key))) is not None:
            lost[key] = part
    return lost


def _items_left_out(earlier: list[Json], later: list[Json]) -> list[Json]:
    if starts_with(later, earlier):
        return []
    kept = Counter(map(fingerprint, later))
    lost = []
    for item in earlier:
        key = fingerprint(item)
        kept[key] -= 1
        if kept[key] < 0:
            lost.append(item)
    return lost


def _quotes(text: str, part: str) -> bool:
    """Whether `text` goes on from `part` or contains it, as "invalid" does not contain "valid"."""
    start = text.find(part)
    if start <= 0:
        return start == 0
    return not (text[start - 1].isalnum() and part[0].isalnum()) or f" {part}" in text

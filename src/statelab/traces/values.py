"""Reading and comparing the JSON values in a trace."""

import json
from collections.abc import Iterator
from functools import cache

from pydantic.alias_generators import to_camel

from statelab.core.differences import Path, same
from statelab.core.jsontext import Json, JsonObject
from statelab.core.values import ABSENT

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


def is_number(value: Json) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300  # Sums of larger ones overflow.


def item_id(item: Json) -> str | int | None:
    found = as_object(item).get("id")
    return found if isinstance(found, str | int) else None


def identity(item: Json) -> str:
    """An item with an id, such as a message, stays itself when it is edited."""
    return fingerprint(item) if item_id(item) is None else f"id {item['id']!r}"


def is_edit(old: Json, new: Json, alone: bool) -> bool:
    """Whether an item with no id kept half of what it said, as a ticked-off task does."""
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if not (isinstance(old, dict) and isinstance(new, dict)) or item_id(old) is not None:
        return False
    said = {key: value for key, value in old.items() if value}
    gone = [value for key, value in said.items() if not same(value, new.get(key))]
    # Two messages share their role. A sentence, or any text of a list's only item, is its point.
    keeps_its_point = any(" " in as_text(v) and v == new.get(key) for key, v in said.items())
    loses_a_point = any(as_text(v) and (alone or v.count(" ") > 1) for v in gone)
    return 2 * len(gone) <= len(said) and (keeps_its_point or not loses_a_point)


def leaves(value: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    if isinstance(value, list | dict):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, (*path, key))
    elif value is not ABSENT:
        yield path, value

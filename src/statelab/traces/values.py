"""Reading, comparing and changing the JSON values in a trace."""

import json
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import getitem

from jsonpointer import escape
from pydantic.alias_generators import to_camel

from statelab.core.differences import Change, Path
from statelab.core.jsontext import Json, JsonObject
from statelab.core.timeline import Step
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


def is_blank(value: Json) -> bool:
    return value in (ABSENT, None, "", [], {})


def item_id(item: Json) -> str | int | None:
    found = as_object(item).get("id")
    return found if isinstance(found, str | int) else None


def identity(item: Json) -> str:
    """An item with an id, such as a message, stays itself when it is edited."""
    return fingerprint(item) if item_id(item) is None else f"id {item['id']!r}"


def leaves(value: Json) -> Iterator[Json]:
    if isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from leaves(part)
    else:
        yield value


def pointer(path: Path) -> str:
    """The JSON Pointer (RFC 6901) of a path."""
    return "".join(f"/{escape(str(part))}" for part in path)


class Draft:
    """A state that is being changed. No value that it was given is ever altered."""

    def __init__(self, state: Json) -> None:
        self._holder = [state]
        self._copies: dict[int, Json] = {}  # A container is copied once, however often it changes.

    def get(self, path: Path = ()) -> Json:
        return reduce(getitem, path, self._holder[0])

    def copy(self) -> Json:
        """The state as it is now. Later changes leave it alone."""
        self._copies.clear()
        return self.get()

    def make(self, change: Change) -> None:
        parent: Json = self._holder
        *route, key = (0, *change.path)
        for part in route:
            if id(parent[part]) not in self._copies:
                copy = parent[part] = parent[part].copy()
                self._copies[id(copy)] = copy
            parent = parent[part]
        change.make(parent, key)


def apply(state: Json, steps: Iterable[Step]) -> Json:
    """A new state, which shares with the old one whatever the steps leave alone."""
    draft = Draft(state)
    for step in steps:
        for change in step.changes:
            draft.make(change)
    return draft.get()


def calls_in(message: Json) -> Iterator[tuple[str, str]]:
    """The id and the tool of each call in a message from LangChain, OpenAI or AG-UI."""
    for call in as_list(member(member(message, "kwargs") or message, "tool_calls")):
        tool = as_text(member(call, "name") or member(call, "function", "name"))
        yield as_text(member(call, "id")), tool


def result_of(message: Json) -> str:
    """The id of the call whose result this message is, or an empty text."""
    return as_text(member(member(message, "kwargs") or message, "tool_call_id"))

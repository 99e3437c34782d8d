"""A world keeps each value as JSON text. So it is hashable, and 1, 1.0 and True stay apart."""

import inspect
import json
import reprlib
import sys
from enum import Enum
from types import CoroutineType, FunctionType
from typing import Any

from statelab.core.errors import StatelabError
from statelab.core.words import shorten
from statelab.programs.runtime.sets import OrderedSet

MAX_CHARACTERS = 20_000

_ENCODER = json.JSONEncoder(allow_nan=False, ensure_ascii=False)


def encode(value: object) -> str:
    if type(value) is int and abs(value) < 10**18:  # Only for speed.
        return str(value)
    if isinstance(value, CoroutineType):
        value.close()
        raise StatelabError(not_awaited(value))
    try:
        text = _ENCODER.encode(value)
    except (TypeError, ValueError, RecursionError):
        text = ""
    if len(text) > MAX_CHARACTERS:
        raise StatelabError(
            f"This value has {len(text):,} characters as JSON, and the limit is "
            f"{MAX_CHARACTERS:,}. Let a short value stand for it."
        )
    # JSON would turn a tuple into a list and the key 1 into "1", which could make a check fail.
    if not text or (text[0] in "[{" and json.loads(text) != value):
        raise StatelabError(
            f"{as_python(value)} is not JSON. A world holds only text, finite numbers, True, "
            "False, None, lists, and dicts whose keys are text."
        )
    return sys.intern(text)


def encode_key(key: object) -> str:
    """The key of a `send`. It is never read back, so a tuple may stand for a list."""

    def listed(part: object) -> object:
        return [listed(each) for each in part] if isinstance(part, tuple | list) else part

    return encode(listed(key))


def not_awaited(call: "CoroutineType[object, object, object]") -> str:
    name = call.__qualname__.replace("World.", "world.").rpartition("<locals>.")[2]
    return f"{name}(…) does nothing until it is awaited. Write await before it."


def plain_function(function: Any) -> FunctionType:
    """The `def` behind a method, a partial or a decorator."""
    while inner := getattr(function, "func", None) or getattr(function, "__func__", None):
        function = inner
    found: FunctionType = inspect.unwrap(function)
    return found


def is_data(value: object) -> bool:
    """Whether a value is data, and not a function, a world or another object with a poor repr."""
    return value is None or isinstance(value, int | float | str | list | tuple | set | dict)


def standard_text(value: object) -> str | None:
    """The text of an enum's member, an amount, a date or a UUID. Other values have none."""
    kind = type(value)
    if issubclass(kind, Enum):
        return f"{kind.__name__}.{vars(value)['_name_']}"
    return str(value) if kind.__module__ in ("decimal", "datetime", "uuid", "fractions") else None


class _Brief(reprlib.Repr):
    """A short repr that runs none of the learner's code.

    It shows no address, since addresses differ between runs.
    """

    def repr_instance(self, value: object, level: int) -> str:
        if isinstance(value, OrderedSet):  # From Python 3.13, reprlib does not take it for a set.
            return self.repr_set(value, level)
        if isinstance(value, set):  # Python 3.14 sends the ordered subclass of set here.
            return self.repr_set(set.copy(value), level)
        if isinstance(value, dict):  # Such as a Counter or a defaultdict.
            return self.repr_dict(dict(dict.items(value)), level)
        if isinstance(value, tuple):
            return self.repr_tuple(tuple(tuple.__iter__(value)), level)
        is_plain = value is None or type(value) in (bool, float, bytes)
        return repr(value) if is_plain else standard_text(value) or f"<{type(value).__name__}>"

    def repr_int(self, value: int, level: int) -> str:
        return repr(value) if value.bit_length() < 128 else "<a huge int>"


_BRIEF = _Brief()
_BRIEF.maxstring = 40


def as_python(value: object, limit: int = 70) -> str:
    return shorten(_BRIEF.repr(value), limit)

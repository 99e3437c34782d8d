"""The three ways to show a JSON value: exactly, in short, and in words."""

import json
import sys
from collections.abc import Iterator

from statelab.core.jsontext import Json
from statelab.core.words import shorten

#: Stands for a key or an item that one side does not have. It is not the same as null.
ABSENT: Json = object()

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


def inline_json(value: Json) -> str:
    return _ENCODER.encode(value)


def preview(value: Json, limit: int = 80) -> str:
    """The start of a value's JSON, at a cost that does not depend on its length."""
    text = ""
    for piece in _pieces(value, limit):
        text += piece
        if len(text) > limit:
            break
    return shorten(text, limit)


def in_words(value: Json, limit: int = sys.maxsize) -> str:
    """A value for people: no quotes around text, and no brackets around a list."""
    if isinstance(value, list | tuple):
        return shorten(", ".join(in_words(item, limit) for item in value[:limit]), limit) or "none"
    return shorten(value, limit) if value and isinstance(value, str) else preview(value, limit)


def _pieces(value: Json, limit: int) -> Iterator[str]:
    if isinstance(value, dict):
        yield "{"
        for index, (key, item) in enumerate(value.items()):
            yield f"{', ' * bool(index)}{inline_json(str(key)[:limit])}: "
            yield from _pieces(item, limit)
        yield "}"
    elif isinstance(value, list | tuple):
        yield "["
        for index, item in enumerate(value):
            yield ", " * bool(index)
            yield from _pieces(item, limit)
        yield "]"
    elif value is ABSENT:
        yield "absent"
    else:
        yield inline_json(value[:limit] if isinstance(value, str) else value)

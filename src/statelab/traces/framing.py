"""Splitting a file into records: one JSON value, an array, JSON Lines or server-sent events."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import CutOffError, Json
from statelab.core.jsontext import parse_json as parse_strictly

_STARTS_AS_JSON = re.compile(r"\s*[\[{]")
_PRINTED_BY_PYTHON = re.compile(
    r"\s*(?:[\[({]+'|\(\(|\[?[A-Z]\w+\(\s*\w+=|\w+=(?:None|'.*?') \w+=)"
)
_DATA_LINE = re.compile(r"^[ \t]*data:", re.MULTILINE)
_SIGNAL = re.compile(r"\s*(?:\[DONE\]|[A-Za-z][^\[{]*)\s*")
_LANGGRAPH_EVENT = re.compile(
    r"(values|updates|debug|checkpoints|tasks|messages|custom|metadata|error)($|[|/])"
)
_START_OF_VALUE = re.compile(r"[^\s,\ufeff]")
_ARRAY_OF_RECORDS = re.compile(r"\s*\[(?=\s*[\[{])")
# This decoder only finds where a value ends. The strict parser then reads the value.
_SCANNER = json.JSONDecoder(parse_int=str)
# Python writes NaN and Infinity where a real state holds them.
parse_json = partial(parse_strictly, any_number=True)


class Records(NamedTuple):
    values: list[Json]
    #: The file is one JSON value that is not an array.
    lone: bool = False
    #: The file stops in the middle of a record, which is left out.
    cut_off: bool = False


def split(text: str) -> Records:
    if _PRINTED_BY_PYTHON.match(text):
        raise StatelabError(
            "This is Python's printed form, not JSON. Do not print it: save an ADK session with "
            "session.model_dump_json(), and anything else with "
            'pydantic_core.to_json(value, fallback=str, bytes_mode="base64").'
        )
    if not _STARTS_AS_JSON.match(text) and _DATA_LINE.search(text):
        return _collect(_server_sent(text))
    try:
        value = parse_json(text)
    except CutOffError:
        if opening := _ARRAY_OF_RECORDS.match(text):
            return _collect(_values(text, opening.end()))._replace(cut_off=True)
        raise
    except StatelabError:
        if not _STARTS_AS_JSON.match(text):
            raise
        return _collect(_values(text))
    return Records(value) if isinstance(value, list) else Records([value], lone=True)


def _collect(values: Iterator[Json]) -> Records:
    whole = []
    try:
        for value in values:
            whole.append(value)
    except CutOffError:
        if not whole:
            raise
        return Records(whole, cut_off=True)
    return Records(whole)


def _values(text: str, position: int = 0, lines_before: int = 0) -> Iterator[Json]:
    """JSON values one after another, whether or not each keeps to one line."""
    while start := _START_OF_VALUE.search(text, position):
        position = start.start()
        try:
            end = _SCANNER.raw_decode(text, position)[1]
        except (ValueError, RecursionError):
            line = lines_before + text.count("\n", 0, position) + 1
            if text[position] not in "[{":
                rest = quote(text[position : position + 40].partition("\n")[0], 30)
                raise StatelabError(f"Line {line} is not JSON: {rest}. Remove it.") from None
            # The empty lines make the message name the file's own line.
            yield parse_json("\n" * (line - 1) + text[position:])
            return
        yield parse_json(text[position:end])
        position = end


def _event(name: str, data: list[str], start: int) -> Iterator[Json]:
    """LangGraph's server says on the event: line what the data is. ADK and AG-UI need no name."""
    for value in _values("\n".join(data), lines_before=start):
        yield {"event": name, "data": value} if _LANGGRAPH_EVENT.match(name) else value


def _server_sent(text: str) -> Iterator[Json]:
    lines = text.rstrip().split("\n")
    data: list[str] = []
    start, event = 0, ""
    for number, line in enumerate(map(str.strip, lines)):
        field, colon, value = line.partition(":")
        if field == "event":  # There may be no empty line before it.
            yield from _event(event, data, start)
            data, event = [], value.strip()
        elif field == "data" and colon:
            # A word such as "ping" or "[DONE]" only keeps the connection, or ends it.
            if data or not _SIGNAL.fullmatch(value):
                start = start if data else number
                data.append(value)
        elif field not in ("", "data", "event", "id") and "data:" in line:
            # The standard ignores an unknown field, but here that would lose an event unseen.
            raise StatelabError(
                f"Line {number + 1} has {quote(line.partition('data:')[0], 30)} before its "
                '"data:". Remove that.'
            )
        elif not line and data:
            try:
                yield from _event(event, data, start)
            except CutOffError:
                raise StatelabError(
                    f"The event at line {start + 1} is not whole, though more events follow. "
                    "Capture the stream again."
                ) from None
            data, event = [], ""
    yield from _event(event, data, start)
    if "data:".startswith(lines[-1].strip()):
        raise CutOffError("This stream is cut off before its first event. Capture it again.")

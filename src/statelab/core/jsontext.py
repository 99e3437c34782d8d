"""JSON as statelab writes it, and as people really save it."""

import codecs
import json
import math
import re
from collections import Counter
from itertools import accumulate
from typing import Any, NoReturn

from statelab.core.errors import StatelabError, quote

Json = Any
JsonObject = dict[str, Any]

MAX_BYTES = 20_000_000
MAX_DEPTH = 100

# A fence may share its line with the JSON, as it does when a chat message is copied.
_OPENING_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})[ \t]*(?:\w[^\n\[{]*)?", re.MULTILINE)
# Text copied from a web page or a mail may be indented with no-break spaces.
_WEB_INDENT = re.compile("\n *\xa0[ \xa0]*")
_ESCAPE = re.compile(r"\\.", re.DOTALL)
_NOT_A_BRACKET = re.compile(r"[^\[\]{}]+")
# Part of a word or a number, or a string with no closing quote.
_UNFINISHED = re.compile(r"""[\w.+\-\\]*|"(?:[^"\\]++|\\.?)*+""")


class NotJsonError(StatelabError):
    """The text does not even start as JSON."""


class CutOffError(StatelabError):
    """The text ends in the middle of a value."""


def write_json(value: Json) -> str:
    """Write indented JSON that keeps key order and non-ASCII text, and ends in a newline."""
    text = json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False)
    # Half a surrogate pair has no UTF-8 form, so it alone stays escaped.
    return text.encode(errors="backslashreplace").decode() + "\n"


def read_json(data: str | bytes) -> Json:
    """The value in a file or a paste."""
    return parse_json(read_text(data))


def read_text(data: str | bytes, limit: int = MAX_BYTES) -> str:
    """A file's text with plain newlines, and without a byte order mark or a code fence."""
    if not isinstance(data, str | bytes):
        raise StatelabError(f"Expected a file's text or bytes, not {type(data).__name__}.")
    if size_of(data) > limit:
        raise StatelabError(f"This is larger than the limit of {limit // 1_000_000} MB.")
    text = data if isinstance(data, str) else decode(data, final=False)
    text = _unfence(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    text = _WEB_INDENT.sub("\n", text)
    if not text.strip():
        raise StatelabError("This is empty. Save or copy it again.")
    return text


def decode(data: bytes, *, final: bool = True) -> str:
    """Decode UTF-8, UTF-16 or UTF-32. Unless `final`, the data may end inside a character."""
    try:
        return codecs.getincrementaldecoder(json.detect_encoding(data))().decode(data, final)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise StatelabError(
            f"This is not {error.encoding.upper()} text: line {line} has a byte that is not valid. "
            "Save the file as UTF-8."
        ) from None


def parse_json(text: str, *, any_number: bool = False) -> Json:
    """Strict JSON, except that 4.0 reads as 4. With `any_number`, NaN and Infinity read as text."""
    if _too_deep(text):
        raise StatelabError(f"This JSON is nested deeper than the limit of {MAX_DEPTH} levels.")
    try:
        return (_ANY_NUMBER if any_number else _DECODER).decode(text)
    except json.JSONDecodeError as error:
        raise _refusal(error) from None


def size_of(data: str | bytes) -> int:
    """The size of the data in bytes. It is exact only up to `MAX_BYTES`."""
    if isinstance(data, bytes) or len(data) > MAX_BYTES:
        return len(data)
    return len(data.encode(errors="replace"))


def _unfence(text: str) -> str:
    opening = _OPENING_FENCE.search(text)
    if opening is None:
        return text
    inside, mark = text[opening.end() :], opening[1][0]
    # No line of JSON ends in a backtick or a tilde, whatever its strings hold.
    closing = re.search(rf"{mark * 3}[ \t]*$", inside, re.MULTILINE)
    return (inside[: closing.start()].rstrip(mark) if closing else inside).removeprefix("\n")


def _too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return False
    outside_strings = "".join(_ESCAPE.sub("", text).split('"')[::2])
    brackets = _NOT_A_BRACKET.sub("", outside_strings)
    return any(depth > MAX_DEPTH for depth in accumulate(1 if b in "[{" else -1 for b in brackets))


def _refusal(error: json.JSONDecodeError) -> StatelabError:
    place = f"line {error.lineno}, column {error.colno}"
    before, rest = error.doc[: error.pos].strip(), error.doc[error.pos :].strip()
    if not before:
        return NotJsonError(f"This is not JSON: it starts with {quote(rest, 30)}.")
    if _is_whole(before):
        return StatelabError(
            f"More text follows the JSON at {place}: {quote(rest, 30)}. Keep one JSON value."
        )
    if _UNFINISHED.fullmatch(rest):
        return CutOffError(f"This JSON is cut off at {place}. Save or copy all of it again.")
    cause = error.msg.removesuffix(" at").lower()
    return StatelabError(f"This is not valid JSON: {cause} at {place}.")


def _is_whole(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _object(pairs: list[tuple[str, Json]]) -> JsonObject:
    members = dict(pairs)
    if len(members) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise StatelabError(f"This JSON has a duplicate key, {quote(key)}. Keep one.")
    return members


def _number(text: str) -> int | float:
    number = float(text)
    if not math.isfinite(number):
        _refuse_number(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _integer(text: str) -> int:
    if len(text) > 1000:
        raise StatelabError(f"This JSON has a number of {len(text)} digits. The limit is 1000.")
    return int(text)


def _refuse_number(text: str) -> NoReturn:
    raise StatelabError(f"{quote(text)} is not a number that JSON can hold. Use a number or null.")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object,
    parse_float=_number,
    parse_int=_integer,
    parse_constant=_refuse_number,
)
_ANY_NUMBER = json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_number, parse_int=_integer, parse_constant=str
)

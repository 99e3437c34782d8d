"""JSON Patch (RFC 6902), applied whole or not at all.

The jsonpatch library does not say what an operation displaced or where `-` landed, and its
failures cost as much as the value tested. The tests hold this to the library's results.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

from jsonpointer import JsonPointer, JsonPointerException

from statelab.core.differences import Change, Path, same
from statelab.core.errors import StatelabError
from statelab.core.jsontext import MAX_BYTES, MAX_DEPTH, Json
from statelab.core.timeline import Write
from statelab.core.values import inline_json, preview
from statelab.traces.values import Draft, as_list, as_text, is_number, member
from statelab.traces.words import brief, name

_INDEX = re.compile(r"0|[1-9][0-9]{0,17}")


class PatchError(Exception):
    """Why a delta did not apply."""

    #: The pointer in the operation that failed.
    at = ""
    #: If the operation was a test, the part of its path that exists.
    tested: Path | None = None


class MalformedPatchError(PatchError):
    """The delta would apply to no state at all."""


class Document(Draft):
    #: A few `copy` operations can double the state again and again, so their total is limited.
    _allowance = MAX_BYTES

    def patch(self, delta: Json) -> list[Change]:
        if not isinstance(delta, list):
            raise MalformedPatchError("it is not a list of operations")
        done: list[Change] = []
        for operation in delta:
            try:
                for change in self._changes(operation):
                    _check_depth(change.after, len(change.path))
                    self.make(change)
                    done.append(change)
            except PatchError as error:
                for change in reversed(done):
                    self.make(change.inverse)
                error.at = as_text(member(operation, "path"))
                if member(operation, "op") == "test" and type(error) is PatchError:
                    error.tested = self._reach(_parts(operation, "path"))
                raise
        return done

    def _changes(self, operation: Json) -> Iterator[Change]:
        """The changes of one operation. The caller must make each before it takes the next."""
        op = member(operation, "op")
        if op not in ("add", "remove", "replace", "move", "copy", "test"):
            raise MalformedPatchError(f"{preview(operation)} is not a JSON Patch operation")
        if op in ("add", "replace", "test") and "value" not in operation:
            raise MalformedPatchError(f"its {op} has no value")
        target, value = _parts(operation, "path"), operation.get("value")
        if "__proto__" in target or ("constructor", "prototype") in pairwise(target):
            raise PatchError("the client allows no path to a JavaScript prototype")
        if op in ("move", "copy"):
            origin = _parts(operation, "from")
            source = self._find(origin)
            if op == "move" and origin == target:
                return
            if op == "move" and origin == target[: len(origin)]:
                raise PatchError(f"it moves {name(source)} into itself")
            value = self._duplicate(self.get(source))
            if op == "move":
                yield Change("remove", source, self.get(source))
        if op in ("add", "move", "copy"):
            yield self._addition(target, value)
            return
        path = self._find(target)
        found = self.get(path)
        if op == "test":
            if not same(found, value):
                raise PatchError(
                    f"it expected {preview(value)} at {name(path)} and found {preview(found)}"
                )
        elif op == "remove" and path:
            yield Change("remove", path, found)
        else:  # The client leaves null when the whole state is removed.
            yield Change("replace", path, found, value if op == "replace" else None)

    def _addition(self, parts: Path, value: Json) -> Change:
        if not parts:
            return Change("replace", (), self.get(), value)
        route, key = self._find(parts[:-1]), parts[-1]
        parent = self.get(route)
        if isinstance(parent, dict):
            path = (*route, key)
            return Change("replace" if key in parent else "add", path, parent.get(key), value)
        index = len(as_list(parent)) if key == "-" else _index(key, len(as_list(parent)) + 1)
        if index is None or not isinstance(parent, list):
            raise PatchError(f"nothing can be added at {name(parts)}")
        return Change("add", (*route, index), after=value)

    def _find(self, parts: Path) -> Path:
        """The path of a value that exists, with its list indexes as numbers."""
        if len(path := self._reach(parts)) < len(parts):
            raise PatchError(f"{name(parts[: len(path) + 1])} does not exist")
        return path

    def _reach(self, parts: Path) -> Path:
        path: list[str | int] = []
        value = self.get()
        for part in parts:
            if isinstance(value, dict) and part in value:
                path.append(part)
            elif isinstance(value, list) and (index := _index(part, len(value))) is not None:
                path.append(index)
            else:
                break
            value = value[path[-1]]
        return tuple(path)

    def _duplicate(self, value: Json) -> Json:
        """A deep copy, counted against the limit on what the deltas may copy."""
        text = inline_json(value)
        self._allowance -= len(text)
        if self._allowance < 0:
            limit = f"the limit of {MAX_BYTES // 10**6} MB"
            raise StatelabError(f"These deltas copy more than {limit}. Inspect a shorter capture.")
        return json.loads(text)


def _check_depth(value: Json, depth: int) -> None:
    if isinstance(value, list | dict):
        if depth >= MAX_DEPTH:
            raise StatelabError(
                f"These deltas nest the state past the limit of {MAX_DEPTH} levels."
            )
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)


def guards(delta: list[Json]) -> Callable[[Path], bool]:
    """A test for the places that a delta guards, by their value or by a version that it raises."""
    tests = {_parts(op, "path"): op["value"] for op in delta if op["op"] == "test"}
    written = {_parts(op, "path") for op in delta if op["op"] != "test"}
    versioned = any(is_number(value) and path in written for path, value in tests.items())
    return lambda path: (
        versioned or any(tuple(map(str, path[:length])) in tests for length in range(len(path) + 1))
    )


def intended_writes(delta: Json) -> Iterator[Write]:
    """Where a delta that did not apply meant to write, and what."""
    for operation in as_list(delta):
        if member(operation, "op") != "test":
            with suppress(PatchError):
                yield Write(_parts(operation, "path"), member(operation, "value"))


def _parts(operation: Json, field: str) -> Path:
    text = member(operation, field)
    if not isinstance(text, str):
        raise MalformedPatchError(f'an operation has no "{field}"')
    try:
        return tuple(JsonPointer(text).parts)
    except JsonPointerException:
        raise MalformedPatchError(f'"{brief(text)}" is not a JSON Pointer') from None


def _index(part: str | int, length: int) -> int | None:
    return int(part) if _INDEX.fullmatch(str(part)) and int(part) < length else None

"""What each operation does to the contents of a world."""

import json
from typing import NamedTuple

from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.jsontext import JsonObject
from statelab.programs.mistakes import Line, Mistake, ProgramError
from statelab.programs.runtime.values import encode, encode_key
from statelab.programs.worlds.world import World, WorldRequest


class Operation(NamedTuple):
    """A request that has been checked. Its value is JSON text."""

    kind: str
    key: str = ""
    value: str = ""
    option: int | str | None = None


class Contents(NamedTuple):
    #: JSON text, in the order of the world's keys.
    values: tuple[str, ...]
    revisions: tuple[int, ...]
    #: Each lock that is held, and its holder.
    locks: frozenset[tuple[str, str]] = frozenset()
    #: Each list, with the keys that it has been sent.
    seen: frozenset[tuple[str, object]] = frozenset()

    def holder(self, lock: str) -> str | None:
        return dict(self.locks).get(lock)

    def without_locks_of(self, actor: str) -> "Contents":
        return self._replace(locks=frozenset(held for held in self.locks if held[1] != actor))


class Rules:
    def __init__(self, world: World) -> None:
        #: Each key's index in the contents.
        self.slots = {key: slot for slot, key in enumerate(world._opening)}
        self.opening = Contents(tuple(world._opening.values()), (0,) * len(self.slots))

    def operation(self, request: WorldRequest) -> Operation:
        """Check a request, and raise `StatelabError` if it makes no sense."""
        _, kind, key, value, option = request
        if not isinstance(key, str):
            raise StatelabError(
                f'A name must be text in quotes, such as "total", not {quote(key)}.'
            )
        if kind not in ("think", "lock", "unlock") and key not in self.slots:
            hint = suggest(key, self.slots) if self.slots else ""
            raise StatelabError(
                f"The world has no key {quote(key)}. {hint or 'Add it to World(…).'}"
            )
        if kind == "send" and option is not None:
            option = encode_key(option)
        elif option is not None and type(option) is not int:
            raise StatelabError(
                f"if_revision cannot be {quote(option)}. Give the whole number from: "
                "value, revision = await world.read(key)"
            )
        text = encode(value) if kind in ("put", "send", "store") else ""
        return Operation(kind, key, text, option)

    def answer(self, contents: Contents, operation: Operation) -> object:
        """What the world tells the actor."""
        kind, key, _, option = operation
        if kind in ("think", "lock", "unlock", "send"):
            return None
        slot = self.slots[key]
        value, revision = contents.values[slot], contents.revisions[slot]
        if kind == "put":
            return option is None or option == revision
        return (value, revision) if kind == "read" else value

    def apply(
        self, contents: Contents, actor: str, operation: Operation, line: Line | None, stored: str
    ) -> Contents:
        """The contents after an operation. For an `update`, `stored` is its function's result."""
        kind, key, value, option = operation
        if kind in ("lock", "unlock"):
            return contents._replace(locks=contents.locks ^ {(key, actor)})
        if kind == "put" and self.answer(contents, operation):
            stored = value
        elif kind == "send" and (key, option) not in contents.seen:
            stored = _appended(contents.values[self.slots[key]], operation, line)
            if option is not None:
                contents = contents._replace(seen=contents.seen | {(key, option)})
        return self.write(contents, key, stored) if stored else contents

    def write(self, contents: Contents, key: str, text: str) -> Contents:
        values, revisions = list(contents.values), list(contents.revisions)
        values[self.slots[key]] = text
        revisions[self.slots[key]] += 1
        return Contents(tuple(values), tuple(revisions), *contents[2:])

    def values(self, contents: Contents) -> JsonObject:
        return dict(zip(self.slots, map(json.loads, contents.values), strict=True))


def _appended(text: str, operation: Operation, line: Line | None) -> str:
    _, key, item, _ = operation
    try:
        if not isinstance(items := json.loads(text), list):
            raise StatelabError(f"world.send appends to a list. Declare it as World({key}=[]).")
        return encode([*items, json.loads(item)])
    except StatelabError as error:
        raise ProgramError(Mistake.at(line, str(error))) from None

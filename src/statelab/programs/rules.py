"""What each operation does to the shared state, and what the checks say of it."""

import json
from functools import lru_cache
from typing import NamedTuple

from statelab.core.errors import OutOfRoomError, StatelabError
from statelab.core.jsontext import JsonObject
from statelab.programs.checks import first_failure
from statelab.programs.engine import Failure
from statelab.programs.mistakes import Line, Mistake, ProgramError
from statelab.programs.outside import Outside
from statelab.programs.places import ActorTree, Operation, Place
from statelab.programs.values import encode
from statelab.programs.world import Check, World

#: Roughly the bytes that the notes on one program may take. bench/programs.py measures the rest.
_ROOM = 250_000_000
_BYTES_PER_MOVE, _BYTES_PER_PLACE, _BYTES_PER_STATE = 120, 800, 450
_HALTS = ("raised", "endless")


class Contents(NamedTuple):
    #: JSON text, in the order of the world's keys.
    values: tuple[str, ...]
    revisions: tuple[int, ...]
    #: Each lock that is held, and its holder.
    locks: frozenset[tuple[str, str]] = frozenset()
    #: Each list, with the keys that it has been sent.
    seen: frozenset[tuple[str, object]] = frozenset()
    #: An actor has raised or is endless.
    is_halted: bool = False


class Shared:
    """There is one of these for each `Contents`, so that a state is quick to hash."""

    __slots__ = ("contents", "failure", "is_over")

    def __init__(self, contents: Contents, failure: Failure | None) -> None:
        self.contents = contents
        #: The first `always` check that fails here.
        self.failure = failure
        self.is_over = bool(failure) or contents.is_halted

    def __deepcopy__(self, memo: object) -> "Shared":
        return self


class Rules:
    def __init__(self, world: World) -> None:
        self.world = world
        self.outside = Outside(world)
        self.trees = {actor.name: ActorTree(world, actor, self.outside) for actor in world._actors}
        self.slots = {key: slot for slot, key in enumerate(world._opening)}
        self._shared: dict[Contents, Shared] = {}
        self._failures: dict[tuple[bool, tuple[str, ...]], Failure | None] = {}
        self._room = _ROOM
        # Many places ask for the same operation.
        self._after = lru_cache(maxsize=10_000)(self._apply)
        self.opening = self._share(Contents(tuple(world._opening.values()), (0,) * len(self.slots)))
        if any(tree.first.status in _HALTS for tree in self.trees.values()):
            self.opening = self._halted(self.opening)

    def move(self, shared: Shared, actor: str, place: Place) -> tuple[Shared, Place] | None:
        """Where the actor's next step leads, or None if it cannot move."""
        if shared in place.moves:
            known: tuple[Shared, Place] | None = place.moves[shared]
            return known
        if self._room < 0:
            self._room = _ROOM  # So that the runs that were found can still be shown.
            raise OutOfRoomError("This program has too many states. Make it smaller.")
        move, (kind, key, _, _) = None, place.next
        if kind != "lock" or key not in dict(shared.contents.locks):
            answer = self.answer(shared, place.next)
            self._room -= _BYTES_PER_PLACE * (answer not in place.after)
            reached, stored = self.trees[actor].after(place, answer)
            if reached:
                after = self._after(shared, actor, place.next, place.line, stored)
                move = self._halted(after) if reached.status in _HALTS else after, reached
        self._room -= _BYTES_PER_MOVE
        place.moves[shared] = move
        return move

    def crash(self, shared: Shared, actor: str) -> Shared:
        kept = frozenset(held for held in shared.contents.locks if held[1] != actor)
        return self._share(shared.contents._replace(locks=kept))

    def write(self, shared: Shared, key: str, value: str) -> Shared:
        """A write that none of the actors makes."""
        return self._share(self._stored(shared.contents, key, value))

    def answer(self, shared: Shared, operation: Operation) -> object:
        """What the world tells the actor."""
        kind, key, _, option = operation
        if kind in ("think", "lock", "unlock", "send"):
            return None
        slot = self.slots[key]
        value, revision = shared.contents.values[slot], shared.contents.revisions[slot]
        if kind == "put":
            return option is None or option == revision
        return (value, revision) if kind == "read" else value

    def values(self, shared: Shared) -> JsonObject:
        return dict(zip(self.slots, map(json.loads, shared.contents.values), strict=True))

    def failure_at_end(self, shared: Shared) -> Failure | None:
        return self._failure(self.world._at_end, shared.contents.values)

    def _apply(
        self, shared: Shared, actor: str, operation: Operation, line: Line | None, stored: str
    ) -> Shared:
        contents, (kind, key, value, option) = shared.contents, operation
        if kind in ("lock", "unlock"):
            return self._share(contents._replace(locks=contents.locks ^ {(key, actor)}))
        if kind == "put" and self.answer(shared, operation):
            stored = value
        elif kind == "send" and (key, option) not in contents.seen:
            stored = _appended(contents.values[self.slots[key]], operation, line)
            if option is not None:
                contents = contents._replace(seen=contents.seen | {(key, option)})
        return self._share(self._stored(contents, key, stored)) if stored else shared

    def _halted(self, shared: Shared) -> Shared:
        return self._share(shared.contents._replace(is_halted=True))

    def _stored(self, contents: Contents, key: str, stored: str) -> Contents:
        values, revisions = list(contents.values), list(contents.revisions)
        values[self.slots[key]] = stored
        revisions[self.slots[key]] += 1
        return Contents(tuple(values), tuple(revisions), *contents[2:])

    def _share(self, contents: Contents) -> Shared:
        if contents not in self._shared:
            self._room -= _BYTES_PER_STATE + sum(map(len, contents.values))
            failure = self._failure(self.world._always, contents.values)
            self._shared[contents] = Shared(contents, failure)
        return self._shared[contents]

    def _failure(self, checks: list[Check], values: tuple[str, ...]) -> Failure | None:
        key = checks is self.world._always, values
        if checks and key not in self._failures:
            texts = dict(zip(self.slots, values, strict=True))
            self._failures[key] = first_failure(checks, texts, self.outside)
        return self._failures.get(key)


def _appended(text: str, operation: Operation, line: Line | None) -> str:
    _, key, item, _ = operation
    try:
        if not isinstance(items := json.loads(text), list):
            raise StatelabError(f"world.send appends to a list. Declare it as World({key}=[]).")
        return encode([*items, json.loads(item)])
    except StatelabError as error:
        raise ProgramError(Mistake.at(line, str(error))) from None

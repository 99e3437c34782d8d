"""The listing for a lab that is a state machine: a world's actors follow the lab's run.

The code is the lab's own, and only one schedule is needed. So the actors simply run, with none of
the proofs and guards of a check, which would take longer than drawing the whole page.
"""

from collections.abc import Iterable, Sequence
from types import FrameType
from typing import Any, NamedTuple

from statelab.core.jsontext import Json, JsonObject
from statelab.programs.listing import SOURCE, Cursor, Listing, source_of, with_helpers
from statelab.programs.mistakes import LEARNERS_FILE, Line, cause, raised_at
from statelab.programs.runtime.values import as_python, encode, is_data
from statelab.programs.worlds.rules import Rules
from statelab.programs.worlds.steps import waiting_for
from statelab.programs.worlds.world import World, WorldRequest


class OutsideWrite(NamedTuple):
    """A write by someone who is not in the program, such as the reader."""

    key: str
    value: Json


#: For each step of the lab's run, the program's actors that move: none, one or several.
Moves = Iterable[Sequence[str | OutsideWrite]]


def follow(world: World, moves: Moves) -> Listing:
    run = Follower(world)
    cursors = [run.cursors()]
    for step in moves:
        run.take(step)
        cursors.append(run.cursors())
    code = {a.name: [*map(source_of, with_helpers(a.function))] for a in world._actors}
    return Listing(code, cursors)


def follow_text(text: str, moves: Moves) -> Listing:
    """`text` is a whole program, which the reader may then edit. Its actors have the lab's ids."""
    scope = run_text(text)
    listing = follow(scope["world"], moves)._replace(program=text)
    # The functions and their globals form a cycle, which the browser's Python would free late.
    scope.clear()
    return listing


def run_text(text: str) -> dict[str, Any]:
    """The globals of a program that a lab has written."""
    scope: dict[str, Any] = {SOURCE: text}
    exec(compile(text, LEARNERS_FILE, "exec"), scope)
    return scope


class Follower:
    """One run of a world, a move at a time."""

    def __init__(self, world: World) -> None:
        self._rules = Rules(world)
        self._contents = self._rules.opening
        self._coroutines: dict[str, Any] = {a.name: a.function(*a.arguments) for a in world._actors}
        #: What each actor that has not ended will do next.
        self._requests: dict[str, WorldRequest] = {}
        self._cursors: dict[str, Cursor] = {}
        for actor in self._coroutines:
            self._resume(actor, None)

    def values(self) -> JsonObject:
        return self._rules.values(self._contents)

    def cursors(self) -> dict[str, Cursor]:
        blocked = {
            actor: self._cursors[actor]._replace(status="blocked", note=reason)
            for actor in self._requests
            if (reason := self._why_blocked(actor))
        }
        return self._cursors | blocked

    def take(self, moves: Iterable[str | OutsideWrite]) -> None:
        rules = self._rules
        for move in moves:
            if isinstance(move, OutsideWrite):
                self._contents = rules.write(self._contents, move.key, encode(move.value))
                continue
            if move not in self._requests or self._why_blocked(move):
                raise ValueError(f"The lab moves {move}, who cannot move in the listing.")
            operation = rules.operation(self._requests.pop(move))
            stored = self._resume(move, rules.answer(self._contents, operation))
            self._contents = rules.apply(self._contents, move, operation, None, stored)

    def _resume(self, actor: str, answer: object) -> str:
        """Run an actor to its next step. Returns what it stored, if its step was an `update`."""
        coroutine, stored = self._coroutines[actor], ""
        file = coroutine.cr_code.co_filename
        try:
            request = coroutine.send(answer)
            if request.kind == "store":
                stored = encode(request.value)
                request = coroutine.send(stored)
        except StopIteration:
            self._cursors[actor] = Cursor("finished", note="has finished")
        except Exception as error:
            line = raised_at(error, [file])
            self._cursors[actor] = Cursor("failed", line, note=f"raised {cause(error)}")
        else:
            self._requests[actor] = request
            self._cursors[actor] = _paused_at(coroutine.cr_frame, request)
        return stored

    def _why_blocked(self, actor: str) -> str:
        request, contents = self._requests[actor], self._contents
        if request.kind == "lock":
            is_blocked = contents.holder(request.key) is not None
        elif request.kind == "wait":
            is_blocked = not request.value(self.values()[request.key])
        else:
            return ""
        operation = self._rules.operation(request)
        return waiting_for(operation, contents, str.capitalize) if is_blocked else ""


def _paused_at(frame: FrameType, request: WorldRequest) -> Cursor:
    variables = {
        name: as_python(value)
        for name, value in frame.f_locals.items()
        if name not in frame.f_code.co_freevars and not name.startswith("_") and is_data(value)
    }
    note = f"releases the lock {request.key} next" if request.kind == "unlock" else ""
    return Cursor("ready", Line(frame.f_code.co_filename, frame.f_lineno), variables, note)

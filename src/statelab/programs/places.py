"""Where an actor can be, as a tree.

A coroutine cannot be copied. But an actor is a function of the answers that it has been given, so
a history of answers names a place in its code. Each place is found once, by running a new coroutine
through that history.
"""

import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import FrameType
from typing import Any, Literal, NamedTuple

from statelab.core.errors import StatelabError, quote, suggest
from statelab.programs.mistakes import Line, Mistake, ProgramError, cause, raised_at
from statelab.programs.outside import Outside
from statelab.programs.printing import SILENCE, Output, printing_to
from statelab.programs.strict import StrictWatch
from statelab.programs.values import encode, encode_key, is_data
from statelab.programs.world import Actor, Request, World

MAX_ACTOR_STEPS = 100
_TRIES_TO_CLOSE = 10


class Operation(NamedTuple):
    """A request that has been checked. Its value is JSON text."""

    kind: str
    key: str = ""
    value: str = ""
    option: int | str | None = None


class Place:
    """An actor between two steps. Two places are equal only if they are one object."""

    __slots__ = ("after", "answer", "depth", "line", "moves", "next", "parent", "status")

    def __init__(
        self,
        status: Literal["ready", "gated", "finished", "raised", "endless"],
        operation: Operation,
        line: Line | None = None,
        parent: "Place | None" = None,
        answer: object = None,
    ) -> None:
        #: "gated" is at a lock or a wait, where the world decides whether it can move.
        self.status = status
        #: For "raised", its key is the exception in words.
        self.next = operation
        self.line = line
        self.parent = parent
        self.answer = answer
        self.depth: int = parent.depth + 1 if parent else 0
        #: By answer: the next place, or None at a wait that fails; and what `update` stored.
        self.after: dict[object, tuple[Place | None, str]] = {}
        #: The rules' own notes: for each shared state, where the next step leads.
        self.moves: dict[Any, Any] = {}

    def __deepcopy__(self, memo: object) -> "Place":
        return self


class Look(NamedTuple):
    """What a reader is shown of an actor that has just arrived at a place."""

    variables: Mapping[str, object]
    printed: str


class _Arrival(NamedTuple):
    operation: Operation
    line: Line | None = None
    stored: str = ""
    variables: Mapping[str, object] = {}


class ActorTree:
    def __init__(self, world: World, actor: Actor, outside: Outside) -> None:
        self._world, self._actor, self._outside = world, actor, outside
        # Actors that have finished share one place, so that their states merge.
        self._finished = Place("finished", Operation("finished"))
        self._looks: dict[tuple[Place | None, object], Look] = {}
        self.first = self._place(None, None, self._run(None, None))

    def after(self, place: Place, answer: object) -> tuple[Place | None, str]:
        if answer not in place.after:
            arrival = self._run(place, answer)
            is_blocked = arrival.operation.kind == "blocked"
            reached = None if is_blocked else self._place(place, answer, arrival)
            place.after[answer] = reached, arrival.stored
        return place.after[answer]

    def look(self, place: Place | None, answer: object) -> Look:
        """After `answer` at `place`, or at the start. Only runs that someone looks at need it."""
        if (place, answer) not in self._looks:
            printed: list[str] = []
            arrival = self._run(place, answer, Output(printed.append))
            self._looks[place, answer] = Look(arrival.variables, "".join(printed))
        return self._looks[place, answer]

    def _place(self, parent: Place | None, answer: object, arrival: _Arrival) -> Place:
        kind = arrival.operation.kind
        if kind == "finished":
            return self._finished
        place = Place("ready", arrival.operation, arrival.line, parent, answer)
        if kind == "raised":
            place.status = "raised"
        elif place.depth == MAX_ACTOR_STEPS:
            place.status = "endless"
        elif kind in ("lock", "wait"):
            place.status = "gated"
        return place

    def _run(self, place: Place | None, answer: object, output: Output = SILENCE) -> _Arrival:
        coroutine = self._outside.start(self._actor)

        def last_stretch() -> _Arrival:
            try:
                return self._advance(coroutine, answer, look=output is not SILENCE)
            finally:
                sys.stdout = sys.stderr = SILENCE
                _close(coroutine)  # Python only now warns of what a variable held, not awaited.

        self._world._is_running = True
        try:
            with printing_to(SILENCE):
                self._retrace(coroutine, place)
                sys.stdout = sys.stderr = output
                return StrictWatch(self._outside.files, self._outside).run(last_stretch)
        except Mistake as mistake:
            raise ProgramError(mistake) from None
        finally:
            self._world._is_running = False

    def _retrace(self, coroutine: Any, last: Place | None) -> None:
        """This code has been watched before, so it now runs at full speed."""
        path = []
        while last:
            path.append(last)
            last = last.parent
        for place in reversed(path):
            if not _repeats(coroutine, place):
                _close(coroutine)
                raise Mistake.at(
                    place.line,
                    f"{self._actor.name} did not do the same again after the same answers. An "
                    "actor may depend only on its arguments and on what the world gives it.",
                )

    def _advance(self, coroutine: Any, answer: object, *, look: bool = False) -> _Arrival:
        """Run to the next step."""
        stored, files = "", self._outside.files
        while True:
            try:
                request = coroutine.send(answer)
            except StopIteration:
                return _Arrival(Operation("finished"), stored=stored)
            except (StatelabError, MemoryError):
                raise
            except (Exception, SystemExit) as error:
                return _Arrival(Operation("raised", cause(error)), raised_at(error, files), stored)
            frames = [frame for frame in _frames(coroutine) if frame.f_code.co_filename in files]
            callers = tuple(frame.f_lineno for frame in frames[:-1])
            line = Line(frames[-1].f_code.co_filename, frames[-1].f_lineno, callers)
            try:
                operation = self._checked(request)
            except StatelabError as error:
                raise Mistake.at(line, str(error)) from None
            if operation.kind != "store":
                return _Arrival(operation, line, stored, _variables(frames) if look else {})
            answer = stored = operation.value

    def _checked(self, request: object) -> Operation:
        if not (isinstance(request, Request) and request.world is self._world):
            raise StatelabError("An actor may await only its own world, and its own functions.")
        _, kind, key, value, option = request
        if not isinstance(key, str):
            raise StatelabError(
                f'A name must be text in quotes, such as "total", not {quote(key)}.'
            )
        keys = self._world._opening
        if kind not in ("think", "lock", "unlock") and key not in keys:
            hint = suggest(key, keys) if keys else ""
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
        return Operation(
            kind, key, encode(value) if kind in ("put", "send", "store") else "", option
        )


def _repeats(coroutine: Any, place: Place) -> bool:
    """Whether the step that led to `place` leads there again."""
    kind, key, text, _ = place.next
    try:
        request = coroutine.send(place.answer)
        if request.kind == "store":
            request = coroutine.send(encode(request.value))
        return (request.kind, request.key, text and encode(request.value)) == (kind, key, text)
    except Exception:
        return False


def _frames(coroutine: Any) -> Iterator[FrameType]:
    """From the actor's function to the innermost one that it is waiting in."""
    while frame := getattr(coroutine, "cr_frame", None):
        yield frame
        coroutine = coroutine.cr_await


def _variables(frames: list[FrameType]) -> dict[str, object]:
    return {
        name: value
        for frame in frames
        for name, value in frame.f_locals.items()
        if name not in frame.f_code.co_freevars and not name.startswith("_") and is_data(value)
    }


def _close(coroutine: Any) -> None:
    """A `finally` that awaits holds the coroutine open, once for each await."""
    for _ in range(_TRIES_TO_CLOSE):
        with suppress(Exception):
            coroutine.close()
            return

"""Run the code of a world: an actor from one step to its next, and the checks."""

import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from types import CoroutineType, FrameType
from typing import Any, Literal, NamedTuple, NoReturn, Self

from statelab.core.errors import StatelabError
from statelab.core.words import shorten
from statelab.programs.mistakes import Failure, Line, Mistake, cause, explain, raised_at
from statelab.programs.runtime.environment import Environment
from statelab.programs.runtime.hooks import Halt
from statelab.programs.runtime.printing import SILENCE, Output
from statelab.programs.runtime.source import WRITE_AN_ASSERT, Site, Sources
from statelab.programs.runtime.values import encode, is_data, not_awaited, plain_function
from statelab.programs.runtime.watchdog import OUT_OF_MEMORY
from statelab.programs.worlds.rules import Contents, Operation, Rules
from statelab.programs.worlds.world import Check, World, WorldRequest

MAX_ACTOR_STEPS = 100
_TRIES_TO_CLOSE = 10
_ONLY_THE_WORLD = (
    "An actor may await only its own world, and its own functions. In place of asyncio's sleeps, "
    "tasks, locks and events, use world.think, world.start, world.lock and world.wait."
)


class ActorState:
    """An actor between two steps. Two of these are equal only if they are one object."""

    __slots__ = ("answer", "depth", "line", "moves", "next", "parent", "status", "thinks")

    def __init__(
        self,
        operation: Operation,
        line: Line | None = None,
        parent: "ActorState | None" = None,
        answer: object = None,
    ) -> None:
        #: What the actor will do next. If it has raised, the key is the exception in words.
        self.next, self.line = operation, line
        #: The actor's state before its last step, and what the world answered then.
        self.parent, self.answer = parent, answer
        self.depth: int = parent.depth + 1 if parent else 0
        #: How often the actor has begun slow work since it last started.
        self.thinks: int = (parent.thinks if parent else 0) + (operation.kind == "think")
        #: The shortcut's cache: for each state of the world, where the next step leads.
        self.moves: dict[Any, Any] = {}
        #: A "gated" actor is at a lock or a wait, where the world decides whether it can move.
        self.status: Literal["ready", "gated", "finished", "raised", "endless"] = "ready"
        if operation.kind == "finished":
            self.status, self.parent = "finished", None
        elif operation.kind == "raised":
            self.status = "raised"
        elif self.depth == MAX_ACTOR_STEPS:
            self.status = "endless"
        elif operation.kind in ("lock", "wait"):
            self.status = "gated"

    @property
    def ends_the_run(self) -> bool:
        return self.status in ("raised", "endless")

    def __deepcopy__(self, memo: object) -> "ActorState":
        return self


class Look(NamedTuple):
    """What a reader is shown of an actor that has just paused."""

    variables: Mapping[str, object] = {}
    #: What the actor printed since its last pause.
    printed: str = ""


class Arrival(NamedTuple):
    """Where a stretch of an actor's code has paused."""

    operation: Operation
    line: Line | None = None
    #: What the function of an `update` gave, as JSON text.
    stored: str = ""
    #: The condition of a `wait`.
    condition: Any = None
    look: Look = Look()


class Findings:
    """What all the runs of one world have shown so far."""

    def __init__(self) -> None:
        self.asserted: set[Site] = set()
        self.used_chance = False


class WorldEnvironment(Environment):
    """The surroundings in which a world is built, or its actors and checks run."""

    def __init__(self, sources: Sources, findings: Findings, output: Output = SILENCE) -> None:
        super().__init__(sources, output)
        self._findings, self.asserted = findings, findings.asserted
        #: The first assert that has failed in the code that is running.
        self._failed: tuple[AssertionError, Line] | None = None
        self._actors: dict[Any, tuple[AssertionError, Line] | None] = {}
        #: The coroutine of the actor that `advance` is running. A crash gives an actor a new one.
        self.running: object = None

    def __enter__(self) -> Self:
        super().__enter__()
        self._origin_depth = sys.get_coroutine_origin_tracking_depth()
        sys.set_coroutine_origin_tracking_depth(2)
        vars(warnings)["_warn_unawaited_coroutine"] = self._see_unawaited
        if asyncio := sys.modules.get("asyncio"):
            self._outer_loop = asyncio._get_running_loop()
            asyncio._set_running_loop(_NoLoop(self))
        self._asyncio = asyncio
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        self.close_actors()
        if self._asyncio:
            self._asyncio._set_running_loop(self._outer_loop)
        sys.set_coroutine_origin_tracking_depth(self._origin_depth)
        self._findings.used_chance |= self.used_chance
        return super().__exit__(kind, error, traceback)

    def fail(self, line: Site, code: str, *message: object) -> AssertionError:
        """Record a failure.

        The run goes on, because an actor releases its locks before its exception ends it.
        """
        self._failed = self._failed or (AssertionError(*message), Line(*line))
        return AssertionError(*message)

    def start(self, call: Sequence[Any]) -> Any:
        """A new coroutine of an actor, given its function and its arguments."""
        coroutine = call[0](*call[1:])
        self._actors[coroutine] = None
        return coroutine

    def close_actors(self) -> None:
        """Close unfinished actors. What they do as they are unwound is not part of the run."""
        self.output, self.is_halted = SILENCE, True
        while self._actors:
            coroutine, _ = self._actors.popitem()
            # A `finally` that awaits holds the coroutine open, once for each await.
            for _ in range(_TRIES_TO_CLOSE):
                with suppress(Exception, SystemExit, Halt):
                    coroutine.close()
                    break

    def retrace(self, rules: Rules, coroutine: Any, path: Sequence[ActorState]) -> bool:
        """Quickly repeat steps that are known to have no mistakes. False if a step differs now."""
        try:
            for state in path:
                request = coroutine.send(state.answer)
                if request.kind == "store":
                    request = coroutine.send(encode(request.value))
                if rules.operation(request) != state.next:
                    return False
        except Exception:
            return False
        self._actors[coroutine] = self._failed
        return True

    def advance(
        self, world: World, rules: Rules, coroutine: Any, answer: object, *, look: bool = False
    ) -> Arrival:
        """Give an actor the answer to its last operation, and run it to its next."""
        printed: list[str] = []
        self.output = Output(printed.append) if look else SILENCE
        self._failed = self._actors[coroutine]
        self.steps += 1
        world._is_running, self.running = True, coroutine
        try:
            arrival = self._run_to_next_step(world, rules, coroutine, answer)
        finally:
            world._is_running, self.running, self.output = False, None, SILENCE
        if self.is_halted:
            raise Halt
        self._actors[coroutine] = self._failed
        if look:
            variables = _variables(self._own_frames(coroutine))
            arrival = arrival._replace(look=Look(variables, "".join(printed)))
        return arrival

    def _run_to_next_step(
        self, world: World, rules: Rules, coroutine: Any, answer: object
    ) -> Arrival:
        stored = ""
        while True:
            try:
                request = coroutine.send(answer)
            except StopIteration:
                if self._failed:  # The actor's own `except` caught the failed assert.
                    return Arrival(
                        Operation("raised", cause(self._failed[0])), self._failed[1], stored
                    )
                return Arrival(Operation("finished"), stored=stored)
            except (Halt, KeyboardInterrupt):
                raise
            except (StatelabError, MemoryError) as error:
                self.refuse_error(error)
            except BaseException as error:
                line = raised_at(error, self.sources)
                return Arrival(Operation("raised", cause(error)), line, stored)
            line = _line_of(self._own_frames(coroutine))
            if not (isinstance(request, WorldRequest) and request.world is world):
                self.stop(_ONLY_THE_WORLD, line)
            try:
                operation = rules.operation(request)
            except StatelabError as error:
                self.stop(str(error), line)
            if operation.kind != "store":
                return Arrival(operation, line, stored, request.value)
            answer = stored = operation.value

    def first_failure(
        self, checks: Sequence[Check], rules: Rules, contents: Contents
    ) -> Failure | None:
        for check in checks:
            self._failed = None
            self.steps += 1
            if failed := self._run_check(check, rules, contents):
                # pytest adds lines of its own to the message.
                message = shorten(str(failed[0]).partition("\n")[0], 300)
                name = check.__name__
                return Failure(name, message or f"The check {name} fails.", failed[1])
            if self.is_halted:
                raise Halt
        return None

    def _run_check(
        self, check: Check, rules: Rules, contents: Contents
    ) -> tuple[AssertionError, Line | None] | None:
        try:
            returned = check(rules.values(contents))
        except AssertionError as error:
            return error, raised_at(error, self.sources)
        except (Exception, SystemExit) as error:
            words = f"The check {check.__name__} raised {cause(error).rstrip('.')}."
            self.stop(f"{words} It may fail only by assert.", raised_at(error, self.sources))
        if returned is not None and returned is not True and not self._failed:
            code = plain_function(check).__code__
            last = Line(code.co_filename, max(n for *_, n in code.co_lines() if n))
            self.stop(f"A check does not return its result. {WRITE_AN_ASSERT}", last)
        return self._failed

    def refuse_error(self, error: BaseException) -> NoReturn:
        """Refuse the program, because of an exception that shows a mistake in its code."""
        mistake = explain(error, self.sources)
        if isinstance(error, MemoryError):
            mistake = Mistake.at(raised_at(error, self.sources), OUT_OF_MEMORY)
        self.mistake, self.is_halted = self.mistake or mistake, True
        raise Halt

    def _own_frames(self, coroutine: Any) -> list[FrameType]:
        return [frame for frame in _frames(coroutine) if frame.f_code.co_filename in self.sources]

    def _see_unawaited(self, call: "CoroutineType[object, object, object]") -> None:
        """Nothing in a world cancels a call, so one that is dropped always lacks its await."""
        for file, number, _ in call.cr_origin or ():
            if file in self.sources:
                with suppress(Halt):
                    self.stop(not_awaited(call), Line(file, number))


class _NoLoop:
    """Stands in for asyncio's loop, so that a use of it is a mistake at its line."""

    def __init__(self, environment: Environment) -> None:
        self._stop = environment.stop

    def __getattr__(self, name: str) -> NoReturn:
        self._stop(_ONLY_THE_WORLD)


def _frames(waiting: Any) -> Iterator[FrameType]:
    """From the actor's function to the innermost one that it is waiting in."""
    while frame := getattr(waiting, "cr_frame", None):
        yield frame
        waiting = waiting.cr_await


def _line_of(frames: Sequence[FrameType]) -> Line | None:
    if not frames:
        return None
    callers = tuple(frame.f_lineno for frame in frames[:-1])
    return Line(frames[-1].f_code.co_filename, frames[-1].f_lineno, callers)


def _variables(frames: Sequence[FrameType]) -> dict[str, object]:
    return {
        name: _copy(value)
        for frame in frames
        for name, value in frame.f_locals.items()
        if name not in frame.f_code.co_freevars and not name.startswith("_") and is_data(value)
    }


def _copy(value: Any, depth: int = 6) -> Any:
    """The actor may go on to change its lists. Unlike `deepcopy`, this runs none of its code."""
    kind = type(value)
    if depth and kind in (list, tuple):
        return kind([_copy(item, depth - 1) for item in value])
    if depth and kind is dict:
        return {key: _copy(item, depth - 1) for key, item in value.items()}
    return value.copy() if isinstance(value, set) else value

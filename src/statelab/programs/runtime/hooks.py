"""What a program's rewritten code reports to, and what one run has shown so far.

The run's verdict is kept here, where the program's own `except` cannot hide it.
"""

import builtins
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, tzinfo
from threading import get_ident
from time import monotonic
from traceback import walk_stack
from types import AsyncGeneratorType, CoroutineType, FrameType, GeneratorType
from typing import Any, NoReturn, TypeVar

from statelab.core.words import shorten
from statelab.programs.mistakes import (
    Failure,
    Line,
    Mistake,
    failure_from,
    first_of,
    without_addresses,
)
from statelab.programs.runtime import sets
from statelab.programs.runtime.printing import SILENCE, Output, show
from statelab.programs.runtime.source import HOOKS, WRITE_AN_ASSERT, Site, Sources
from statelab.programs.runtime.values import as_python, not_awaited

T = TypeVar("T")

#: The real time that a program's code may take without reaching a wait.
MAX_SECONDS = 5
_ROUNDS_BETWEEN_LOOKS = 100

#: The virtual clock starts at noon on 1 January 2025, UTC, on a machine that has been up for a day.
EPOCH, UPTIME = 1_735_732_800, 86_400
#: Each reading of the clock is later than the last by this many seconds, as on a real machine.
_TICK = 1e-6


class Halt(BaseException):
    """Unwinds a run whose result is already known. Catching it changes nothing."""


class RunState:
    def __init__(self, sources: Sources, output: Output = SILENCE) -> None:
        self.sources, self.output = sources, output
        #: The first thing that went wrong, such as an assert that failed.
        self.failure: Failure | None = None
        #: Something that makes any verdict meaningless.
        self.mistake: Mistake | None = None
        #: This is set when a failure or a mistake is recorded, and by Ctrl-C.
        self.is_halted = False
        #: The asserts that have run.
        self.asserted: set[Site] = set()
        #: The left side of the last comparison that an assert made: its code and its value.
        self.measured: tuple[str, object] | None = None
        #: Its right side likewise, unless that is a literal.
        self._expected: tuple[str, object] | None = None
        #: The last `while` loop with an await in it that has begun a round.
        self.waiting_loop: Site | None = None
        #: Virtual seconds since the run began.
        self.now = 0.0
        #: Readings of the clock, random numbers and opened files. Each may change what comes next.
        self.inputs = 0
        self.used_chance = self.used_clock = False
        #: Why real threads could give orders that no schedule tries, if they could.
        self.untried = ""
        #: `time.sleep` calls this, while the function of a thread is running.
        self.see_sleep: Callable[[], None] | None = None
        #: Whoever drives the run adds one for each step, which restarts the time limit.
        self.steps = 0
        self.is_interrupted = False
        #: The thread that is running the program's code, or None while none is.
        self.thread: int | None = None
        self._ticks = self._rounds = 0
        self._last_look = -1, 0.0
        #: The modules of the program's own that this run has imported.
        self.own_modules: list[str] = []
        self._chance: random.Random | None = None

    def end(self, failure: Failure) -> None:
        """Settle the run's verdict, unless something has already."""
        if not self.is_halted:
            # A test runner would go on to print the traceback of the `Halt`.
            self.failure, self.is_halted, self.output = failure, True, SILENCE

    def stop(self, message: str, line: Line | None = None) -> NoReturn:
        """Refuse the program, by default at the line that is running."""
        if not self.is_halted:
            self.mistake, self.is_halted = Mistake.at(line or self.line(), message), True
        raise Halt

    def refuse(self, deed: str, line: Line | None = None) -> NoReturn:
        advice = "Fake it with await asyncio.sleep(0.1), and a fixed answer."
        if "thread" in deed:
            advice = "Use a task, or await asyncio.to_thread(function)."
            callers = (f.f_code for f, _ in walk_stack(None) if not is_standard(f.f_globals))
            if (caller := next(callers, None)) and caller.co_filename not in self.sources:
                advice = "A package starts it. Use its async call, or a store that is in memory."
        reason = "A check runs your code many times, in orders that it must control."
        self.stop(f"This {deed}, which statelab does not allow. {reason} {advice}", line)

    def line(self) -> Line | None:
        """The innermost line of the program's own that is running."""
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code.co_filename not in self.sources:
            frame = frame.f_back
        return Line(frame.f_code.co_filename, frame.f_lineno) if frame else None

    def read_clock(self, reader: FrameType) -> float:
        """A log record's time changes nothing, so the standard library's readings do not count."""
        if not is_standard(reader.f_globals):
            self.inputs += 1
            self._ticks += 1
            self.used_clock |= reader.f_code.co_filename in self.sources
        return self.now + self._ticks * _TICK

    def chance(self) -> random.Random:
        self.inputs += 1
        self.used_chance = True
        self._chance = self._chance or random.Random(0)
        return self._chance

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Restore the real surroundings while a package is imported."""
        yield

    # The rewritten code calls the methods from here on. source.py says where.

    make_set = sets.OrderedSet
    in_order = staticmethod(sets.in_order)
    show = staticmethod(show)

    def measure(self, code: str, value: T) -> T:
        self.measured, self._expected = (code, value), None
        return value

    def expect(self, code: str, value: T) -> T:
        self._expected = code, value
        return value

    def holds(self, line: Site, condition: object, problem: str) -> object:
        self.asserted.add(line)
        if isinstance(condition, CoroutineType):
            condition.close()
            self.stop(not_awaited(condition))
        if isinstance(condition, GeneratorType | AsyncGeneratorType | map | filter | zip):
            problem = "This assert does not test the items. Put all(…) around them."
        if problem:
            self.stop(f"{problem} {WRITE_AN_ASSERT}")
        return condition

    def fail(self, line: Site, code: str, *message: object) -> AssertionError:
        words = without_addresses(str(message[0])) if message else ""
        if not (words and isinstance(message[0], str)):
            name, value = self.measured or ("", None)
            if not words and name and code.startswith(name):
                sides = filter(None, [(name, value), self._expected])
                words = ", and ".join(f"{side} is {as_python(found)}" for side, found in sides)
            words = f"assert {shorten(code, 120)} fails{': ' if words else ''}{words}."
        self.end(Failure("failed", shorten(words, 300), Line(*line)))
        return AssertionError(*message)

    @contextmanager
    def checking(self, line: Site | None, test: object = None) -> Iterator[None]:
        """Surrounds a call such as `assertEqual` at its line, or else a method of a test.

        unittest catches whatever a test raises, and may not even exit with an error.
        """
        if line:
            self.asserted.add(line)
        try:
            yield
        except Exception as error:
            is_a_test = hasattr(test, "skipTest") and type(error).__name__ != "SkipTest"
            if is_a_test or (line and isinstance(error, AssertionError)):
                self.end(failure_from(first_of(error), self.sources))
            raise

    def count_round(self) -> bool:
        self._rounds += 1
        if self.is_halted or self._rounds % _ROUNDS_BETWEEN_LOOKS == 0:
            self._look_at_the_time()
        return True

    def count_waiting_round(self, line: Site) -> None:
        self.waiting_loop = line
        self.count_round()

    def _look_at_the_time(self) -> None:
        if self.is_halted:
            raise Halt
        if self._last_look[0] != self.steps:
            self._last_look = self.steps, monotonic()
        elif self.thread and monotonic() - self._last_look[1] > MAX_SECONDS:
            self.stop(
                f"Your code was stopped after {MAX_SECONDS} seconds, in what looks like an endless "
                "loop. Nothing else moves until this code reaches an await that has to wait."
            )

    def clock_of(self, owner: Any, name: str) -> Any:
        method = getattr(owner, name)
        if not (
            isinstance(owner, type) and issubclass(owner, date) and hasattr(method, "__self__")
        ):
            return method

        def read(tz: tzinfo | None = None) -> date:
            if not (run := running()):
                return method(tz) if tz else method()  # type: ignore[no-any-return]
            seconds = EPOCH + run.read_clock(sys._getframe(1))
            if not issubclass(owner, datetime):
                return owner.fromtimestamp(seconds)
            if name == "utcnow":
                return owner.fromtimestamp(seconds, UTC).replace(tzinfo=None)
            return owner.fromtimestamp(seconds, tz)

        return read


class _Hooks:
    __slots__ = ("ran", "run")

    def __init__(self) -> None:
        #: Outside any run, this is a state that nobody will read.
        self.run = RunState(Sources())
        #: The first function of the program's own that has run since this was last cleared.
        self.ran: str | None = None


hooks = _Hooks()
setattr(builtins, HOOKS, hooks)


def is_standard(scope: dict[str, Any]) -> bool:
    """Whether these are the globals of a module of the standard library, or of statelab."""
    name = str(scope.get("__name__"))
    package = name.partition(".")[0]
    # In a browser, Pyodide puts a function of its own around `asyncio.run`.
    is_library = package in sys.stdlib_module_names or package in ("statelab", "pyodide")
    return is_library and not hooks.run.sources.specs.get(name)


def is_called_by_a_library() -> bool:
    """Whether the nearest caller that is not in the standard library is an installed package."""
    frame: FrameType | None = sys._getframe(2)
    while frame and not (name := str(frame.f_globals.get("__name__"))).startswith("statelab."):
        if not (name.startswith("asyncio.") or is_standard(frame.f_globals)):
            return frame.f_code.co_filename not in hooks.run.sources
        frame = frame.f_back
    return False


def current_step() -> object:
    """A value that differs for each step of each run, or None while no program is running."""
    return hooks.run.thread and (hooks.run, hooks.run.steps)


def running() -> RunState | None:
    """A library may keep a stand-in, and call it later or from another thread."""
    run = hooks.run
    return run if run.thread == get_ident() else None

"""The surroundings of one run, which are the same every time.

Inside `with Environment(…)`, the program's own modules are imported afresh, the clock is virtual,
chance gives one fixed sequence, and nothing can reach the outside. The environment also keeps what
the run has shown, where the program's own `except` cannot hide it.

An installed package is imported once, in the real surroundings.
"""

import _signal  # type: ignore[import-not-found]
import _thread
import builtins
import gc
import importlib._bootstrap
import io
import os
import random
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, tzinfo
from functools import cache, wraps
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source
from pathlib import Path
from threading import get_ident
from time import monotonic
from traceback import walk_stack
from types import AsyncGeneratorType, CoroutineType, FrameType, GeneratorType, ModuleType
from typing import Any, NoReturn, Self, TypeVar

from statelab.core.words import shorten
from statelab.programs import sets, watchdog
from statelab.programs.engine import Failure
from statelab.programs.mistakes import Line, Mistake, ProgramError
from statelab.programs.printing import SILENCE, Output, show
from statelab.programs.source import HOOKS, WRITE_AN_ASSERT, Site, Sources, is_own_file
from statelab.programs.values import as_python, not_awaited

T = TypeVar("T")

#: The real time that a program's code may take without reaching a wait.
MAX_SECONDS = 5
_ROUNDS_BETWEEN_LOOKS = 100

#: The virtual clock starts at noon on 1 January 2025, UTC, on a machine that has been up for a day.
EPOCH, UPTIME = 1_735_732_800, 86_400
#: Each reading of the clock is later than the last by this many seconds, as on a real machine.
_TICK = 1e-6

_REFUSED = {
    "opens a socket": "socket.__new__ socket.connect socket.sendto socket.getaddrinfo "
    "socket.gethostbyname socket.gethostbyaddr socket.getnameinfo",
    "starts a process": "subprocess.Popen os.system os.exec os.fork os.forkpty os.posix_spawn "
    "os.spawn os.startfile _posixsubprocess.fork_exec _winapi.CreateProcess",
    "starts a thread": "_thread.start_new_thread _thread.start_joinable_thread",
}
_DEEDS = {event: deed for deed, events in _REFUSED.items() for event in events.split()}


class Halt(BaseException):
    """Unwinds a run whose result is already known. Catching it changes nothing."""


class Environment:
    """On leaving, it raises a `ProgramError` if the run made a mistake."""

    def __init__(self, sources: Sources, output: Output = SILENCE) -> None:
        self.sources, self.output = sources, output
        #: The first thing that went wrong, such as an assert that failed.
        self.failure: Failure | None = None
        #: Something that makes any verdict meaningless.
        self.mistake: Mistake | None = None
        #: Set with either of those, and by Ctrl-C.
        self.is_halted = False
        #: The asserts that have run.
        self.asserted: set[Site] = set()
        #: The left side of the last comparison that an assert made: its code and its value.
        self.measured: tuple[str, object] | None = None
        #: The last `while` loop with an await in it that has begun a round.
        self.waiting_loop: Site | None = None
        #: Virtual seconds since the run began.
        self.now = 0.0
        #: Readings of the clock, draws of chance and opened files. Each may change what comes next.
        self.inputs = 0
        self.used_chance = False
        #: The line of a `time.sleep` in a thread. Other code would really move during it.
        self.sleep_in_a_thread: Line | None = None
        #: Whether a package has given code of the program's own to a pool of threads.
        self.used_a_pool = False
        self.is_in_a_thread = False
        #: Whoever drives the run adds one for each step, which restarts the time limit.
        self.steps = 0
        self.is_interrupted = False
        self._thread: int | None = None
        self._ticks = self._rounds = 0
        self._last_look = -1, 0.0
        self._own_modules: list[str] = []
        self._chance: random.Random | None = None

    def __enter__(self) -> Self:
        _prepare()
        self._outer, self._thread = (hooks.run, hooks.ran), get_ident()
        hooks.run, hooks.ran = self, None
        self._had_collector, self._path = gc.isenabled(), sys.path
        # The collector would finish old objects in the middle of some runs and not of others.
        gc.disable()
        folder = self.sources.folder
        sys.path = [str(folder), *sys.path] if folder else [*sys.path]
        self._hidden = {n: sys.modules.pop(n) for n in _imported(self.sources) if n in sys.modules}
        self._originals = replace_names(_STAND_INS)
        self._catches_interrupt = _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler
        if self._catches_interrupt:
            with suppress(ValueError):  # Only the main thread gets signals.
                _signal.signal(_signal.SIGINT, _interrupt)
        return self

    def __exit__(self, kind: object, error: BaseException | None, _: object) -> bool:
        if isinstance(error, Halt):
            from traceback import clear_frames  # It is slow to import, and few runs need it.

            # A call that was never awaited must end inside the run, or Python would warn of it.
            cause: BaseException | None = error
            while cause:
                clear_frames(cause.__traceback__)
                cause = cause.__context__
        if self._catches_interrupt:
            with suppress(ValueError):
                _signal.signal(_signal.SIGINT, _signal.default_int_handler)
        replace_names(self._originals)
        for name in self._own_modules:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)
        sys.path = self._path
        sets.arrivals.clear()
        hooks.run, hooks.ran = self._outer
        self._thread = None
        if self._had_collector:
            gc.enable()
        if self.is_interrupted:
            raise KeyboardInterrupt from None
        if mistake := self.mistake or (error if isinstance(error, Mistake) else None):
            raise ProgramError(mistake) from None
        return isinstance(error, Halt)

    def end(self, failure: Failure) -> None:
        """Settle the run's verdict, unless something has already."""
        if not self.is_halted:
            self.failure, self.is_halted = failure, True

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
        return self.now + self._ticks * _TICK

    def chance(self) -> random.Random:
        self.inputs += 1
        self.used_chance = True
        self._chance = self._chance or random.Random(0)
        return self._chance

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The real surroundings, for as long as a package takes to import."""
        stand_ins, self._thread = replace_names(self._originals), None
        sys.stdout = sys.stderr = _STREAM
        try:
            with watchdog.memory_not_counted():
                yield
        finally:
            replace_names(stand_ins)
            self._thread = get_ident()
            self.steps += 1

    # The rewritten code calls the methods from here on. source.py says where.

    make_set = sets.OrderedSet
    in_order = staticmethod(sets.in_order)
    show = staticmethod(show)

    def measure(self, code: str, value: T) -> T:
        self.measured = code, value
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
        words = str(message[0]) if message else ""
        if not (words and isinstance(message[0], str)):
            name, value = self.measured or ("", None)
            if not words and name and code.startswith(name):
                words = f"{name} is {as_python(value)}"
            words = f"assert {shorten(code, 120)} fails{': ' if words else ''}{words}."
        self.end(Failure("failed", shorten(words, 300), Line(*line)))
        return AssertionError(*message)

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
        elif self._thread and monotonic() - self._last_look[1] > MAX_SECONDS:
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
            if not (run := _running()):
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
        #: Outside any run, this is an environment that nobody has entered or will read.
        self.run = Environment(Sources())
        #: The first function of the program's own that has run since this was last cleared.
        self.ran: str | None = None


hooks = _Hooks()
setattr(builtins, HOOKS, hooks)


def is_standard(scope: dict[str, Any]) -> bool:
    """Whether these are the globals of a module of the standard library, or of statelab."""
    name = str(scope.get("__name__"))
    package = name.partition(".")[0]
    is_library = package in sys.stdlib_module_names or package == "statelab"
    return is_library and not hooks.run.sources.specs.get(name)


def is_called_by_a_library() -> bool:
    """Whether the nearest caller that is not in the standard library is an installed package."""
    frame: FrameType | None = sys._getframe(2)
    while frame and frame.f_globals.get("__package__") != __package__:
        if not is_standard(frame.f_globals):
            return frame.f_code.co_filename not in hooks.run.sources
        frame = frame.f_back
    return False


def current_step() -> object:
    """Differs for each step of each run, and is None while no program's code is running."""
    return hooks.run._thread and (hooks.run, hooks.run.steps)


def _running() -> Environment | None:
    """A library may keep a stand-in, and call it later or from another thread."""
    run = hooks.run
    return run if run._thread == get_ident() else None


def replace_names(changes: list[tuple[dict[str, Any], dict[str, Any]]]) -> list[Any]:
    """Change names in modules. Given what this returns, it changes them back."""
    originals = [(names, {name: names[name] for name in new}) for names, new in changes]
    for names, new in changes:
        names.update(new)
    return originals


@cache
def _prepare() -> None:
    """An audit hook can never be removed, so there is one, which does nothing between runs."""

    def audit(event: str, _: object) -> None:
        if (event in _DEEDS or event == "open") and (run := _running()):
            run.inputs += 1
            if event in _DEEDS:
                run.refuse(_DEEDS[event])

    sys.addaudithook(audit)


def _start_thread(*arguments: Any, real: Any = _thread.start_new_thread) -> Any:
    """Python 3.11 tells no audit hook of a new thread."""
    if run := _running():
        run.refuse("starts a thread")
    return real(*arguments)


def _interrupt(*_: object) -> None:
    hooks.run.is_interrupted = hooks.run.is_halted = True
    raise KeyboardInterrupt


def _see_unawaited(call: "CoroutineType[object, object, object]") -> None:
    """A cancel may rightly drop a call. It is a mistake only on the line that made the call."""
    run, line = hooks.run, hooks.run.line()
    if line and not run.is_halted and sys._getframe(1).f_code.co_filename == line.file:
        text = run.sources[line.file].text.split("\n")[line.number - 1 : line.number]
        if f"{call.__name__}(" in "".join(text):
            with suppress(Halt):
                run.stop(not_awaited(call), line)


class _Stream(io.TextIOBase):
    """A log handler keeps the stream that it was given, so one stream serves every run."""

    def write(self, text: str) -> int:
        return hooks.run.output.write(text)

    def close(self) -> None:
        """The next run may print too."""


_STREAM = _Stream()


# The clock and chance.


def _clock(real: Callable[[], Any], start: float, unit: int | None) -> Callable[[], Any]:
    @wraps(real)
    def read() -> Any:
        if not (run := _running()):
            return real()
        seconds = run.read_clock(sys._getframe(1))
        return int(start) * unit + round(seconds * unit) if unit else start + seconds

    return read


def _calendar(real: Callable[..., Any]) -> Callable[..., Any]:
    return wraps(real)(lambda seconds=None: real(time.time() if seconds is None else seconds))


def _strftime(form: str, *moment: Any, real: Callable[..., str] = time.strftime) -> str:
    return real(form, *(moment or [time.localtime()]))


def _sleep(seconds: float, real: Callable[[float], None] = time.sleep) -> None:
    if run := _running():
        run.now += max(seconds, 0)
        if run.is_in_a_thread and not is_called_by_a_library():
            run.sleep_in_a_thread = run.line()
    else:
        real(seconds)


def _draw(real: Callable[..., Any], name: str) -> Callable[..., Any]:
    @wraps(real)
    def draw(*arguments: Any, **options: Any) -> Any:
        run = _running()
        return (getattr(run.chance(), name) if run else real)(*arguments, **options)

    return draw


def _seed(
    self: random.Random, a: Any = None, version: int = 2, real: Any = random.Random.seed
) -> None:
    """A generator with no seed would take one from the operating system."""
    run = _running()
    real(self, run.chance().getrandbits(64) if run and a is None else a, version)


class _Seeded(random.Random):
    seed = _seed


# The program's own modules.


class _OwnModules:
    """Finds and loads a module of the program's own, from code that is compiled once."""

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        run = _running()
        found = run.sources.specs.get(name) if run else None
        if not (run and found):
            return None
        run._own_modules.append(name)
        spec = ModuleSpec(name, self if found.origin else None, origin=found.origin)  # type: ignore[arg-type]
        spec.has_location = bool(found.origin)
        if found.submodule_search_locations is not None:
            spec.submodule_search_locations = list(found.submodule_search_locations)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        run, path = hooks.run, Path(module.__file__ or "")
        file = os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
        if file not in run.sources:
            with run.paused():
                run.sources.add(decode_source(path.read_bytes()), file)
        exec(run.sources[file].code, vars(module))


def _own_spec(name: str) -> ModuleSpec | None:
    parent = name.rpartition(".")[0]
    if name in sys.builtin_module_names or (parent and parent not in sys.modules):
        return None
    spec = PathFinder.find_spec(
        name, getattr(sys.modules[parent], "__path__", []) if parent else None
    )
    if spec is None:
        return None
    # A folder with no __init__.py is a package with no file.
    files = (
        [spec.origin]
        if spec.origin
        else [f"{p}/_.py" for p in spec.submodule_search_locations or ()]
    )
    if not all(map(is_own_file, files)):
        return None
    if spec.submodule_search_locations is not None:
        spec.submodule_search_locations = list(spec.submodule_search_locations)
    return spec


def _import(name: str, hook: Any, real: Any = vars(importlib._bootstrap)["_find_and_load"]) -> Any:
    """Python calls this for each module that is not imported yet."""
    run = _running()
    if not run or name in sys.modules:
        return real(name, hook)
    if (parent := name.rpartition(".")[0]) and parent not in sys.modules:
        _import(parent, hook)
    if name not in run.sources.specs:
        run.sources.specs[name] = _own_spec(name)
    if not run.sources.specs[name]:
        with run.paused():
            return real(name, hook)
    finder = _OwnModules()
    sys.meta_path.insert(0, finder)
    try:
        return real(name, hook)
    finally:
        sys.meta_path.remove(finder)


def _imported(sources: Sources) -> list[str]:
    """The modules of someone's own that the caller had imported, which a run must not share."""
    if sources.imported is None:
        modules = list(sys.modules.items()) if sources.folder else []
        sources.imported = [name for name, module in modules if _is_own_module(name, module)]
    return sources.imported


def _is_own_module(name: str, module: object) -> bool:
    scope = vars(module) if isinstance(module, ModuleType) else {}
    if name == "__main__" or "__shown_as__" in scope:  # The second is a module of a lab.
        return False
    if isinstance(file := scope.get("__file__"), str):
        return is_own_file(file)
    folders = getattr(scope.get("__path__"), "_path", ())
    return bool(folders) and all(is_own_file(f"{folder}/__init__.py") for folder in folders)


_CLOCKS = {"time": EPOCH, "monotonic": UPTIME, "perf_counter": UPTIME}
_STAND_INS: list[tuple[dict[str, Any], dict[str, Any]]] = [
    (
        vars(time),
        {
            **{n: _clock(getattr(time, n), start, None) for n, start in _CLOCKS.items()},
            **{
                f"{n}_ns": _clock(getattr(time, f"{n}_ns"), start, 10**9)
                for n, start in _CLOCKS.items()
            },
            **{name: _calendar(getattr(time, name)) for name in ("localtime", "gmtime", "ctime")},
            "strftime": _strftime,
            "sleep": _sleep,
        },
    ),
    (
        vars(random),
        {
            **{n: _draw(vars(random)[n], n) for n in random.__all__ if hasattr(random.Random, n)},
            "Random": _Seeded,
            "_urandom": _draw(os.urandom, "randbytes"),
        },
    ),
    (vars(_thread), {"start_new_thread": _start_thread}),
    (vars(threading), dict.fromkeys(vars(threading).keys() & {"_start_new_thread"}, _start_thread)),
    (vars(os), {"urandom": _draw(os.urandom, "randbytes")}),
    (vars(warnings), {"_warn_unawaited_coroutine": _see_unawaited}),
    (vars(importlib._bootstrap), {"_find_and_load": _import}),
    (
        vars(sys),
        {
            # Nobody can type into a check, so `input` meets the end of its file.
            "stdin": io.StringIO(),
            "stdout": _STREAM,
            "stderr": _STREAM,
            "unraisablehook": lambda _: None,
        },
    ),
]

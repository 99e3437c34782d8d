"""The surroundings of one run, which are the same every time.

Inside `with Environment(…)`, the program's own modules are imported afresh, the clock is virtual,
chance gives one fixed sequence, and nothing can reach the outside.
"""

import _signal  # type: ignore[import-not-found]
import _thread
import gc
import importlib._bootstrap
import io
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from threading import get_ident
from traceback import clear_frames
from types import CoroutineType
from typing import Any, Self

from statelab.programs.mistakes import Mistake, ProgramError
from statelab.programs.runtime import sets, watchdog
from statelab.programs.runtime.clock import CLOCK_AND_CHANCE
from statelab.programs.runtime.hooks import (
    Halt,
    RunState,
    hooks,
    running,
)
from statelab.programs.runtime.imports import find_and_load, imported_by_the_caller
from statelab.programs.runtime.values import not_awaited

#: Pairs of a module's globals, and new values for some of them.
Names = list[tuple[dict[str, Any], dict[str, Any]]]

_REFUSED = {
    "opens a socket": "socket.__new__ socket.connect socket.sendto socket.getaddrinfo "
    "socket.gethostbyname socket.gethostbyaddr socket.getnameinfo",
    "starts a process": "subprocess.Popen os.system os.exec os.fork os.forkpty os.posix_spawn "
    "os.spawn os.startfile _posixsubprocess.fork_exec _winapi.CreateProcess",
    "starts a thread": "_thread.start_new_thread _thread.start_joinable_thread",
}
_DEEDS = {event: deed for deed, events in _REFUSED.items() for event in events.split()}


class Environment(RunState):
    """The surroundings of one run. On exit, it raises `ProgramError` if the run made a mistake."""

    def __enter__(self) -> Self:
        _prepare()
        self._outer, self.thread = (hooks.run, hooks.ran), get_ident()
        hooks.run, hooks.ran = self, None
        self._had_collector, self._path = gc.isenabled(), sys.path
        # The collector would finish old objects in the middle of some runs and not of others.
        gc.disable()
        folder = self.sources.folder
        sys.path = [str(folder), *sys.path] if folder else [*sys.path]
        self._hidden = {
            n: sys.modules.pop(n) for n in imported_by_the_caller(self.sources) if n in sys.modules
        }
        self._originals = replace_names(_STAND_INS)
        self._catches_interrupt = _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler
        if self._catches_interrupt:
            with suppress(ValueError):  # Only the main thread gets signals.
                _signal.signal(_signal.SIGINT, _interrupt)
        return self

    def __exit__(self, kind: object, error: BaseException | None, _: object) -> bool:
        if isinstance(error, Halt):
            # A call that was never awaited must end inside the run, or Python would warn of it.
            cause: BaseException | None = error
            while cause:
                clear_frames(cause.__traceback__)
                cause = cause.__context__
        if self._catches_interrupt:
            with suppress(ValueError):
                _signal.signal(_signal.SIGINT, _signal.default_int_handler)
        set_names(self._originals)
        for name in self.own_modules:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)
        sys.path = self._path
        sets.arrivals.clear()
        hooks.run, hooks.ran = self._outer
        self.thread = None
        if self._had_collector:
            gc.enable()
        if self.is_interrupted:
            raise KeyboardInterrupt from None
        if mistake := self.mistake or (error if isinstance(error, Mistake) else None):
            raise ProgramError(mistake) from None
        return isinstance(error, Halt)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Restore the real surroundings while a package is imported."""
        stand_ins, self.thread = replace_names(self._originals), None
        sys.stdout = sys.stderr = _STREAM
        try:
            with watchdog.memory_not_counted():
                yield
        finally:
            set_names(stand_ins)
            self.thread = get_ident()
            self.steps += 1


def set_names(changes: Names) -> None:
    for names, new in changes:
        names.update(new)


def replace_names(changes: Names) -> Names:
    """Like `set_names`, and gives the changes that undo it."""
    originals = [(names, {name: names[name] for name in new}) for names, new in changes]
    set_names(changes)
    return originals


@cache
def _prepare() -> None:
    """Install one audit hook, which does nothing between runs. A hook can never be removed."""

    def audit(event: str, _: object) -> None:
        if (event in _DEEDS or event == "open") and (run := running()):
            run.inputs += 1
            if event in _DEEDS:
                run.refuse(_DEEDS[event])

    sys.addaudithook(audit)


def _start_thread(*arguments: Any, real: Any = _thread.start_new_thread) -> Any:
    """Python 3.11 tells no audit hook of a new thread."""
    if run := running():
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
    """One stream that serves every run, since a log handler keeps the stream that it was given."""

    def write(self, text: str) -> int:
        return hooks.run.output.write(text)

    def close(self) -> None:
        """Do nothing, because the next run may print too."""


_STREAM = _Stream()


_STAND_INS: Names = [
    *CLOCK_AND_CHANCE,
    (vars(_thread), {"start_new_thread": _start_thread}),
    (vars(threading), dict.fromkeys(vars(threading).keys() & {"_start_new_thread"}, _start_thread)),
    (vars(warnings), {"_warn_unawaited_coroutine": _see_unawaited}),
    (vars(importlib._bootstrap), {"_find_and_load": find_and_load}),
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

"""Follow a learner's code line by line, to stop it and to say where it went wrong."""

import sys
from collections.abc import Callable, Container
from opcode import opmap
from types import FrameType
from typing import Any, NoReturn, TypeVar

from statelab.programs.mistakes import LEARNERS_FILE, Line, Mistake, explain

T = TypeVar("T")

MAX_LINES = 100_000
#: Python 3.11 reports no line in `while True: pass`, so in such code instructions are counted too.
_JUMP_TO_ITSELF = bytes([opmap["JUMP_BACKWARD"], 1])


class _Stop(BaseException):
    """Python stops tracing when a tracer raises. If a bare `except` drops this, tracing resumes."""

    def __init__(self, resume: Callable[[], None]) -> None:
        self._resume = resume

    def __del__(self) -> None:
        self._resume()


class Watch:
    """One stretch of a learner's code. A loop that runs none of their lines is not seen here."""

    endless_advice = "Nothing else moves while your function runs, so it has nothing to wait for."

    def __init__(
        self,
        changed: Callable[[], object] = lambda: False,
        files: Container[str] = (LEARNERS_FILE,),
    ) -> None:
        #: The learner's line that ran last.
        self.line: int | None = None
        #: The line after which `changed` first became true.
        self.changed_on: int | None = None
        self.files = files
        self._file = LEARNERS_FILE
        self._changed = changed
        self._lines_left = MAX_LINES
        self._instructions = 0
        self._stop: Mistake | None = None
        self._is_running = False

    def run(self, action: Callable[[], T]) -> T:
        """What `action` returns. Whatever it raises becomes a `Mistake`."""
        earlier = sys.gettrace()
        self._is_running = True
        sys.settrace(self._trace)
        try:
            result = action()
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and LEARNERS_FILE not in self.files:
                raise  # Someone pressed Ctrl-C. In an editor, nobody can.
            raise self._stop or explain(error, self.files) from None
        finally:
            self._is_running = False
            sys.settrace(earlier)
        if self._stop:  # A bare `except` swallowed it.
            raise self._stop
        return result

    def stop(self, message: str, line: int | None = None) -> NoReturn:
        number = line or self.line
        self._stop = self._stop or Mistake.at(Line(self._file, number) if number else None, message)
        raise _Stop(self._resume) if self._is_running else self._stop

    def _resume(self) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and self._is_running:
            if frame.f_code.co_filename in self.files:
                sys.settrace(self._trace)
                frame.f_trace = self._trace
            frame = frame.f_back

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        self._instructions = self._instructions + 1 if event == "opcode" else 0
        if 0 < self._instructions < MAX_LINES:
            return self._trace
        if frame.f_code.co_filename not in self.files:
            return None
        if event == "call" and _JUMP_TO_ITSELF in frame.f_code.co_code:
            frame.f_trace_opcodes = True
        if self.changed_on is None and self._changed():
            self.changed_on = self.line
        self._file, self.line = frame.f_code.co_filename, frame.f_lineno or self.line
        self._lines_left -= event == "line"
        if self._lines_left < 0 or self._instructions or (self._stop and event == "line"):
            self.stop(
                f"Your code was stopped after {MAX_LINES:,} lines, in what looks like an endless "
                f"loop. {self.endless_advice}"
            )
        return self._trace

"""Follow a learner's code line by line, to stop it and to say where it went wrong."""

import sys
from collections.abc import Callable, Collection
from types import FrameType
from typing import NoReturn, TypeVar

from statelab.programs.mistakes import LEARNERS_FILE, Line, Mistake, explain
from statelab.programs.monitor import Monitor
from statelab.programs.tracer import Tracer

T = TypeVar("T")

MAX_LINES = 100_000
_Tracer = Monitor if sys.version_info >= (3, 14) else Tracer


class Watch:
    """One stretch of a learner's code. A loop that runs none of their lines is not seen here."""

    endless_advice = "Nothing else moves while your function runs, so it has nothing to wait for."

    def __init__(
        self,
        changed: Callable[[], object] = lambda: False,
        files: Collection[str] = (LEARNERS_FILE,),
        see_call: Callable[[str, str], None] | None = None,
    ) -> None:
        #: The learner's line that ran last.
        self.line: int | None = None
        #: The line after which `changed` first became true.
        self.changed_on: int | None = None
        self.files = files
        self._file = LEARNERS_FILE
        self._changed = changed
        self._lines_left = MAX_LINES
        self._stop: Mistake | None = None
        self._tracer = _Tracer(files, self._see_line, see_call)

    def run(self, action: Callable[[], T]) -> T:
        """What `action` returns. Whatever it raises becomes a `Mistake`."""
        try:
            with self._tracer:
                result = action()
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and LEARNERS_FILE not in self.files:
                raise  # Someone pressed Ctrl-C. In an editor, nobody can.
            raise self._stop or explain(error, self.files) from None
        if self._stop:  # A bare `except` swallowed it.
            raise self._stop
        return result

    def stop(self, message: str, line: int | None = None) -> NoReturn:
        number = line or self.line
        self._stop = self._stop or Mistake.at(Line(self._file, number) if number else None, message)
        raise self._tracer.interruption() if self._tracer.is_on else self._stop

    def _see_line(self, frame: FrameType, is_new: bool) -> None:
        if self.changed_on is None and self._changed():
            self.changed_on = self.line
        self._file, self.line = frame.f_code.co_filename, frame.f_lineno or self.line
        self._lines_left -= is_new
        if self._lines_left < 0 or (self._stop and is_new):
            self.stop(
                f"Your code was stopped after {MAX_LINES:,} lines, in what looks like an endless "
                f"loop. {self.endless_advice}"
            )

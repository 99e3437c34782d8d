"""Follow a learner's code line by line, to stop it and to say where it went wrong."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

from statelab.authoring.mistakes import LEARNERS_FILE, Mistake, explain

T = TypeVar("T")

MAX_LINES = 100_000


class Watch:
    """One stretch of a learner's code. A loop that runs none of their lines is not seen here."""

    def __init__(self, changed: Callable[[], bool] = lambda: False) -> None:
        #: The learner's line that ran last.
        self.line: int | None = None
        #: The line after which `changed` first became true.
        self.changed_on: int | None = None
        self._changed = changed
        self._lines_left = MAX_LINES
        self._stop: Mistake | None = None

    def run(self, action: Callable[[], T]) -> T:
        """What `action` returns. Whatever it raises becomes a `Mistake`."""
        earlier = sys.gettrace()
        sys.settrace(self._trace)
        try:
            result = action()
        except BaseException as error:
            raise self._stop or explain(error) from None
        finally:
            sys.settrace(earlier)
        if self._stop:  # A bare `except` swallowed it.
            raise self._stop
        return result

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code.co_filename != LEARNERS_FILE:
            return None
        if self.changed_on is None and self._changed():
            self.changed_on = self.line
        self.line = frame.f_lineno or self.line
        self._lines_left -= event == "line"
        if self._lines_left < 0:
            self._stop = Mistake(
                f"Your code was stopped after {MAX_LINES:,} lines, in what looks like an endless "
                "loop. Nothing else moves while your function runs, so it has nothing to wait for.",
                self.line,
            )
            raise self._stop
        return self._trace

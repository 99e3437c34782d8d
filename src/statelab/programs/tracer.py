"""Report the lines and calls of a learner's code, with `sys.settrace` and `sys.setprofile`."""

import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from opcode import opmap
from types import FrameType
from typing import Any

#: Python 3.11 reports no line in `while True: pass`, so such code is traced by instruction.
_JUMP_TO_ITSELF = bytes([opmap["JUMP_BACKWARD"], 1])


class Interruption(BaseException):
    """Python stops tracing when a tracer raises. If a bare `except` drops this, tracing resumes."""

    def __init__(self, resume: Callable[[], None]) -> None:
        self._resume = resume

    def __del__(self) -> None:
        self._resume()


@dataclass
class Tracer:
    files: Collection[str]
    #: Given a frame of those files, and whether it starts a line or another round of a loop.
    see_line: Callable[[FrameType, bool], None]
    #: Given the module and the qualified name of what those files call.
    see_call: Callable[[str, str], None] | None
    is_on: bool = False

    def __enter__(self) -> None:
        self._earlier = sys.gettrace(), sys.getprofile()
        self.is_on = True
        if self.see_call:
            sys.setprofile(self._profile)
        sys.settrace(self._trace)

    def __exit__(self, *_: object) -> None:
        self.is_on = False
        sys.settrace(self._earlier[0])
        sys.setprofile(self._earlier[1])

    def interruption(self) -> BaseException:
        """What to raise from `see_line` or `see_call`, to stop the code."""
        return Interruption(self._resume)

    def _resume(self) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and self.is_on:
            if frame.f_code.co_filename in self.files:
                sys.settrace(self._trace)
                frame.f_trace = self._trace
            frame = frame.f_back

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code.co_filename not in self.files:
            return None
        if event == "call" and _JUMP_TO_ITSELF in frame.f_code.co_code:
            frame.f_trace_opcodes = True
        is_round = event == "opcode" and frame.f_code.co_code.startswith(
            _JUMP_TO_ITSELF, frame.f_lasti
        )
        if is_round or event != "opcode":
            self.see_line(frame, is_round or event == "line")
        return self._trace

    def _profile(self, frame: FrameType, event: str, function: Any) -> None:
        assert self.see_call
        is_own = frame.f_code.co_filename in self.files
        if event == "c_call" and is_own:
            self.see_call(*builtins_name(function))
        elif event == "call" and not is_own:
            caller = frame.f_back
            if caller and caller.f_code.co_filename in self.files:
                self.see_call(str(frame.f_globals.get("__name__")), frame.f_code.co_qualname)


def builtins_name(function: Any) -> tuple[str, str]:
    """The module and the name of a function or a method that is written in C."""
    owner = getattr(function, "__objclass__", getattr(function, "__self__", None))
    kind = owner if isinstance(owner, type) else type(owner)
    return getattr(function, "__module__", None) or kind.__module__, function.__name__

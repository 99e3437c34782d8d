"""A tracer for Python 3.14, which is the browser's.

There, each `sys.settrace` rewrites every running function, which doubles the time of a check.
With `sys.monitoring` only a learner's functions are rewritten, once.
"""

import atexit
import sys
from functools import lru_cache
from types import BuiltinFunctionType, CodeType, FunctionType, MethodDescriptorType
from typing import Any

from statelab.programs.outside import plain_function
from statelab.programs.tracer import Tracer, builtins_name

_monitoring: Any = vars(sys).get("monitoring")
#: Python sets 0, 1, 2 and 5 aside for debuggers and the like.
_TOOL = 4

#: The monitors that are on. The last one is told.
_active: list["Monitor"] = []
#: Every file that has been monitored.
_files: set[str] = set()


class Monitor(Tracer):
    def __enter__(self) -> None:
        if not _files:
            _register()
        if not _files.issuperset(self.files):
            _files.update(self.files)
            _monitoring.restart_events()
        self.is_on = True
        _active.append(self)

    def __exit__(self, *_: object) -> None:
        self.is_on = False
        _active.pop()

    def _resume(self) -> None:
        """Monitoring goes on after an exception."""


def _register() -> None:
    events = _monitoring.events
    _monitoring.use_tool_id(_TOOL, "statelab")
    callbacks = {
        events.PY_START: _on_start,
        events.PY_RESUME: _on_resume,
        events.LINE: _on_line,
        events.JUMP: _on_jump,
        events.CALL: _on_call,
    }
    for event, callback in callbacks.items():
        _monitoring.register_callback(_TOOL, event, callback)
    _monitoring.set_events(_TOOL, events.PY_START)
    atexit.register(_monitoring.free_tool_id, _TOOL)


def _watching(code: CodeType) -> Monitor | None:
    return _active[-1] if _active and code.co_filename in _active[-1].files else None


def _on_start(code: CodeType, _: int) -> object:
    if _watching(code):
        events = _monitoring.events
        wanted = events.PY_RESUME | events.LINE | events.JUMP | events.CALL
        _monitoring.set_local_events(_TOOL, code, wanted)
    elif code.co_filename in _files:
        return None  # It may be watched the next time.
    return _monitoring.DISABLE


def _on_resume(code: CodeType, _: int) -> None:
    if monitor := _watching(code):
        monitor.see_line(sys._getframe(1), False)


def _on_line(code: CodeType, _: int) -> None:
    if monitor := _watching(code):
        monitor.see_line(sys._getframe(1), True)


def _on_jump(code: CodeType, source: int, target: int) -> object:
    """A loop within one line starts no new line."""
    if target > source or _line_at(code, source) != _line_at(code, target):
        return _monitoring.DISABLE
    if monitor := _watching(code):
        monitor.see_line(sys._getframe(1), True)
    return None


@lru_cache
def _line_at(code: CodeType, offset: int) -> int | None:
    return next(line for start, end, line in code.co_lines() if start <= offset < end)


def _on_call(code: CodeType, _: int, called: object, first_argument: object) -> None:
    if not ((monitor := _watching(code)) and monitor.see_call):
        return
    if isinstance(called, type) and not issubclass(called, BaseException):
        monitor.see_call(called.__module__, called.__qualname__)
    # A call from C, as in `map(random.choice, …)`, is not reported. So the argument counts too.
    for function in map(plain_function, (called, first_argument)):
        if isinstance(function, BuiltinFunctionType | MethodDescriptorType):
            monitor.see_call(*builtins_name(function))
        elif isinstance(function, FunctionType):
            monitor.see_call(str(function.__module__), function.__qualname__)

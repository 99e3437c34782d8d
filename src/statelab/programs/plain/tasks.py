"""The tasks of one run: what each is called, where it waits, and whose work it does."""

import asyncio
import gc
import re
from collections.abc import Coroutine, Iterator
from types import FrameType
from typing import Any

from statelab.programs.mistakes import Line
from statelab.programs.plain.calls import Call, Wait
from statelab.programs.runtime.environment import Environment
from statelab.programs.runtime.hooks import hooks, is_standard

_COUNT_A_TASK = "gather.<locals>._done_callback", "TaskGroup._on_task_done"
#: These callbacks only do the bookkeeping of `asyncio.shield`. They differ between versions of
#: Python.
_TIDY_A_SHIELD = (
    "shield.<locals>._outer_done_callback",
    "shield.<locals>._clear_awaited_by_callback",
    "_log_on_exception",
)


class Task(asyncio.Task[Any]):
    #: The task's place in the order of creation. asyncio keeps tasks in sets, and this fixes their
    #: order.
    number = 0

    def __hash__(self) -> int:
        return self.number

    def cancel(self, msg: Any = None) -> bool:
        """Cancel the task. asyncio's own method would also forget a dead task's exception.

        That would hide its failure.
        """
        return not self.done() and super().cancel(msg)


class Tasks:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        #: Every task of the run, in the order of creation.
        self.tasks: list[asyncio.Task[Any]] = []
        #: The tasks that an installed package has started.
        self.library_tasks: set[asyncio.Task[Any]] = set()
        #: Exceptions that asyncio would only have logged.
        self.logged: list[BaseException] = []
        self._names: dict[str, int] = {}

    def name_of(self, task: Any) -> str:
        """A task is named for its function, unless the program gave it a name."""
        if task is None:
            return "loop"
        if name := getattr(task, "name_in_schedule", None):
            return name  # type: ignore[no-any-return]
        name, call = task.get_name(), task.get_coro()
        if name.startswith("Task-") or task in self.library_tasks:
            code = getattr(call, "cr_code", None)
            is_own = code and code.co_filename in self.environment.sources
            name = (None if is_own else hooks.ran) or getattr(call, "__name__", "task")
        if not name.isidentifier():
            name = (
                re.sub(r"[^\w-]+", "-", name.replace("<module>", "main"))[:40].strip("-") or "task"
            )
        task.name_in_schedule = name = self.unique(name)
        return name

    def unique(self, name: str) -> str:
        self._names[name] = count = self._names.get(name, 0) + 1
        return name if count == 1 else self.unique(f"{name}-{count}")

    def line_of(self, task: "asyncio.Task[Any]") -> Line | None:
        """The innermost line of the program's own at which a task waits."""
        own = [f for f in frames_of(task) if f.f_code.co_filename in self.environment.sources]
        return Line(own[-1].f_code.co_filename, own[-1].f_lineno) if own else None

    def last_line(self) -> Line | None:
        """The line at which the newest task with code of the program's own waits."""
        return next(filter(None, map(self.line_of, reversed(self.tasks))), None)

    def is_programs(self, call: Call) -> bool:
        """Whether a call is the program's, or asyncio's on its behalf, and not a library's."""
        if call._cancelled or self.wakes_nobody(call):
            return False
        sources, libraries = self.environment.sources, self.library_tasks
        if task := call.owner if isinstance(call, Wait) else call.task:
            frames = [frame for frame in frames_of(task) if not is_standard(frame.f_globals)]
            if frames and getattr(task.get_coro(), "cr_suspended", True):
                return frames[-1].f_code.co_filename in sources
            return task not in libraries
        function = getattr(call._callback, "func", call._callback)
        if (scope := getattr(function, "__globals__", None)) and not is_standard(scope):
            return function.__code__.co_filename in sources
        if call._args and isinstance(call._args[0], asyncio.Task):
            return call._args[0] not in libraries
        return not libraries

    def wakes_nobody(self, call: Call) -> bool:
        """Whether a call only tells `gather` or a `TaskGroup` that a task, not the last, is done.

        Or it tidies up after a shield. A choice before such a call would only make two schedules
        of one.
        """
        callback = call._callback
        if (name := getattr(callback, "__qualname__", "")) not in _COUNT_A_TASK:
            return name in _TIDY_A_SHIELD
        if call._args[0].cancelled() or call._args[0]._exception is not None:
            return False
        for task in self.tasks:
            for other, _ in task._callbacks or ():
                if other == callback:
                    return True
        return False

    def name_for(self, call: Call) -> str:
        """Name a callback that belongs to no task after the task whose end it reports."""
        if isinstance(call, Wait):
            return call.name
        about = [value for value in (call.task, *call._args[:1]) if isinstance(value, asyncio.Task)]
        task, hooks.ran = about[0] if about else None, None
        # A library's task gets its name from the first function of the program's that it runs.
        if task in self.library_tasks and not hasattr(task, "name_in_schedule"):
            task = None
        return self.name_of(task)


def frames_of(task: "asyncio.Task[Any]") -> Iterator[FrameType]:
    """From a task's function to the innermost one that it waits in."""
    call: Any = task.get_coro()
    while call is not None:
        if type(call).__name__.startswith("async_generator_a"):
            call = gc.get_referents(call)[0]  # Nothing else leads to the generator that is awaited.
        if frame := getattr(call, "cr_frame", None) or getattr(call, "ag_frame", None):
            yield frame
        call = getattr(call, "cr_await", None) or getattr(call, "ag_await", None)


def unwind(call: Coroutine[Any, Any, object] | Any) -> None:
    """Unwind a task now, so that its `finally` cannot run in the middle of a later run."""
    for _ in range(10):  # A `finally` that awaits holds the coroutine open, once for each await.
        try:
            call.close()
        except BaseException:
            continue
        return

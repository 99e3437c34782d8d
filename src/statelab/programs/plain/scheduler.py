"""Puts statelab's loops in place of asyncio's for one run, and clears the run away afterwards."""

import asyncio
from collections.abc import Generator
from types import SimpleNamespace, coroutine
from typing import Any

from statelab.programs.plain.loop import Loop, Observer
from statelab.programs.plain.tasks import Tasks, unwind
from statelab.programs.runtime.environment import Environment, Names, replace_names, set_names
from statelab.programs.runtime.hooks import is_called_by_a_library
from statelab.programs.runtime.sets import OrderedSet
from statelab.programs.tree import Execution


class Scheduler(Tasks):
    """What the loops of one run share. A program may call `asyncio.run` more than once."""

    def __init__(
        self, environment: Environment, execution: Execution, observer: Observer | None = None
    ) -> None:
        super().__init__(environment)
        self.execution, self.observer = execution, observer
        self.loops: list[Loop] = []
        self.started_a_task = False
        self._current: asyncio.AbstractEventLoop | None = None

    def __enter__(self) -> None:
        """Become asyncio's source of loops. A browser or a notebook has one running already."""
        self._outer_loop = running = asyncio._get_running_loop()
        self._outer_task = task = running and asyncio.current_task(running)
        if running and task:
            asyncio._leave_task(running, task)
        asyncio._set_running_loop(None)
        events = {"_event_loop_policy": self, "new_event_loop": self.new_event_loop}
        self._originals = replace_names([(vars(asyncio.events), events), *_STAND_INS])

    def __exit__(self, *_: object) -> None:
        self.started_a_task = bool(self.tasks)
        for task in self.tasks:
            task._log_destroy_pending = task._log_traceback = False  # type: ignore[attr-defined]
            if not task.done():
                unwind(task.get_coro())
            # asyncio would otherwise search the tasks of old runs, until they are collected.
            asyncio._unregister_task(task)
        for loop in self.loops:
            loop.close()
        set_names(self._originals)
        asyncio._set_running_loop(self._outer_loop)
        if self._outer_loop and self._outer_task:
            asyncio._enter_task(self._outer_loop, self._outer_task)
        # These references make cycles, which only the collector could free, and it is slow.
        self.tasks, self.loops, self.logged, self._originals, self._current = [], [], [], [], None

    # asyncio calls the next three methods on its policy.

    def new_event_loop(self) -> Loop:
        self.loops.append(Loop(self, self.execution, self.observer))
        return self.loops[-1]

    def get_event_loop(self) -> asyncio.AbstractEventLoop:
        self._current = self._current or self.new_event_loop()
        return self._current

    def set_event_loop(self, loop: asyncio.AbstractEventLoop | None) -> None:
        self._current = loop


@coroutine
def _sleep_0() -> Generator[Any, None, None]:
    """What `asyncio.sleep(0)` awaits. In a library it only lets the other tasks run."""
    loop = asyncio._get_running_loop()
    if isinstance(loop, Loop) and not is_called_by_a_library():
        yield from loop.begin_yield()
    else:
        yield


vars(asyncio.tasks).setdefault("set", set)
_STAND_INS: Names = [
    # `as_completed` starts its tasks in the order of a set.
    (vars(asyncio.tasks), {"__sleep0": _sleep_0, "set": OrderedSet}),
    # `asyncio.run` would turn Ctrl-C into a cancel, which the program could catch.
    (
        vars(asyncio.runners),
        {"signal": SimpleNamespace(SIGINT=2, getsignal=int, default_int_handler=None)},
    ),
]

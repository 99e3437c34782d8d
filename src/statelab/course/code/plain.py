"""An answer in a program that is written in plain asyncio."""

import asyncio
import sys
from types import FrameType, ModuleType
from typing import Any

from statelab.course.code.answer import Answer
from statelab.course.code.demands import SlowWork
from statelab.course.code_source import SLOW_SECONDS
from statelab.programs.mistakes import LEARNERS_FILE, raised_at
from statelab.programs.plain.calls import Wait
from statelab.programs.plain.loop import Observer
from statelab.programs.plain.scheduler import Scheduler
from statelab.programs.plain.script import Script
from statelab.programs.runtime.hooks import hooks
from statelab.programs.runtime.printing import SILENCE, Output
from statelab.programs.runtime.source import Sources
from statelab.programs.tree import Execution

#: An answer gets these parts of asyncio. The others lead to the loop, and from there to the checks.
_FOR_ANSWERS = """
    ALL_COMPLETED FIRST_COMPLETED FIRST_EXCEPTION Barrier BoundedSemaphore BrokenBarrierError
    CancelledError Condition Event Future InvalidStateError LifoQueue Lock PriorityQueue Queue
    QueueEmpty QueueFull Semaphore Task TaskGroup TimeoutError as_completed create_task current_task
    ensure_future gather shield sleep timeout to_thread wait wait_for
""".split()  # noqa: SIM905


class AnsweredScript(Script):
    def __init__(self, answer: Answer, seen: SlowWork) -> None:
        super().__init__(answer.portable_text, LEARNERS_FILE)
        self._answer, self._seen = answer, seen

    def start(self, sources: Sources, scope: dict[str, Any]) -> None:
        try:
            self._answer.run(sources, scope, _shared)
        except SystemExit as error:  # An exit would skip the checks, and count as a clean end.
            hooks.run.stop("An answer cannot end the program.", raised_at(error, sources))

    def execute(
        self,
        execution: Execution,
        output: Output = SILENCE,
        sources: Sources | None = None,
        observer: Observer | None = None,
    ) -> Scheduler:
        # The methods that this observer inherits do nothing, which mypy takes for abstract.
        observer = observer or _SlowWorkObserver(self._answer, self._seen)  # type: ignore[abstract]
        return super().execute(execution, output, sources, observer)


class _SlowWorkObserver(Observer):
    def __init__(self, answer: Answer, seen: SlowWork) -> None:
        self._above, self._seen = range(answer.lines.start), seen
        self._waits: dict[int | None, list[Wait]] = {}

    def see_wait(self, wait: Wait) -> None:
        is_slow = wait.kind == "sleep" and wait.length >= SLOW_SECONDS
        if not is_slow or (line := _own_line()) not in self._above:
            return
        running: Any = asyncio.get_running_loop()
        waits = self._waits.setdefault(line, [])
        others = [other for other in waits if other.owner is not wait.owner]
        if others and not self._seen.get(line):
            self._seen[line] = any(o in running.waits and not o.cancelled() for o in others)
        waits.append(wait)


def _own_line() -> int | None:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename != LEARNERS_FILE:
        frame = frame.f_back
    return frame.f_lineno if frame else None


def _shared(value: object) -> object:
    """The tasks share the fixed code's objects, so the answer gets them and not copies."""
    if value is not asyncio:
        return value
    module = ModuleType("asyncio")
    vars(module).update({name: getattr(asyncio, name) for name in _FOR_ANSWERS})
    return module

"""Notice when a run comes back to a state that it has been in, as a loop that polls does."""

import asyncio
from typing import Any

from statelab.programs.plain.calls import Wait
from statelab.programs.plain.tasks import Tasks
from statelab.programs.runtime.heap import fingerprint
from statelab.programs.tree import Execution

#: A state of more objects than this is taken to change at every step.
_MAX_OBJECTS = 5_000


class Revisits:
    def __init__(self, run: Tasks, execution: Execution) -> None:
        self._run, self._execution = run, execution
        #: For each state that the loop has been idle in, the waits that have ended from there.
        self._tried: dict[int, set[object]] = {}
        self._tried_here: set[object] = set()

    def worth_trying(self, waits: list[Wait]) -> list[Wait]:
        """The waits that may end now, without those that would only repeat a round of the run."""
        state = self._fingerprint(waits)
        tried = self._tried_here = set() if state is None else self._tried.setdefault(state, set())
        if not tried:
            return waits
        # The first visit offered every wait, so other schedules cover all the choices from here.
        return [wait for wait in waits if self._role(wait) not in tried][:1]

    def note(self, chosen: Wait) -> None:
        self._tried_here.add(self._role(chosen))

    def _fingerprint(self, waits: list[Wait]) -> int | None:
        environment = self._run.environment
        step, known = len(self._execution.schedule), self._execution.fingerprints
        if step not in known:
            roots = [environment.inputs, sorted(map(repr, map(self._role, waits))), self._live()]
            known[step] = fingerprint(roots, environment.sources.__contains__, _MAX_OBJECTS)
        return known[step]

    def _live(self) -> "list[asyncio.Task[Any]]":
        return [task for task in self._run.tasks if not task.done()]

    def _role(self, wait: Wait) -> object:
        """What makes a wait the same as one of an earlier round, when its task may be a new one."""
        live = self._live()
        return live.index(wait.owner) if wait.owner in live else wait.name, wait.kind, wait.length

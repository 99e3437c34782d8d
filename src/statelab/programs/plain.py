"""The engine of a program in plain asyncio."""

from collections.abc import Iterable, Mapping
from typing import Any

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Move
from statelab.core.runner import MAX_STEPS
from statelab.core.words import listing
from statelab.programs.engine import Pending, ProgramStep
from statelab.programs.environment import Environment
from statelab.programs.listing import Cursor, Listing
from statelab.programs.mistakes import Line, Mistake, ProgramError
from statelab.programs.printing import SILENCE, Output
from statelab.programs.script import Plain
from statelab.programs.tree import Execution, Position, Tree


class Asyncio(Tree):
    def __init__(self, program: Plain, output: Output = SILENCE) -> None:
        """Only the first execution prints to `output`."""
        super().__init__()
        self.program, self._output = program, output
        #: Whether any execution has started a task.
        self.has_tasks = False

    def execute(self, execution: Execution) -> None:
        output, self._output = self._output, SILENCE
        scheduler = self.program.execute(execution, output)
        self.has_tasks |= bool(scheduler.tasks)
        self.asserted |= scheduler.environment.asserted
        self.used_chance |= scheduler.environment.used_chance
        if execution.is_cut and not self.cut_because:
            self.cut_because = _why_cut(scheduler.environment)

    def caveats(self) -> list[str]:
        unreached = sorted(self.program.asserts() - self.asserted)
        if not (unreached or self.asserted):
            return [
                "The program has no assert. This shows only that no schedule deadlocks or raises."
            ]
        if not self.asserted:
            message = "No schedule reaches this assert, so nothing was checked. Call its function."
            raise ProgramError(Mistake.at(Line(*unreached[0]), message))
        lines = listing((str(number) for _, number in unreached[:5]), "or")
        return [f"No schedule reaches the assert on line {lines}."] if unreached else []

    def values(self, state: Position) -> JsonObject:
        return {}

    def history(self, state: Position) -> list[tuple[str, str]]:
        return [(actor, "run") for actor in self.schedule(state)]

    def last_step(self, state: Position) -> ProgramStep:
        actor = self.schedule(state)[-1]
        move = Move("run", f"{actor} runs.")
        return ProgramStep(actor, actor, "run", "", None, True, [], {}, {}, {}, move)

    def pending(self, state: Position) -> Mapping[str, Pending]:
        return {}

    def variables(self, state: Position, actor: str) -> Mapping[str, Any]:
        return {}

    def listing(self, states: Iterable[Position]) -> Listing:
        return Listing({"main": []}, [{"main": Cursor("ready")} for _ in states])


def _why_cut(environment: Environment) -> str:
    if environment.waiting_loop:
        file, number = environment.waiting_loop
        place = f"line {number}" if len(environment.sources) == 1 else f"{file}:{number}"
        return f"The loop at {place} can go round any number of times while the other tasks wait."
    return f"A run has more than {MAX_STEPS:,} steps, and the later ones cannot be put in other orders."

"""A program in plain asyncio behind the lab interface."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Outcome, P
from statelab.programs.engine import Engine
from statelab.programs.lab import Program, State
from statelab.programs.mistakes import Failure, Mistake, ProgramError
from statelab.programs.tree import Position

if TYPE_CHECKING:  # These import asyncio, which is slow, and which most pages do not need.
    from statelab.programs.plain.engine import Asyncio
    from statelab.programs.plain.recording.story import Story

#: In a schedule, a move of asyncio's own, such as a callback. A lab need not declare it.
LOOP = "loop"


class AsyncioProgram(Program[P]):
    """A lab whose model is a script in plain asyncio. Its actors are the script's tasks."""

    #: The script's file, in the lab's folder. Each setting replaces the constant that has its name
    #: in capitals.
    script: ClassVar[str]
    #: The script's top-level values that make up the snapshot, such as "chat" or "agent.user".
    shared: ClassVar[Sequence[str]] = ()

    _engine: "Asyncio"

    def verdict(self, state: JsonObject) -> str:
        """The verdict on a run in which no assert failed, from its final values."""
        return "ok"

    def _make_engine(self) -> Engine[Any]:
        from statelab.programs.plain.lab_script import LabEngine

        owner = next((kind for kind in type(self).__mro__ if "script" in vars(kind)), None)
        if owner is None:
            raise ProgramError(Mistake(f'{type(self).__name__} needs script = "FILE.py".'))
        folder = Path(sys.modules[owner.__module__].__file__ or "").parent
        settings = self.params.model_dump(mode="json")
        return LabEngine(folder / self.script, settings, self.shared, self.actors)

    def outcome(self, state: State) -> Outcome:
        values, failure = self._engine.final_values(_at(state)), self._engine.failure(_at(state))
        if failure is None:
            return Outcome(self.verdict(values), self.measure(values))
        # An assert may have a verdict of its own, with the name of its function.
        names = (
            self._engine.function_at(failure.line) * (failure.verdict == "failed"),
            failure.verdict,
        )
        if verdict := next(filter(self.verdicts.__contains__, names), None):
            return Outcome(verdict, self.measure(values))
        advice = f"Add {names[0] or names[1]!r} to the lab's verdicts, if that may happen."
        raise ProgramError(Mistake.at(failure.line, f"{failure.message} {advice}"))

    def failure(self, state: State) -> Failure | None:
        return self._engine.explained(_at(state))

    def story(self, state: State) -> "Story":
        return self._engine.story(_at(state))

    def ends_a_wait(self, state: State) -> bool:
        """Whether the step that led to a state was the end of a sleep or a timeout."""
        return self.story(state).ends_a_wait(_at(state).depth)

    def advice(self, state: State) -> str:
        """What makes the failure of a run happen on real asyncio. Empty for a run that passes."""
        return self._engine.advice(_at(state))

    def whole_run(self, states: Sequence[State]) -> Sequence[State]:
        execution = _at(states[-1]).execution
        return [Position(execution, _at(state).depth) for state in states]

    def labels(self, state: State) -> Mapping[str, str]:
        found = self.story(state).labels()
        return {**self.actors, **found}

    def code_shown(self, state: State) -> str | None:
        return self.program_text and self._engine.code_shown(_at(state))


def _at(state: State) -> Position:
    assert isinstance(state, Position)
    return state

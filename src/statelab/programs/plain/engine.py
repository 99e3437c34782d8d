"""The engine of a program in plain asyncio."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from statelab.core.jsontext import JsonObject
from statelab.core.runner import MAX_STEPS
from statelab.core.words import listing
from statelab.programs.engine import Pending, ProgramStep
from statelab.programs.listing import Listing
from statelab.programs.mistakes import Failure, Line, Mistake, ProgramError
from statelab.programs.plain.recording.durations import find_advice, in_words
from statelab.programs.plain.recording.probes import ProbedSources
from statelab.programs.plain.recording.recorder import Recorder
from statelab.programs.plain.recording.reporting import record
from statelab.programs.plain.recording.standings import Standings
from statelab.programs.plain.recording.story import Story
from statelab.programs.plain.script import Plain
from statelab.programs.runtime.environment import Environment
from statelab.programs.runtime.printing import SILENCE, Output
from statelab.programs.runtime.source import Sources
from statelab.programs.tree import Execution, Position, Tree

_STORIES_KEPT = 8
_NO_ASSERT = "The program has no assert. This shows only that no schedule deadlocks or raises."
_USES_THE_CLOCK = (
    "The program reads the clock, which moves only by the written durations. "
    "To check what happens after an expiry, write sleeps that outlast it."
)


class Asyncio(Tree):
    def __init__(self, program: Plain, output: Output = SILENCE) -> None:
        """Set up the engine. Only the first execution prints to `output`."""
        super().__init__()
        self.program, self._output = program, output
        #: Whether any execution has started a task.
        self.has_tasks = False
        self._used_clock = False
        self._stories: dict[Execution, Story] = {}

    def execute(self, execution: Execution) -> None:
        output, self._output = self._output, SILENCE
        scheduler = self.program.execute(execution, output)
        output.end_line()
        self.has_tasks |= scheduler.started_a_task
        self.asserted |= scheduler.environment.asserted
        self.used_chance |= scheduler.environment.used_chance
        self._used_clock |= scheduler.environment.used_clock
        if execution.is_cut and not self.cut_because:
            self.cut_because = _why_cut(scheduler.environment)
        self.cut_because = self.cut_because or scheduler.environment.untried

    def caveats(self) -> list[str]:
        return self._unchecked() + [_USES_THE_CLOCK] * self._used_clock

    def _unchecked(self) -> list[str]:
        unreached = sorted(self.program.asserts() - self.asserted)
        if not (unreached or self.asserted):
            return [_NO_ASSERT]
        if not self.asserted:
            message = "No schedule reaches this assert, so nothing was checked. Call its function."
            raise ProgramError(Mistake.at(Line(*unreached[0]), message))
        lines = listing((str(number) for _, number in unreached[:5]), "or")
        return [f"No schedule reaches the assert on line {lines}."] if unreached else []

    def story(self, state: Position) -> Story:
        """The account of the whole execution that a state is in."""
        execution = state.execution
        if execution not in self._stories:
            if len(self._stories) == _STORIES_KEPT:
                del self._stories[next(iter(self._stories))]
            self._stories[execution] = self._tell(execution)
        return self._stories[execution]

    def _tell(self, execution: Execution) -> Story:
        try:
            recorder = Recorder(self._probed)
            record(self.program, execution, recorder)
            return Story(recorder, execution)
        except Exception:
            # The verdict is still valid, though the picture can show only who moved.
            return Story(Recorder(ProbedSources(Sources())), execution)

    @cached_property
    def _probed(self) -> ProbedSources:
        return ProbedSources(self.program.sources)

    def explained(self, state: Position) -> Failure | None:
        """Like `failure`, but a deadlock says who waits for what. That needs a recorded run."""
        failure = self.failure(state)
        is_stuck = failure and failure.verdict == "deadlock"
        return Standings(self.story(state)).deadlock(failure) if failure and is_stuck else failure

    def code_shown(self, state: Position) -> str:
        return Standings(self.story(state)).code_text()

    def function_at(self, line: Line | None) -> str:
        """The name of the function that a line is in, if a lab gives that a verdict."""
        return ""

    def advice(self, state: Position) -> str:
        if not self.failure(state):
            return ""
        try:
            found = find_advice(self.program, state.execution, self.initial().execution)
            return in_words(found, self.story(state).cast, next(iter(self.program.sources)))
        except ProgramError:
            return ""

    def values(self, state: Position) -> JsonObject:
        return self.story(state).snapshot(state.depth)

    def history(self, state: Position) -> list[tuple[str, str]]:
        moves = self.story(state).moves[1:]
        return [(a, move.action) for a, move in zip(self.schedule(state), moves, strict=False)]

    def last_step(self, state: Position) -> ProgramStep:
        story, step = self.story(state), state.depth
        actor, move = story.schedule[step - 1], story.moves[step]
        key = next(iter([*move.touches.wrote, *move.touches.read]), "")
        before, after = story.snapshot(step - 1), story.snapshot(step)
        erased, variables = story.erased_by(step), Standings(story).plain_variables(actor, step)
        who, value = story.cast.label(actor), after.get(key)
        return ProgramStep(
            actor, who, move.action, key, value, True, erased, variables, before, after, move
        )

    def pending(self, state: Position) -> Mapping[str, Pending]:
        return Standings(self.story(state)).pending(state.depth)

    def variables(self, state: Position, actor: str) -> Mapping[str, Any]:
        return Standings(self.story(state)).plain_variables(actor, state.depth)

    def listing(self, states: Iterable[Position]) -> Listing:
        *_, last = states
        return Standings(self.story(last)).listing()


def _why_cut(environment: Environment) -> str:
    if environment.waiting_loop:
        place = environment.sources.place(environment.waiting_loop)
        return f"The loop at {place} never ends by itself, so there is no end to the schedules."
    return f"A run has more than {MAX_STEPS:,} steps, and the later ones keep their written order."

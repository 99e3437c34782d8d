"""An answer in a program that has a world, and what its challenge demands beyond the checks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from statelab.core.params import Params
from statelab.core.words import counted
from statelab.course.challenges import MendCode
from statelab.course.code.answer import Answer
from statelab.course.conditions import Bounds
from statelab.programs.engine import Engine, Pending
from statelab.programs.lab import Program, State
from statelab.programs.listing import SOURCE
from statelab.programs.loading import lab_of
from statelab.programs.mistakes import LEARNERS_FILE, Failure, Mistake, ProgramError
from statelab.programs.runtime.values import is_data
from statelab.programs.worlds.actors import WorldEnvironment
from statelab.programs.worlds.building import WorldFile
from statelab.programs.worlds.reach import Reach
from statelab.programs.worlds.switching import SwitchingEngine
from statelab.programs.worlds.world import World

_SLOW_WORK = "slow_work"

#: For each piece of slow work that two actors did in some schedule, whether they did it at once in
#: some schedule. In plain asyncio, the key is the line that sleeps. In a world, it is None.
SlowWork = dict[int | None, bool]


class _AnsweredFile(WorldFile):
    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._has_crashes = False
        self._process: Callable[[], object] | None = None
        super().__init__(answer.portable_text, LEARNERS_FILE)
        self.text = answer.text

    def compile(self) -> None:
        """Compile the program.

        An answer may hold code that does nothing, since the checks belong to the fixed code.
        """
        self.sources.add(self.text, self.file)

    def execute(self, scope: dict[str, Any]) -> None:
        """The answer gets copies of the fixed code's data, so it cannot change a check."""
        scope[SOURCE] = self.text
        self._answer.run(
            self.sources, scope, lambda v: deepcopy(v) if is_data(v) else v, self._process
        )

    def build(self) -> World:
        world = super().build()
        self._has_crashes = any(actor.crashes for actor in world._actors)
        return world

    @contextmanager
    def afresh(self, environment: WorldEnvironment) -> Iterator[World]:
        """Where actors crash, each start of an actor is a process, with a new copy of the answer.

        The shortcut needs no copies, since it holds only while no code changes its memory.
        """
        self._process = (lambda: environment.running) if self._has_crashes else None
        try:
            with super().afresh(environment) as world:
                yield world
        finally:
            self._process = None


class AnsweredWorld(Program[Params]):
    parameters = Params

    def __init__(self, challenge: MendCode, answer: Answer, seen: SlowWork) -> None:
        self._challenge, self._lines, self._seen = challenge, answer.lines, seen
        self._bounds = challenge.slow_work
        self._file = _AnsweredFile(answer)
        # A lab declares these attributes on its class. Here they come from the program.
        plain = lab_of(self._file)
        slow = plain.verdicts["raised"]._replace(label="Wrong amount of slow work")
        verdicts = {_SLOW_WORK: slow, **plain.verdicts}
        vars(self).update(
            id=plain.id, actors=plain.actors, verdicts=verdicts, program_text=plain.program_text
        )
        super().__init__(Params())
        self._watch(self.initial())

    def _make_engine(self) -> Engine[Any]:
        engine = SwitchingEngine(self._file, self.actors)
        own = {self._file.scope[function.name] for function in self._challenge.program.functions}
        calls = {actor.name: [actor.function, *actor.arguments] for actor in engine.world._actors}
        #: The actors that run the answer.
        self._running = [
            name
            for name, call in calls.items()
            if own & {*Reach(call, self._file.own_code).functions}
        ]
        self._rivals = self._running if len(self._running) > 1 else [*calls]
        return engine

    def step(self, state: State, actor: str) -> State:
        after = super().step(state, actor)
        self._watch(after)
        return after

    def failure(self, state: State) -> Failure | None:
        if failure := super().failure(state):
            return failure
        for actor in self._running:
            bounds, thinks = self._bounds, self.pending(state)[actor].thinks
            if thinks not in bounds and (actor, "crash") in self.history(state):
                # The actor may find that its work is already done.
                bounds = Bounds(at_most=bounds.at_most)
            if thinks not in bounds:
                return Failure(_SLOW_WORK, _miscounted(self.label(actor), thinks, bounds))
        return None

    def _watch(self, state: State) -> None:
        pending = self.pending(state)
        for one in pending.values():
            if one.line and one.line.number in self._lines:
                self._allow(one)
        rivals = [pending[actor] for actor in self._rivals]
        if not self._seen.get(None) and sum(rival.thinks > 0 for rival in rivals) > 1:
            self._seen[None] = sum(rival.operation == "think" for rival in rivals) > 1

    def _allow(self, pending: Pending) -> None:
        kind, key = pending.operation, pending.key
        if kind == "think":
            problem = "Only the fixed code does slow work. Call the function above that does it."
        elif kind in self._challenge.forbid:
            problem = f"This challenge must be solved without world.{kind}."
        elif key in self._challenge.private and kind not in ("lock", "unlock", "raised"):
            problem = f"Only the fixed code may touch {key}."
        else:
            return
        raise ProgramError(Mistake.at(pending.line, problem))


def _miscounted(who: str, thinks: int, bounds: Bounds) -> str:
    if thinks == 0:
        return f"{who} finished without doing its slow work."
    is_short = thinks < (bounds.at_least or 0)
    limit = f"needs {bounds.at_least}" if is_short else f"allows {bounds.at_most}"
    return f"{who} did slow work {counted(thinks, 'time')}, and this challenge {limit}."

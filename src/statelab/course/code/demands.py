"""A program with an answer in it, held to what its challenge demands beyond the checks."""

from collections.abc import Hashable, Iterable
from types import FunctionType
from typing import Any

from statelab.core.params import Params
from statelab.core.words import counted
from statelab.course.challenges import MendCode
from statelab.course.code.answer import load
from statelab.course.conditions import Bounds
from statelab.programs.engine import Failure, Pending
from statelab.programs.lab import Program, State
from statelab.programs.listing import SOURCE
from statelab.programs.loading import lab_of
from statelab.programs.mistakes import Mistake, ProgramError
from statelab.programs.outside import names_in, plain_function
from statelab.programs.world import World

_SLOW_WORK = "slow_work"


class Answered(Program[Params]):
    parameters = Params

    def __init__(self, challenge: MendCode, trial: str, answer: str) -> None:
        source = challenge.program.under(challenge.trials[trial])
        scope = load(source, answer, hidden=challenge.settings)
        if not isinstance(scope.get("world"), World):
            raise ProgramError(Mistake("The program needs: world = World(…)"))
        self._world: World = scope["world"]
        # A lab declares these on its class. Here they come from the program.
        plain = lab_of(self._world, scope[SOURCE])
        slow = plain.verdicts["raised"]._replace(label="Wrong amount of slow work")
        verdicts = {_SLOW_WORK: slow, **plain.verdicts}
        vars(self).update(
            id=plain.id, actors=plain.actors, verdicts=verdicts, program_text=plain.program_text
        )
        super().__init__(Params())

        self._challenge, self._bounds = challenge, challenge.slow_work
        self._lines = range(source.first_line, source.first_line + answer.count("\n"))
        own = [scope[function.name] for function in source.functions]
        actors = self._world._actors
        #: The actors that run the answer.
        self._running = [a.name for a in actors if _reaches(plain_function(a.function), own)]
        self._rivals = self._running if len(self._running) > 1 else [a.name for a in actors]
        #: Of the schedules that have been tried: did two actors think in one? And at once?
        self.two_thought = self.overlapped = False
        #: By state: how often each actor has begun slow work since it last started.
        self._thinks: dict[State, dict[str, int]] = {}
        self._note(self.initial(), {}, self.pending(self.initial()))

    def world(self) -> World:
        return self._world

    def step(self, state: State, actor: str) -> State:
        after, thinks = super().step(state, actor), self._thinks[state]
        if actor not in thinks:
            actor = actor.removesuffix("-crash")
            thinks = thinks | {actor: 0}
        self._note(after, thinks, [actor])
        return after

    def identity(self, state: State) -> Hashable:
        return super().identity(state), *self._thinks[state].values()

    def failure(self, state: State) -> Failure | None:
        if failure := super().failure(state):
            return failure
        for actor in self._running:
            bounds = self._bounds
            if (actor, "crash") in self.history(state):  # It may find that its work is done.
                bounds = Bounds(at_most=bounds.at_most)
            if (thinks := self._thinks[state][actor]) not in bounds:
                return Failure(_SLOW_WORK, _miscounted(self.label(actor), thinks, bounds))
        return None

    def _note(self, state: State, thinks: dict[str, int], moved: Iterable[str]) -> None:
        pending = self.pending(state)
        for actor in moved:
            self._allow(pending[actor])
            thinks = thinks | {actor: thinks.get(actor, 0) + (pending[actor].operation == "think")}
        self._thinks[state] = thinks
        self.two_thought |= sum(thinks[actor] > 0 for actor in self._rivals) > 1
        self.overlapped |= sum(pending[actor].operation == "think" for actor in self._rivals) > 1

    def _allow(self, pending: Pending) -> None:
        kind, key, line, _ = pending
        if not (line and line.number in self._lines):
            return
        if kind == "think":
            problem = "Only the fixed code does slow work. Call the function above that does it."
        elif kind in self._challenge.forbid:
            problem = f"This challenge must be solved without world.{kind}."
        elif key in self._challenge.private and kind not in ("lock", "unlock", "raised"):
            problem = f"Only the fixed code may touch {key}."
        else:
            return
        raise ProgramError(Mistake.at(line, problem))


def _reaches(root: FunctionType, wanted: Iterable[FunctionType]) -> bool:
    found: list[Any] = [root]
    for function in found:
        named = map(function.__globals__.get, names_in(function.__code__))
        found += [one for one in named if isinstance(one, FunctionType) and one not in found]
    return any(function in found for function in wanted)


def _miscounted(who: str, thinks: int, bounds: Bounds) -> str:
    if thinks == 0:
        return f"{who} finished without doing its slow work."
    is_short = thinks < (bounds.at_least or 0)
    limit = f"needs {bounds.at_least}" if is_short else f"allows {bounds.at_most}"
    return f"{who} did slow work {counted(thinks, 'time')}, and this challenge {limit}."

"""A program with an answer in it, held to what its challenge demands beyond the checks."""

from collections.abc import Iterable
from functools import cache
from types import FunctionType
from typing import Any

from statelab.core.params import Params
from statelab.core.words import counted
from statelab.course.challenges import MendCode
from statelab.course.code.answer import load
from statelab.course.conditions import Bounds
from statelab.programs.checks import Failure
from statelab.programs.lab import Program, State
from statelab.programs.listing import SOURCE
from statelab.programs.loading import lab_of
from statelab.programs.mistakes import Mistake, ProgramError
from statelab.programs.outside import names_in, plain_function
from statelab.programs.places import Operation, Place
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
        #: How often an actor has begun slow work, by the time that it is at a place.
        self._thinks: dict[Place, int] = {}
        self._end = cache(self._new_end)
        #: Of the schedules that have been tried: did two actors think in one? And at once?
        self.two_thought = self.overlapped = False
        self._see_who_thinks(self.initial())

    def world(self) -> World:
        return self._world

    def step(self, state: State, actor: str) -> State:
        if actor in self._crashing:
            return super().step(state, actor)
        place = self.place(state, actor)
        thinks, after = self._count(place), super().step(state, actor)
        reached = self.place(after, actor)
        if reached.status == "finished":
            slot = self._slots[actor][0]
            return (*after[0][:slot], self._end(thinks), *after[0][slot + 1 :]), after[1]
        if reached.next.kind == "think" and not self.overlapped:
            self._see_who_thinks(after)
        return after

    def failure(self, state: State) -> Failure | None:
        if failure := super().failure(state):
            return failure
        for actor in self._running:
            bounds = self._bounds
            if self._has_crashed(state, actor):  # It may rightly find that its work is done.
                bounds = Bounds(at_most=bounds.at_most)
            if (thinks := self._count(self.place(state, actor))) not in bounds:
                return Failure(_SLOW_WORK, _miscounted(self.label(actor), thinks, bounds))
        return None

    def _has_crashed(self, state: State, actor: str) -> bool:
        return any(
            victim.name == actor and state[0][self._slots[crash][0]] < victim.crashes
            for crash, victim in self._crashing.items()
        )

    def _new_end(self, thinks: int) -> Place:
        """Finished actors share a place only if they did as much slow work."""
        place = Place("finished", Operation("finished"))
        self._thinks[place] = thinks
        return place

    def _count(self, place: Place) -> int:
        if place not in self._thinks:
            if place.line and place.line.number in self._lines:
                self._allow(place)
            earlier = self._count(place.parent) if place.parent else 0
            self._thinks[place] = earlier + (place.next.kind == "think")
        return self._thinks[place]

    def _allow(self, place: Place) -> None:
        kind, key, *_ = place.next
        if kind == "think":
            problem = "Only the fixed code does slow work. Call the function above that does it."
        elif kind in self._challenge.forbid:
            problem = f"This challenge must be solved without world.{kind}."
        elif key in self._challenge.private and kind not in ("lock", "unlock", "raised"):
            problem = f"Only the fixed code may touch {key}."
        else:
            return
        raise ProgramError(Mistake.at(place.line, problem))

    def _see_who_thinks(self, state: State) -> None:
        places = [self.place(state, actor) for actor in self._rivals]
        self.two_thought |= sum(self._count(place) > 0 for place in places) > 1
        self.overlapped |= sum(place.next.kind == "think" for place in places) > 1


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

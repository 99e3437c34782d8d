"""What the two engines of a world have in common: who moves, and what a reader is told."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from inspect import iscoroutinefunction
from itertools import pairwise
from typing import NamedTuple

from statelab.core.jsontext import JsonObject
from statelab.programs.engine import Engine, Pending, ProgramStep, S
from statelab.programs.listing import Block, Cursor, Listing, source_of, with_helpers
from statelab.programs.mistakes import Failure
from statelab.programs.runtime.values import as_python
from statelab.programs.worlds.actors import MAX_ACTOR_STEPS, ActorState
from statelab.programs.worlds.building import Builder
from statelab.programs.worlds.reach import Reach
from statelab.programs.worlds.rules import Contents, Rules
from statelab.programs.worlds.steps import Turn, program_step, waiting_for
from statelab.programs.worlds.world import Actor, World


class WorldState(NamedTuple):
    """A world and its actors between two steps."""

    contents: Contents
    actors: Mapping[str, ActorState]


class WorldEngine(Engine[S]):
    def __init__(self, builder: Builder, world: World, labels: Mapping[str, str]) -> None:
        self._builder = builder
        self._rules, self._labels = Rules(world), labels
        # A notebook may start more actors in this world later.
        self._actors = {actor.name: actor for actor in world._actors}
        #: By the name of each crash in a schedule, the actor that it crashes.
        self._victims = {actor.crash: actor.name for actor in world._actors if actor.crashes}
        if len(self._victims) == 1 and "crash" in labels.keys() - self._actors.keys():
            self._victims = {"crash": self._victims.popitem()[1]}
        self._names = [*self._actors, *self._victims]

    @abstractmethod
    def _moment(self, state: S) -> WorldState: ...

    @abstractmethod
    def _path(self, state: S) -> Sequence[S]:
        """The states from the opening one to this one."""

    @abstractmethod
    def _is_blocked(self, state: S, actor: str) -> bool:
        """Whether an actor is at a lock that is held, or at a condition that does not hold."""

    @abstractmethod
    def _printed(self, before: S, actor: str, after: S) -> str:
        """What an actor printed in a step. Its first step includes what it printed at its start."""

    def values(self, state: S) -> JsonObject:
        return self._rules.values(self._moment(state).contents)

    def history(self, state: S) -> list[tuple[str, str]]:
        return [(turn.victim or turn.actor, turn.operation.kind) for turn in self._turns(state)]

    def last_step(self, state: S) -> ProgramStep:
        turns, before = self._turns(state), self._path(state)[-2]
        actor, victim = turns[-1].actor, turns[-1].victim
        printed = "" if victim else self._printed(before, actor, state)
        variables = self.variables(before, victim or actor)
        return program_step(turns, self._rules, self._label, variables, printed)

    def pending(self, state: S) -> dict[str, Pending]:
        contents, actors = self._moment(state)
        return {
            name: Pending(
                actor.next.kind,
                actor.next.key,
                actor.line,
                waiting_for(actor.next, contents, self._label)
                if self._is_blocked(state, name)
                else "",
                actor.thinks,
            )
            for name, actor in actors.items()
        }

    def listing(self, states: Iterable[S]) -> Listing:
        code = {name: self._code_of(actor) for name, actor in self._actors.items()}
        return Listing(code, [{name: self._cursor(s, name) for name in code} for s in states])

    def _code_of(self, actor: Actor) -> list[Block]:
        """An actor's function and its helpers, then each other function in which it may pause."""
        reach = Reach([actor.function, *actor.arguments], self._builder.own_code)
        others = [
            function
            for function in reversed(reach.functions)
            if iscoroutinefunction(function) and reach.is_named(function)
        ]
        functions = {f.__code__: f for f in (*with_helpers(actor.function), *others)}
        return [*map(source_of, functions.values())]

    def _default_actor(
        self, schedule: Sequence[str], actor_state: Callable[[str], ActorState], able: Sequence[str]
    ) -> str:
        """The actors move in turn. A crash comes once, where it shows most: just after a send."""
        for crash, victim in self._victims.items():
            if schedule[-1:] == [victim] and crash in able and crash not in schedule:
                before = actor_state(victim).parent
                if before and before.next.kind == "send":
                    return crash
        last = next((name for name in reversed(schedule) if name in self._actors), None)
        first = self._names.index(last) + 1 if last else 0
        in_turn = [*self._names[first:], *self._names[:first]]
        return min(able, key=lambda name: (name in self._victims, in_turn.index(name)))

    def _unfinished(self, moment: WorldState) -> Failure | None:
        """Why a run has ended although some actor has not finished."""
        contents, actors = moment
        for name, actor in actors.items():
            if actor.status == "raised":
                return Failure("raised", f"{self._label(name)} raised {actor.next.key}", actor.line)
            if actor.status == "endless":
                message = (
                    f"{self._label(name)} has taken {MAX_ACTOR_STEPS} steps and has not finished. "
                    "If its loop polls, use await world.wait(key, condition)."
                )
                return Failure("endless", message, actor.line)
        stuck = {name: actor for name, actor in actors.items() if actor.status != "finished"}
        if not stuck:
            return None
        waits = ". ".join(
            f"{self._label(name)} {waiting_for(actor.next, contents, self._label)}"
            for name, actor in stuck.items()
        )
        return Failure("deadlock", f"Nobody can move. {waits}.", next(iter(stuck.values())).line)

    def _turns(self, state: S) -> list[Turn]:
        moments = pairwise(map(self._moment, self._path(state)))
        turns = []
        for name, (before, after) in zip(self.schedule(state), moments, strict=True):
            victim = self._victims.get(name)
            requested = before.actors[victim or name].next
            turns.append(Turn(name, victim, requested, before.contents, after.contents))
        return turns

    def _cursor(self, state: S, name: str) -> Cursor:
        contents, actors = self._moment(state)
        actor = actors[name]
        if actor.status == "finished":
            return Cursor("finished", note="has finished")
        variables = {key: as_python(value) for key, value in self.variables(state, name).items()}
        kind, key, *_ = actor.next
        if actor.ends_the_run:
            note = f"raised {key}" if actor.status == "raised" else "does not finish"
            return Cursor("failed", actor.line, variables, note)
        if self._is_blocked(state, name):
            note = waiting_for(actor.next, contents, self._label)
            return Cursor("blocked", actor.line, variables, note)
        note = f"releases the lock {key} next" if kind == "unlock" else ""
        return Cursor("ready", actor.line, variables, note)

    def _label(self, actor: str) -> str:
        return self._labels.get(actor, actor)

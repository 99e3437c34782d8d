"""Run a world by executing its whole program afresh for each schedule.

This is what a world means. Whatever its actors share outside the world is really there.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from statelab.core.runner import MAX_STEPS
from statelab.programs.runtime.hooks import Halt
from statelab.programs.tree import Execution, Position, Tree, not_repeatable
from statelab.programs.worlds.actors import ActorState, Arrival, Look, WorldEnvironment
from statelab.programs.worlds.building import Builder
from statelab.programs.worlds.engine import WorldEngine, WorldState
from statelab.programs.worlds.isolation import Isolation
from statelab.programs.worlds.rules import Rules
from statelab.programs.worlds.world import World


class _Entry(NamedTuple):
    """All that is known of one state of an execution."""

    moment: WorldState
    blocked: Sequence[str]
    looks: Mapping[str, Look]


class _Record(NamedTuple):
    execution: Execution
    entries: Sequence[_Entry]
    #: Whether the entries hold the actors' variables, and what they printed.
    has_looks: bool

    def covers(self, state: Position) -> bool:
        execution, depth = state
        own = self.execution
        return own is execution or own.schedule[:depth] == execution.schedule[:depth]


class _LiveWorld:
    """One world, with a coroutine for each of its actors."""

    def __init__(
        self, builder: Builder, environment: WorldEnvironment, world: World, *, look: bool
    ) -> None:
        self._environment, self._world, self._look = environment, world, look
        self._rules = Rules(world)
        self.contents = self._rules.opening
        self.actors: dict[str, ActorState] = {}
        self.looks: dict[str, Look] = {}
        self._coroutines: dict[str, Any] = {}
        self._conditions: dict[str, Any] = {}
        #: For each crash that may still come, the actor's own arguments as they are at the start.
        self.restarts: dict[str, list[list[Any]]] = {}
        if crashing := [actor for actor in world._actors if actor.crashes]:
            copy = Isolation(world, builder.own_code).copy_of_call
            self.restarts = {a.name: [copy(a) for _ in range(a.crashes)] for a in crashing}
        for actor in world._actors:
            self._start(actor.name, [actor.function, *actor.arguments])

    def step(self, name: str) -> None:
        before = self.actors[name]
        answer = self._rules.answer(self.contents, before.next)
        stored = self._advance(name, before, answer).stored
        self.contents = self._rules.apply(self.contents, name, before.next, before.line, stored)

    def crash(self, name: str) -> None:
        """Crash an actor. The old coroutine is left as it is, since a crash runs no `finally`."""
        self.contents = self.contents.without_locks_of(name)
        self._start(name, self.restarts[name].pop())

    def is_blocked(self, name: str) -> bool:
        actor = self.actors[name]
        if actor.status != "gated":
            return False
        if actor.next.kind == "lock":
            return bool(self.contents.holder(actor.next.key))
        value = json.loads(self.contents.values[self._rules.slots[actor.next.key]])
        try:
            return not self._conditions[name](value)
        except (Exception, SystemExit):  # The actor can move, and then it raises this.
            return False

    def _start(self, name: str, call: list[Any]) -> None:
        self._coroutines[name] = self._environment.start(call)
        self._advance(name, None, None)

    def _advance(self, name: str, before: ActorState | None, answer: object) -> Arrival:
        arguments = self._world, self._rules, self._coroutines[name]
        arrival = self._environment.advance(*arguments, answer, look=self._look)
        if arrival.operation.kind == "blocked":  # The condition held when the actor was chosen.
            arrival = self._environment.advance(*arguments, None, look=self._look)
        self.actors[name] = ActorState(arrival.operation, arrival.line, before, answer)
        self.looks[name], self._conditions[name] = arrival.look, arrival.condition
        return arrival


class Reexecution(WorldEngine[Position], Tree):
    def __init__(self, builder: Builder, world: World, labels: Mapping[str, str]) -> None:
        """Set up the engine. `world` is only read, for its actors' names and code."""
        WorldEngine.__init__(self, builder, world, labels)
        Tree.__init__(self)
        self._order = {name: index for index, name in enumerate(self._names)}
        #: A search holds many executions, so only the latest is kept in full.
        self._record: _Record | None = None

    def execute(self, execution: Execution, *, look: bool = False) -> None:
        with self._builder.environment() as environment, self._builder.afresh(environment) as world:
            if [actor.name for actor in world._actors] != [*self._actors]:
                raise not_repeatable()
            live = _LiveWorld(self._builder, environment, world, look=look)
            entries = []
            while True:
                failure = environment.first_failure(world._always, self._rules, live.contents)
                moment = WorldState(live.contents, dict(live.actors))
                blocked = [name for name in self._actors if live.is_blocked(name)]
                entries.append(_Entry(moment, blocked, dict(live.looks) if look else {}))
                if environment.is_halted:
                    raise Halt
                if failure or not (offer := self._offer(live, blocked, execution.schedule)):
                    break
                name = offer[execution.choose(offer)]
                if name in self._victims:
                    live.crash(self._victims[name])
                else:
                    live.step(name)
            execution.failure = (
                failure
                or self._unfinished(moment)
                or environment.first_failure(world._at_end, self._rules, live.contents)
            )
        execution.values = self._rules.values(live.contents)
        self._record = _Record(execution, entries, look)
        if execution.is_cut:
            self.cut_because = f"A run has more than {MAX_STEPS:,} steps."

    def _offer(
        self, live: _LiveWorld, blocked: Sequence[str], schedule: Sequence[str]
    ) -> tuple[str, ...]:
        if any(actor.ends_the_run for actor in live.actors.values()):
            return ()
        able = [n for n, a in live.actors.items() if a.status != "finished" and n not in blocked]
        for crash, victim in self._victims.items():
            # An actor that has not yet moved, or has finished, has no parent.
            if live.restarts[victim] and live.actors[victim].parent:
                able.append(crash)
        if len(able) > 1:
            default = self._default_actor(schedule, live.actors.__getitem__, able)
            able.sort(key=lambda name: name != default)
        return tuple(able)

    def enabled(self, state: Position) -> Sequence[str]:
        return sorted(super().enabled(state), key=self._order.__getitem__)

    def choose(self, state: Position, enabled: Sequence[str]) -> str:
        return next(name for name in super().enabled(state) if name in enabled)

    def variables(self, state: Position, actor: str) -> Mapping[str, Any]:
        return self._entry(state, look=True).looks[actor].variables

    def _moment(self, state: Position) -> WorldState:
        return self._entry(state).moment

    def _path(self, state: Position) -> list[Position]:
        self._entry(state)  # The record of this state covers all the earlier ones.
        return [Position(state.execution, depth) for depth in range(state.depth + 1)]

    def _is_blocked(self, state: Position, actor: str) -> bool:
        return actor in self._entry(state).blocked

    def _printed(self, before: Position, actor: str, after: Position) -> str:
        printed, was = self._entry(after, look=True).looks[actor].printed, self._entry(before)
        return printed if was.moment.actors[actor].parent else was.looks[actor].printed + printed

    def _entry(self, state: Position, *, look: bool = False) -> _Entry:
        record = self._record
        is_covered = record and record.covers(state)
        if not (record and is_covered and record.has_looks >= look):
            earlier = record.execution if record and is_covered else state.execution
            self.execute(Execution(earlier.schedule, earlier), look=look)
        assert self._record
        return self._record.entries[state.depth]

"""The shortcut: check a world without executing each of its schedules.

isolation.py proves that the actors share nothing but the world. Each is then a function of the
answers that it has been given, so a history of answers names a state of the actor. Each such state
is found once, by running a new coroutine through that history. Schedules that bring the world and
all the actors to the same states merge.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import Any

from statelab.core.errors import OutOfRoomError
from statelab.programs.mistakes import Failure
from statelab.programs.worlds.actors import ActorState, Arrival, Look, WorldEnvironment
from statelab.programs.worlds.building import Builder
from statelab.programs.worlds.engine import WorldEngine, WorldState
from statelab.programs.worlds.isolation import Isolation, Snapshot
from statelab.programs.worlds.rules import Contents
from statelab.programs.worlds.world import Check, World

#: Roughly the bytes that the caches of one program may take. bench/programs.py measures the rest.
_ROOM = 250_000_000
_BYTES_PER_MOVE, _BYTES_PER_ACTOR_STATE, _BYTES_PER_CONTENTS = 120, 800, 450
_MAX_RESULTS = 10_000


class NoShortcut(BaseException):
    """The program must be re-executed. Its text says why, as in "uses random.choice".

    It passes through a lab's own methods, so no `except Exception` may catch it.
    """


class _Shared:
    """One state of the world. Equal states share one object, so that a state is quick to hash."""

    __slots__ = ("contents", "failure", "is_over")

    def __init__(self, contents: Contents, failure: Failure | None, is_halted: bool) -> None:
        self.contents = contents
        #: The first `always` check that fails here.
        self.failure = failure
        self.is_over = bool(failure) or is_halted

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self


#: First the part that decides the future: the `_Shared`, each `ActorState`, and how often each
#: actor may still crash. Then the schedule so far, a character for each step. These are plain
#: tuples because the explorer makes a million of them.
_State = tuple[tuple[Any, ...], str]
_Move = tuple[_Shared, ActorState]


class Shortcut(WorldEngine[_State]):
    """The engine that merges states.

    It raises `NoShortcut` at once, or from the first method whose code breaks the proof.
    """

    def __init__(self, builder: Builder, world: World, labels: Mapping[str, str]) -> None:
        super().__init__(builder, world, labels)
        self._world = world
        self._isolation = Isolation(world, builder.own_code)
        if doubt := self._isolation.reach.doubt:
            raise NoShortcut(doubt)
        self._snapshot = Snapshot(self._isolation.reach)
        self._slots = {name: (slot, chr(slot)) for slot, name in enumerate(self._names, 1)}
        self._movers = list(enumerate(self._actors, 1))
        self._room = _ROOM

        # These caches keep earlier results, so that no stretch of code runs twice.
        self._shared: dict[tuple[Contents, bool], _Shared] = {}
        self._results: dict[tuple[object, ...], _Shared] = {}
        self._failures: dict[tuple[bool, tuple[str, ...]], Failure | None] = {}
        self._reached: dict[tuple[ActorState, object], tuple[ActorState | None, str]] = {}
        self._looks: dict[tuple[str, ActorState | None, object], Look] = {}
        self._finished: dict[tuple[str, int], ActorState] = {}

        self._first = {name: self._arrive(name, None, None)[0] for name in self._actors}
        is_halted = any(first and first.ends_the_run for first in self._first.values())
        self._opening = self._share(self._rules.opening, is_halted)

    identity: Any = staticmethod(itemgetter(0))

    def initial(self) -> _State:
        crashes = (self._actors[victim].crashes for victim in self._victims.values())
        return (self._opening, *self._first.values(), *crashes), ""

    def enabled(self, state: _State) -> list[str]:
        now = state[0]
        able: list[str] = []
        if now[0].is_over:
            return able
        for slot, name in self._movers:
            status = now[slot].status
            if status == "ready" or (status == "gated" and self._move(now[0], name, now[slot])):
                able.append(name)
        if self._victims:
            # An actor that has not yet moved, or has finished, has no parent.
            able += (
                crash
                for crash, victim in self._victims.items()
                if now[self._slots[crash][0]] and self._actor(state, victim).parent
            )
        return able

    def step(self, state: _State, actor: str) -> _State:
        (slot, letter), after = self._slots[actor], [*state[0]]
        shared, before = after[0], after[slot]
        if actor in self._victims:
            victim = self._victims[actor]
            after[0] = self._share(shared.contents.without_locks_of(victim))
            after[slot], after[self._slots[victim][0]] = before - 1, self._first[victim]
        else:
            move = before.moves.get(shared) or self._move(shared, actor, before)
            after[0], after[slot] = move  # type: ignore[misc]
        return tuple(after), state[1] + letter

    def choose(self, state: _State, enabled: Sequence[str]) -> str:
        return self._default_actor(
            self.schedule(state), lambda name: self._actor(state, name), enabled
        )

    def failure(self, state: _State) -> Failure | None:
        shared: _Shared = state[0][0]
        return (
            shared.failure
            or self._unfinished(self._moment(state))
            or self._first_failure(self._world._at_end, shared.contents)
        )

    def schedule(self, state: _State) -> list[str]:
        return [self._names[ord(letter) - 1] for letter in state[1]]

    def variables(self, state: _State, actor: str) -> Mapping[str, Any]:
        now = self._actor(state, actor)
        return (
            {} if now.status == "finished" else self._look(actor, now.parent, now.answer).variables
        )

    def _moment(self, state: _State) -> WorldState:
        now = state[0]
        return WorldState(now[0].contents, {name: now[slot] for slot, name in self._movers})

    def _path(self, state: _State) -> list[_State]:
        states = [self.initial()]
        for name in self.schedule(state):
            states.append(self.step(states[-1], name))
        return states

    def _is_blocked(self, state: _State, actor: str) -> bool:
        now = self._actor(state, actor)
        return now.status == "gated" and not self._move(state[0][0], actor, now)

    def _printed(self, before: _State, actor: str, after: _State) -> str:
        was = self._actor(before, actor)
        answer = self._rules.answer(before[0][0].contents, was.next)
        at_the_start = "" if was.parent else self._look(actor, None, None).printed
        return at_the_start + self._look(actor, was, answer).printed

    def _actor(self, state: _State, name: str) -> ActorState:
        found: ActorState = state[0][self._slots[name][0]]
        return found

    def _move(self, shared: _Shared, name: str, actor: ActorState) -> _Move | None:
        """Where an actor's next step leads, or None if it cannot move."""
        if shared in actor.moves:
            known: _Move | None = actor.moves[shared]
            return known
        if self._room < 0:
            self._room = _ROOM  # The runs that were found must still be able to run.
            raise OutOfRoomError("This program has too many states. Make it smaller.")
        move, operation = None, actor.next
        if operation.kind != "lock" or not shared.contents.holder(operation.key):
            answer = self._rules.answer(shared.contents, operation)
            if (actor, answer) not in self._reached:
                self._room -= _BYTES_PER_ACTOR_STATE
                self._reached[actor, answer] = self._arrive(name, actor, answer)
            reached, stored = self._reached[actor, answer]
            if reached:
                move = self._result(shared, name, actor, stored, reached.ends_the_run), reached
        self._room -= _BYTES_PER_MOVE
        actor.moves[shared] = move
        return move

    def _result(
        self, shared: _Shared, name: str, actor: ActorState, stored: str, is_halted: bool
    ) -> _Shared:
        """The world after an operation. Many states of an actor ask for the same one."""
        key = shared, name, actor.next, stored, is_halted
        if (result := self._results.get(key)) is None:
            if len(self._results) == _MAX_RESULTS:
                self._results.clear()
            contents = self._rules.apply(shared.contents, name, actor.next, actor.line, stored)
            result = self._results[key] = self._share(contents, is_halted)
        return result

    def _share(self, contents: Contents, is_halted: bool = False) -> _Shared:
        if (shared := self._shared.get((contents, is_halted))) is None:
            self._room -= _BYTES_PER_CONTENTS + sum(map(len, contents.values))
            failure = self._first_failure(self._world._always, contents)
            shared = self._shared[contents, is_halted] = _Shared(contents, failure, is_halted)
        return shared

    def _first_failure(self, checks: list[Check], contents: Contents) -> Failure | None:
        key = checks is self._world._always, contents.values
        if checks and key not in self._failures:
            with self._running() as environment:
                failure = environment.first_failure(checks, self._rules, contents)
            self._failures[key] = failure
        return self._failures.get(key)

    def _arrive(
        self, name: str, parent: ActorState | None, answer: object
    ) -> tuple[ActorState | None, str]:
        """An actor's state after an answer, or None if it is blocked, and what `update` stored."""
        arrival = self._run(name, parent, answer)
        if arrival.operation.kind == "blocked":
            return None, ""
        reached = ActorState(arrival.operation, arrival.line, parent, answer)
        if reached.status == "finished":  # The actor's history no longer matters, so states merge.
            reached = self._finished.setdefault((name, reached.thinks), reached)
        return reached, arrival.stored

    def _look(self, name: str, parent: ActorState | None, answer: object) -> Look:
        if (name, parent, answer) not in self._looks:
            self._looks[name, parent, answer] = self._run(name, parent, answer, look=True).look
        return self._looks[name, parent, answer]

    def _run(
        self, name: str, parent: ActorState | None, answer: object, *, look: bool = False
    ) -> Arrival:
        """Run a new coroutine of an actor as far as `parent`, and then one stretch further."""
        path = []
        while parent:
            path.append(parent)
            parent = parent.parent
        with self._running() as environment:
            coroutine = environment.start(self._isolation.copy_of_call(self._actors[name]))
            if not environment.retrace(self._rules, coroutine, path[::-1]):
                raise NoShortcut("does not do the same again after the same answers")
            return environment.advance(self._world, self._rules, coroutine, answer, look=look)

    @contextmanager
    def _running(self) -> Iterator[WorldEnvironment]:
        is_intact = True
        try:
            with (
                self._builder.rewritten(self._isolation.reach.functions),
                self._builder.environment() as environment,
            ):
                yield environment
                # Leaving runs the actor's `finally` blocks, which may undo a change or make one.
                is_intact = self._snapshot.is_intact()
        finally:
            if not (is_intact and self._snapshot.is_intact()):
                self._snapshot.restore()
                raise NoShortcut("changes something outside the world")

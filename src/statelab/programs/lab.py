"""A program behind the lab interface, so that it can be played, explored and exported."""

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from statelab.core.errors import quote
from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import Lab, Move, Outcome, P
from statelab.programs.checks import Failure
from statelab.programs.mistakes import Mistake, ProgramError
from statelab.programs.places import MAX_ACTOR_STEPS, Place
from statelab.programs.rules import Rules
from statelab.programs.steps import ProgramStep, Turn, program_step, waiting_for
from statelab.programs.world import World

#: First the part that decides the future: the `Shared`, each actor's `Place`, and the crashes that
#: each has left. Then the schedule so far, a character for each step, which only wording needs.
#: They are plain tuples because the explorer makes a million of them.
State = tuple[tuple[Any, ...], str]


class Program(Lab[P, State]):
    """A lab whose actors are `async` functions."""

    @abstractmethod
    def world(self) -> World:
        """A new world for `self.params`, with its actors started and its checks declared."""

    def word(self, step: ProgramStep) -> Move:
        """A step in the lab's own terms. Return `step.say(action, sentence)`, or `step.move`."""
        return step.move

    def measure(self, state: JsonObject) -> Mapping[str, Json]:
        """The metrics of a run that ended with these values."""
        return state

    def default_schedule(self) -> Sequence[str]:
        """How the run that a page opens with starts. After this, the actors move in turn."""
        return ()

    def __init__(self, params: P) -> None:
        super().__init__(params)
        world = self.world()
        if not isinstance(world, World):
            raise ProgramError(Mistake(f"world() returned {quote(world)}. Return the World."))
        if not world._actors:
            message = "The world has no actor. Add one with world.start(name, function, *args)."
            raise ProgramError(Mistake(message))
        self.rules = Rules(world)
        names = [actor.name for actor in world._actors]
        self._crashing = {actor.crash: actor for actor in world._actors if actor.crashes}
        if len(self._crashing) == 1 and "crash" in self.actors.keys() - names:
            self._crashing = {"crash": self._crashing.popitem()[1]}
        self._names = [*names, *self._crashing]
        self._slots = {name: (slot, chr(slot)) for slot, name in enumerate(self._names, 1)}
        self._movers = list(enumerate(names, 1))
        if type(self).identity is Program.identity:  # The same, and quicker for the explorer.
            self.identity = itemgetter(0)  # type: ignore[method-assign, assignment]

    def identity(self, state: State) -> Hashable:
        return state[0]

    def history(self, state: State) -> list[tuple[str, str]]:
        """The actor and the operation of each step that led to a state."""
        return [(turn.victim or turn.actor, turn.operation.kind) for turn in self._turns(state)]

    def initial(self) -> State:
        places = (tree.first for tree in self.rules.trees.values())
        crashes = (actor.crashes for actor in self._crashing.values())
        return (self.rules.opening, *places, *crashes), ""

    def enabled(self, state: State) -> list[str]:
        now = state[0]
        able: list[str] = []
        if now[0].is_over:
            return able
        for slot, name in self._movers:
            status = now[slot].status
            if status == "ready" or (
                status == "gated" and self.rules.move(now[0], name, now[slot])
            ):
                able.append(name)
        if self._crashing:
            # An actor that has not yet moved, or has finished, has no parent.
            able += (
                crash
                for crash, actor in self._crashing.items()
                if now[self._slots[crash][0]] and self.place(state, actor.name).parent
            )
        return able

    def step(self, state: State, actor: str) -> State:
        (slot, letter), after = self._slots[actor], [*state[0]]
        shared, place = after[0], after[slot]
        if actor in self._crashing:
            victim = self._crashing[actor].name
            after[0], after[slot] = self.rules.crash(shared, victim), place - 1
            after[self._slots[victim][0]] = self.rules.trees[victim].first
        else:
            after[0], after[slot] = place.moves.get(shared) or self.rules.move(shared, actor, place)  # type: ignore[misc]
        return tuple(after), state[1] + letter

    def choose(self, state: State, enabled: Sequence[str]) -> str:
        done = self._schedule(state)
        wanted = [*self._schedule(self.initial()), *self.default_schedule()]
        if wanted[: len(done)] == done and (due := set(wanted[len(done) :][:1]) & set(enabled)):
            return due.pop()
        # A crash shows most just after an effect on the outside world.
        for crash, victim in self._crashing.items():
            if done[-1:] == [victim.name] and crash in enabled and crash not in done:
                before = self.place(state, victim.name).parent
                if before and before.next.kind == "send":
                    return crash
        last = next((self._slots[name][0] for name in done[::-1] if name not in self._crashing), 0)
        in_turn = [*self._names[last:], *self._names[:last]]
        return min(enabled, key=lambda name: (name in self._crashing, in_turn.index(name)))

    def outcome(self, state: State) -> Outcome:
        failure = self.failure(state)
        if failure and failure.verdict not in self.verdicts:
            advice = f"Add {failure.verdict!r} to the lab's verdicts, if that may happen."
            raise ProgramError(Mistake.at(failure.line, f"{failure.message} {advice}"))
        return Outcome(failure.verdict if failure else "ok", self.measure(self.snapshot(state)))

    def failure(self, state: State) -> Failure | None:
        """Why a run that ended in `state` is not ok."""
        shared, places = state[0][0], {name: state[0][slot] for slot, name in self._movers}
        if shared.failure:
            failure: Failure = shared.failure
            return failure
        for name, place in places.items():
            if place.status == "raised":
                return Failure("raised", f"{self.label(name)} raised {place.next.key}", place.line)
            if place.status == "endless":
                message = (
                    f"{self.label(name)} has taken {MAX_ACTOR_STEPS} steps and has not finished. "
                    "If its loop polls, use await world.wait(key, condition)."
                )
                return Failure("endless", message, place.line)
        if stuck := [name for name, place in places.items() if place.status != "finished"]:
            waits = (f"{self.label(name)} {self.waits(state, name)}" for name in stuck)
            return Failure(
                "deadlock", f"Nobody can move. {'. '.join(waits)}.", places[stuck[0]].line
            )
        return self.rules.failure_at_end(shared)

    def snapshot(self, state: State) -> JsonObject:
        return self.rules.values(state[0][0])

    def describe(self, before: State, actor: str, after: State) -> Move:
        return self.word(program_step(list(self._turns(after)), self.rules, self.label))

    def place(self, state: State, actor: str) -> Place:
        place: Place = state[0][self._slots[actor][0]]
        return place

    def waits(self, state: State, actor: str) -> str:
        """What keeps an actor from moving, as in "waits for the lock budget, which B holds"."""
        shared, place = state[0][0], self.place(state, actor)
        is_blocked = place.status == "gated" and not self.rules.move(shared, actor, place)
        return waiting_for(place.next, shared, self.label) if is_blocked else ""

    def label(self, actor: str) -> str:
        return self.actors.get(actor, actor)

    def _turns(self, last: State) -> Iterator[Turn]:
        state = Program.initial(self)  # A lab's own `initial` may have taken steps.
        for name in self._schedule(last):
            victim = self._crashing[name].name if name in self._crashing else None
            following = self.step(state, name)
            yield Turn(
                name, victim, self.place(state, victim or name), state[0][0], following[0][0]
            )
            state = following

    def _schedule(self, state: State) -> list[str]:
        return [self._names[ord(letter) - 1] for letter in state[1]]

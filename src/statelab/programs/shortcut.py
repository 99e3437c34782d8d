"""The engine that runs a world over the tree of each actor's places."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from statelab.core.errors import quote
from statelab.core.jsontext import Json, JsonObject
from statelab.programs.engine import Engine, Failure, Pending, ProgramStep
from statelab.programs.listing import Cursor, Listing, source_of, with_helpers
from statelab.programs.mistakes import Mistake, ProgramError
from statelab.programs.places import MAX_ACTOR_STEPS, Place
from statelab.programs.rules import Rules
from statelab.programs.standalone import standalone_text
from statelab.programs.steps import Turn, program_step, waiting_for
from statelab.programs.values import as_python, encode
from statelab.programs.world import World

#: First the part that decides the future: the `Shared`, each actor's `Place`, and the crashes that
#: each has left. Then the schedule so far, a character for each step, which only wording needs.
#: They are plain tuples because the explorer makes a million of them.
_State = tuple[tuple[Any, ...], str]


class Shortcut(Engine[_State]):
    def __init__(self, world: World, labels: Mapping[str, str]) -> None:
        if not isinstance(world, World):
            raise ProgramError(Mistake(f"world() returned {quote(world)}. Return the World."))
        if not world._actors:
            message = "The world has no actor. Add one with world.start(name, function, *args)."
            raise ProgramError(Mistake(message))
        self._rules, self._labels = Rules(world), labels
        self._actors = [*world._actors]
        names = [actor.name for actor in world._actors]
        self._crashing = {actor.crash: actor for actor in world._actors if actor.crashes}
        if len(self._crashing) == 1 and "crash" in labels.keys() - names:
            self._crashing = {"crash": self._crashing.popitem()[1]}
        self._names = [*names, *self._crashing]
        self._slots = {name: (slot, chr(slot)) for slot, name in enumerate(self._names, 1)}
        self._movers = list(enumerate(names, 1))

    identity: Any = staticmethod(itemgetter(0))

    def initial(self) -> _State:
        places = (tree.first for tree in self._rules.trees.values())
        crashes = (actor.crashes for actor in self._crashing.values())
        return (self._rules.opening, *places, *crashes), ""

    def enabled(self, state: _State) -> list[str]:
        now = state[0]
        able: list[str] = []
        if now[0].is_over:
            return able
        for slot, name in self._movers:
            status = now[slot].status
            if status == "ready" or (
                status == "gated" and self._rules.move(now[0], name, now[slot])
            ):
                able.append(name)
        if self._crashing:
            # An actor that has not yet moved, or has finished, has no parent.
            able += (
                crash
                for crash, actor in self._crashing.items()
                if now[self._slots[crash][0]] and self._place(state, actor.name).parent
            )
        return able

    def step(self, state: _State, actor: str) -> _State:
        (slot, letter), after = self._slots[actor], [*state[0]]
        shared, place = after[0], after[slot]
        if actor in self._crashing:
            victim = self._crashing[actor].name
            after[0], after[slot] = self._rules.crash(shared, victim), place - 1
            after[self._slots[victim][0]] = self._rules.trees[victim].first
        else:
            move = place.moves.get(shared) or self._rules.move(shared, actor, place)
            after[0], after[slot] = move  # type: ignore[misc]
        return tuple(after), state[1] + letter

    def overwrite(self, state: _State, key: str, value: Json) -> _State:
        """The state after a write that none of the actors makes."""
        (shared, *places), schedule = state
        return (self._rules.write(shared, key, encode(value)), *places), schedule

    def choose(self, state: _State, enabled: Sequence[str]) -> str:
        done = self.schedule(state)
        # A crash shows most just after an effect on the outside world.
        for crash, victim in self._crashing.items():
            if done[-1:] == [victim.name] and crash in enabled and crash not in done:
                before = self._place(state, victim.name).parent
                if before and before.next.kind == "send":
                    return crash
        last = next((self._slots[name][0] for name in done[::-1] if name not in self._crashing), 0)
        in_turn = [*self._names[last:], *self._names[:last]]
        return min(enabled, key=lambda name: (name in self._crashing, in_turn.index(name)))

    def failure(self, state: _State) -> Failure | None:
        shared, places = state[0][0], {name: state[0][slot] for slot, name in self._movers}
        if shared.failure:
            failure: Failure = shared.failure
            return failure
        for name, place in places.items():
            if place.status == "raised":
                return Failure("raised", f"{self._label(name)} raised {place.next.key}", place.line)
            if place.status == "endless":
                message = (
                    f"{self._label(name)} has taken {MAX_ACTOR_STEPS} steps and has not finished. "
                    "If its loop polls, use await world.wait(key, condition)."
                )
                return Failure("endless", message, place.line)
        if stuck := [name for name, place in places.items() if place.status != "finished"]:
            waits = (f"{self._label(name)} {self._blocked(state, name)}" for name in stuck)
            return Failure(
                "deadlock", f"Nobody can move. {'. '.join(waits)}.", places[stuck[0]].line
            )
        return self._rules.failure_at_end(shared)

    def values(self, state: _State) -> JsonObject:
        return self._rules.values(state[0][0])

    def schedule(self, state: _State) -> list[str]:
        return [self._names[ord(letter) - 1] for letter in state[1]]

    def history(self, state: _State) -> list[tuple[str, str]]:
        return [(turn.victim or turn.actor, turn.operation.kind) for turn in self._turns(state)]

    def last_step(self, state: _State) -> ProgramStep:
        return program_step(list(self._turns(state)), self._rules, self._label)

    def pending(self, state: _State) -> dict[str, Pending]:
        places = {name: self._place(state, name) for _, name in self._movers}
        return {
            name: Pending(place.next.kind, place.next.key, place.line, self._blocked(state, name))
            for name, place in places.items()
        }

    def variables(self, state: _State, actor: str) -> Mapping[str, Any]:
        place = self._place(state, actor)
        return self._rules.trees[actor].look(place.parent, place.answer).variables

    def listing(self, states: Iterable[_State]) -> Listing:
        code = {a.name: [*map(source_of, with_helpers(a.function))] for a in self._actors}
        cursors = [{name: self._cursor(state, name) for name in code} for state in states]
        return Listing(code, cursors)

    def standalone_text(self) -> str | None:
        return standalone_text(self._rules.world)

    def _cursor(self, state: _State, actor: str) -> Cursor:
        place = self._place(state, actor)
        if place.status == "finished":
            return Cursor("finished", note="has finished")
        variables = {name: as_python(value) for name, value in self.variables(state, actor).items()}
        kind, key, *_ = place.next
        if place.status in ("raised", "endless"):
            note = f"raised {key}" if place.status == "raised" else "does not finish"
            return Cursor("failed", place.line, variables, note)
        if blocked := self._blocked(state, actor):
            return Cursor("blocked", place.line, variables, blocked)
        note = f"releases the lock {key} next" if kind == "unlock" else ""
        return Cursor("ready", place.line, variables, note)

    def _place(self, state: _State, actor: str) -> Place:
        place: Place = state[0][self._slots[actor][0]]
        return place

    def _blocked(self, state: _State, actor: str) -> str:
        shared, place = state[0][0], self._place(state, actor)
        is_blocked = place.status == "gated" and not self._rules.move(shared, actor, place)
        return waiting_for(place.next, shared, self._label) if is_blocked else ""

    def _label(self, actor: str) -> str:
        return self._labels.get(actor, actor)

    def _turns(self, last: _State) -> Iterator[Turn]:
        state = self.initial()
        for name in self.schedule(last):
            victim = self._crashing[name].name if name in self._crashing else None
            following = self.step(state, name)
            place = self._place(state, victim or name)
            yield Turn(name, victim, place, state[0][0], following[0][0])
            state = following

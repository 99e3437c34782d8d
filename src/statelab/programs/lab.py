"""A program behind the lab interface, so that it can be played, explored and exported."""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from statelab.core.exploration import Exploration
from statelab.core.explorer import Progress, explore_by_layers
from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import Lab, Move, Outcome, P
from statelab.programs.engine import Engine, Pending, ProgramStep
from statelab.programs.listing import Listing
from statelab.programs.mistakes import Failure, Mistake, ProgramError
from statelab.programs.runtime.printing import Output
from statelab.programs.tree import Tree
from statelab.programs.worlds.world import World

#: Only a program's engine knows what a state holds. Other code asks the methods of `Program`.
State = Hashable


class Program(Lab[P, State]):
    """A lab whose actors are `async` functions."""

    def world(self) -> World:
        """A new world for `self.params`, with its actors started and its checks declared."""
        raise ProgramError(Mistake(f"{type(self).__name__} needs a method world()."))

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
        self._engine = self._make_engine()

    def _make_engine(self) -> Engine[Any]:
        # Every lab's page imports this module, and only a program's page needs the engines.
        from statelab.programs.worlds.building import WorldFunction
        from statelab.programs.worlds.switching import SwitchingEngine

        # What an author prints in `world` must not end up inside what a command writes.
        output = Output(partial(print, end="", file=sys.stderr))
        return SwitchingEngine(WorldFunction(self.world), self.actors, output)

    def own_search(
        self,
        report: Callable[[Progress], None] | None,
        max_states: int,
        until: Callable[[Outcome], bool] | None,
    ) -> Exploration:
        from statelab.programs.search import USES_CHANCE, search
        from statelab.programs.worlds.shortcut import NoShortcut, Shortcut
        from statelab.programs.worlds.switching import SwitchingEngine

        engine = self._engine
        if not isinstance(engine, SwitchingEngine):
            assert isinstance(engine, Tree)
            return search(self, engine, report, max_states, until)
        found = None
        if isinstance(engine.current, Shortcut):
            try:
                with self._calling_directly(engine.current):
                    found = explore_by_layers(self, report, max_states, until)
            except NoShortcut as reason:
                engine.leave_the_shortcut(str(reason))
        if found is None:
            assert isinstance(engine.current, Tree)
            found = search(self, engine.current, report, max_states, until)
        # A lab may judge its runs by its own `outcome`, so only a program must have checks.
        is_a_pass = found.complete and set(found.verdicts) == {"ok"}
        caveats = engine.builder.caveats(engine.world) if is_a_pass and self.program_text else []
        return replace(found, caveats=caveats + [USES_CHANCE] * engine.builder.findings.used_chance)

    @contextmanager
    def _calling_directly(self, engine: Engine[Any]) -> Iterator[None]:
        """Bind three methods straight to the engine, since the explorer calls them so often."""
        usual, own = self._engine, vars(self)
        direct = {
            name: getattr(engine, name)
            for name in ("enabled", "step", "identity")
            if name not in own and getattr(type(self), name) is getattr(Program, name)
        }
        own.update(direct, _engine=engine)
        try:
            yield
        finally:
            self._engine = usual
            for name in direct:
                del own[name]

    def initial(self) -> State:
        state: State = self._engine.initial()
        return state

    def enabled(self, state: State) -> Sequence[str]:
        return self._engine.enabled(state)

    def step(self, state: State, actor: str) -> State:
        after: State = self._engine.step(state, actor)
        return after

    def identity(self, state: State) -> Hashable:
        return self._engine.identity(state)

    def choose(self, state: State, enabled: Sequence[str]) -> str:
        if default := self.default_schedule():
            done = [*self._engine.schedule(state)]
            wanted = [*self._engine.schedule(self.initial()), *default]
            if any(wanted[: len(done) + 1] == [*done, actor] for actor in enabled):
                return wanted[len(done)]
        return self._engine.choose(state, enabled)

    def outcome(self, state: State) -> Outcome:
        failure = self.failure(state)
        if failure and failure.verdict not in self.verdicts:
            advice = f"Add {failure.verdict!r} to the lab's verdicts, if that may happen."
            raise ProgramError(Mistake.at(failure.line, f"{failure.message} {advice}"))
        return Outcome(
            failure.verdict if failure else "ok", self.measure(self._engine.final_values(state))
        )

    def snapshot(self, state: State) -> JsonObject:
        return self._engine.values(state)

    def describe(self, before: State, actor: str, after: State) -> Move:
        return self.word(self._engine.last_step(after))

    def failure(self, state: State) -> Failure | None:
        """Why a run that ended in `state` is not ok."""
        return self._engine.failure(state)

    def history(self, state: State) -> list[tuple[str, str]]:
        """The actor and the operation of each step that led to a state."""
        return self._engine.history(state)

    def pending(self, state: State) -> Mapping[str, Pending]:
        """What each actor that has started will do next."""
        return self._engine.pending(state)

    def variables(self, state: State, actor: str) -> Mapping[str, Any]:
        """The local variables of an actor."""
        return self._engine.variables(state, actor)

    def listing(self, states: Iterable[State]) -> Listing:
        """Each actor's code, and where the actor is in it at each state of a run."""
        return self._engine.listing(states)

    def standalone_text(self) -> str | None:
        """A whole program that does the same, for the reader to edit, if there is one."""
        return self._engine.standalone_text()

    def label(self, actor: str) -> str:
        return self.actors.get(actor, actor)

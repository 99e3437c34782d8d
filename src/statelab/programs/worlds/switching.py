"""The engine of a world: the shortcut for as long as its proof holds, and else re-execution."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, TypeVar

from statelab.core.jsontext import JsonObject
from statelab.programs.engine import Engine, Pending, ProgramStep
from statelab.programs.listing import Listing
from statelab.programs.mistakes import Failure
from statelab.programs.runtime.printing import SILENCE, Output
from statelab.programs.tree import Position
from statelab.programs.worlds.building import Builder
from statelab.programs.worlds.reexecution import Reexecution
from statelab.programs.worlds.shortcut import NoShortcut, Shortcut
from statelab.programs.worlds.standalone import standalone_text

T = TypeVar("T")


class SwitchingEngine(Engine[Hashable]):
    """An engine that starts with the shortcut, and may switch to re-execution.

    A state that the shortcut gave stays valid after the switch, since it holds its schedule.
    """

    def __init__(
        self, builder: Builder, labels: Mapping[str, str], output: Output = SILENCE
    ) -> None:
        self.builder, self._labels = builder, labels
        self.world = builder.first_world(output)
        self.current: Shortcut | Reexecution
        try:
            self.current = self._shortcut = Shortcut(builder, self.world, labels)
        except NoShortcut as reason:
            self.leave_the_shortcut(str(reason))

    def leave_the_shortcut(self, reason: str) -> None:
        self.builder.require_afresh(reason)
        self.current = Reexecution(self.builder, self.world, self._labels)

    def initial(self) -> Hashable:
        return self.current.initial()

    def enabled(self, state: Hashable) -> Sequence[str]:
        return self._ask(lambda engine: engine.enabled(self._valid(state)))

    def step(self, state: Hashable, actor: str) -> Hashable:
        after: Hashable = self._ask(lambda engine: engine.step(self._valid(state), actor))
        return after

    def choose(self, state: Hashable, enabled: Sequence[str]) -> str:
        return self.current.choose(self._valid(state), enabled)

    def identity(self, state: Hashable) -> Hashable:
        return self.current.identity(self._valid(state))

    def failure(self, state: Hashable) -> Failure | None:
        return self._ask(lambda engine: engine.failure(self._valid(state)))

    def values(self, state: Hashable) -> JsonObject:
        return self.current.values(self._valid(state))

    def schedule(self, state: Hashable) -> Sequence[str]:
        return self.current.schedule(self._valid(state))

    def history(self, state: Hashable) -> list[tuple[str, str]]:
        return self.current.history(self._valid(state))

    def last_step(self, state: Hashable) -> ProgramStep:
        return self._ask(lambda engine: engine.last_step(self._valid(state)))

    def pending(self, state: Hashable) -> Mapping[str, Pending]:
        return self._ask(lambda engine: engine.pending(self._valid(state)))

    def variables(self, state: Hashable, actor: str) -> Mapping[str, Any]:
        return self._ask(lambda engine: engine.variables(self._valid(state), actor))

    def listing(self, states: Iterable[Hashable]) -> Listing:
        given = list(states)
        return self._ask(lambda engine: engine.listing([*map(self._valid, given)]))

    def standalone_text(self) -> str | None:
        return standalone_text(self.world)

    def _ask(self, question: Callable[[Engine[Any]], T]) -> T:
        try:
            return question(self.current)
        except NoShortcut as reason:
            self.leave_the_shortcut(str(reason))
            return question(self.current)

    def _valid(self, state: Any) -> Any:
        """The current engine's form of a state."""
        if isinstance(self.current, Shortcut) or isinstance(state, Position):
            return state
        return reduce(self.current.step, self._shortcut.schedule(state), self.current.initial())

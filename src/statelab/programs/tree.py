"""Re-execution: a run executes the whole program afresh, and a schedule says who moves next.

A running program cannot be copied. So a state is a place in an execution that has already finished.
To take another step from there, the program is executed again: first as before, then with the other
step, and from then on in the default order. The states form a tree, and no two of them merge.
"""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from statelab.core.jsontext import JsonObject
from statelab.core.runner import MAX_STEPS
from statelab.programs.engine import Engine
from statelab.programs.mistakes import Failure, Mistake, ProgramError
from statelab.programs.runtime.source import Site

#: Who may move, the default first.
Offer = tuple[str, ...]


class Execution:
    """One execution of a program. The program asks it who moves, and it keeps the answers."""

    __slots__ = (
        "_earlier_offers",
        "_policy",
        "_prefix",
        "failure",
        "fingerprints",
        "has_tie",
        "is_cut",
        "is_default",
        "is_recording",
        "offers",
        "schedule",
        "values",
    )

    def __init__(
        self,
        prefix: Sequence[str] = (),
        earlier: "Execution | None" = None,
        policy: Callable[[Offer], int] | None = None,
    ) -> None:
        """Follow `prefix`, which `earlier` has partly run before. After it, `policy` chooses."""
        self._prefix, self._policy = prefix, policy
        self._earlier_offers: Sequence[Offer] = earlier.offers if earlier else ()
        self.schedule: list[str] = []
        self.offers: list[Offer] = []
        #: Fingerprints of the program's state, by step. They are slow to take, so they are kept.
        self.fingerprints: dict[int, int | None] = {}
        if earlier and earlier.fingerprints:
            known = earlier.fingerprints.items()
            self.fingerprints = {step: value for step, value in known if step < len(prefix)}
        #: Whether every step so far was the default.
        self.is_default = True
        #: Whether the run needs two waits of different lengths to end at the same moment.
        self.has_tie = False
        #: False once no further choice could show anything new, or the run is too long to keep.
        self.is_recording = True
        #: Whether the run went on past the steps that are kept, so that some orders were not tried.
        self.is_cut = False
        self.failure: Failure | None = None
        #: What the run measured at its end.
        self.values: JsonObject = {}

    def __deepcopy__(self, memo: object) -> "Execution":
        return self

    def choose(self, offer: Offer) -> int:
        """Take a step, and give the place in `offer` of the actor who takes it."""
        step, choice = len(self.schedule), 0
        if not self.is_recording:
            return 0
        if step < len(self._prefix):
            if offer != self._earlier_offers[step]:
                raise not_repeatable()
            offer = self._earlier_offers[step]  # Executions share their common offers' memory.
            choice = offer.index(self._prefix[step])
        elif step == MAX_STEPS:
            self.is_recording, self.is_cut = False, True
            return 0
        elif self._policy:
            choice = self._policy(offer)
        if choice:
            self.is_default = False
        self.offers.append(offer)
        self.schedule.append(offer[choice])
        return choice

    def keep_only(self, steps: int) -> None:
        """Forget what came more than this many steps after the last departure from the default."""
        pairs = enumerate(zip(self.schedule, self.offers, strict=True), 1)
        end = steps + max((n for n, (actor, offer) in pairs if actor != offer[0]), default=0)
        del self.schedule[end:], self.offers[end:]

    def finish(self) -> None:
        if len(self.schedule) < len(self._prefix) and not self.is_cut:
            raise not_repeatable()
        self._prefix = self._earlier_offers = ()


def not_repeatable() -> Mistake:
    return Mistake(
        "One schedule gave two different runs, so no verdict can be trusted. Something outlives a "
        "run: a file, an environment variable, or the state of an installed package. Reset it at "
        "the start of the program."
    )


class Position(NamedTuple):
    """The state after the first `depth` steps of an execution."""

    execution: Execution
    depth: int


class Tree(Engine[Position]):
    """An engine that re-executes its program. A subclass says how to execute it once."""

    def __init__(self) -> None:
        #: The asserts that have run in any execution so far.
        self.asserted: set[Site] = set()
        self.used_chance = False
        #: Why some run was cut short, once one has been.
        self.cut_because = ""
        self._default: Execution | None = None

    @abstractmethod
    def execute(self, execution: Execution) -> None:
        """Run the whole program, and let `execution` choose each step. Raises `ProgramError`."""

    def caveats(self) -> list[str]:
        """What a complete check with no failure does not show. Raises if it shows nothing."""
        return []

    def run(self, execution: Execution) -> Execution:
        self.execute(execution)
        try:
            execution.finish()
        except Mistake as mistake:
            raise ProgramError(mistake) from None
        return execution

    def confirm(self, execution: Execution) -> None:
        """Refuse the program unless the same schedule gives the same run again."""
        again = self.run(Execution(execution.schedule, execution))
        if _result(again) != _result(execution):
            raise ProgramError(not_repeatable())

    def initial(self) -> Position:
        self._default = self._default or self.run(Execution())
        return Position(self._default, 0)

    def enabled(self, state: Position) -> Sequence[str]:
        offers, depth = state.execution.offers, state.depth
        return offers[depth] if depth < len(offers) else ()

    def step(self, state: Position, actor: str) -> Position:
        execution, depth = state
        if execution.schedule[depth] != actor:
            execution = self.run(Execution([*execution.schedule[:depth], actor], execution))
        return Position(execution, depth + 1)

    def choose(self, state: Position, enabled: Sequence[str]) -> str:
        return enabled[0]

    def identity(self, state: Position) -> Hashable:
        return tuple(self.schedule(state))

    def schedule(self, state: Position) -> Sequence[str]:
        return state.execution.schedule[: state.depth]

    def final_values(self, state: Position) -> JsonObject:
        return state.execution.values

    def failure(self, state: Position) -> Failure | None:
        return state.execution.failure


def _result(execution: Execution) -> tuple[object, ...]:
    """A message may hold an address or a task's number, which differ from run to run."""
    verdict, _, line = execution.failure or Failure("ok", "")
    return execution.schedule, verdict, line

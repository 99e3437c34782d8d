"""Write the counter's commit rule."""

from collections.abc import Hashable, Sequence
from typing import Any, ClassVar, NamedTuple

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Move, Verdict
from statelab.core.words import counted
from statelab.exercises.exercise import CustomLab, Exercise, Fault, Policy, Trial

from .model import RULES, Cell, Counter, State, Worker
from .params import CounterParams

MAX_VALUE = 999_999_999

STARTER = """\
def commit(store, draft, delta):
    # The worker read `draft` earlier.
    return draft.value + delta
"""


class Reading(NamedTuple):
    """A cell without what only the lab knows."""

    value: int
    revision: int


class CustomCounter(CustomLab, Counter):
    verdicts: ClassVar = {
        **Counter.verdicts,
        "endless_retry": Verdict("Endless retry", "retry for ever"),
        "wrong_value": Verdict("Wrong value", "store a wrong value"),
    }

    def __init__(self, params: CounterParams, policy: Policy) -> None:
        super().__init__(params)
        self._policy = policy
        self._overwrites: dict[tuple[Cell, Cell], bool] = {}
        self.rule = self._ask

    def _ask(self, store: Cell, draft: Cell, delta: int) -> int | None:
        seen = Reading(store.value, store.revision), Reading(draft.value, draft.revision)
        value: int | None = self._policy(*seen, delta)
        if value is not None:
            self._overwrites[store, draft] = value == draft.value + delta != store.value + delta
        return value

    def built_on(self, store: Cell, draft: Cell) -> Cell:
        """Only the answer tells. In one run, no two accepted commits meet the same store."""
        return draft if self._overwrites[store, draft] else store

    def step(self, state: State, actor: str) -> State:
        after = super().step(state, actor)
        if not self._is_stuck(state, actor):
            return after
        # The worker gives up, so that the run ends and can be shown.
        workers, index = list(after.workers), self.workers.index(actor)
        workers[index] = Worker(workers[index].rounds_done + 1)
        return after._replace(workers=tuple(workers))

    def _is_stuck(self, state: State, actor: str) -> bool:
        """Whether this is a retry that is refused although its draft is fresh."""
        _, draft, retrying = state.workers[self.workers.index(actor)]
        if draft is None or state.store is None:
            return False
        refused = self.rule(state.store, draft, self.deltas[actor]) is None
        return refused and retrying and draft.revision == state.store.revision

    def identity(self, state: State) -> Hashable:
        return state.store, state.workers

    def describe(self, before: State, actor: str, after: State) -> Move:
        move = super().describe(before, actor, after)
        name, delta = self.actors[actor], self.deltas[actor]
        if self._is_stuck(before, actor):
            text = f"{name}'s fresh draft is refused, as it always will be. The lab drops it."
            return move._replace(text=text)
        draft = before.workers[self.workers.index(actor)].draft
        if draft and before.store and after.store and after.store != before.store:
            value = after.store.value
            if value - delta not in (draft.value, before.store.value):
                text = f"{name} adds {delta} to a store at {before.store.value}"
                return move._replace(text=f"{text}, but the rule stores {value}.")
        return move


class CommitRuleExercise(Exercise):
    title = "Write the commit rule"
    task = (
        "Workers read a shared counter, and later commit what they add to it. The store asks your "
        "function what to do with each commit. Make every increment count, whoever moves when."
    )
    function = "commit"
    arguments = ("store", "draft", "delta")
    meanings: ClassVar = {
        "store": "The counter now: its `value`, and a `revision` that rises with each commit.",
        "draft": "The `value` and `revision` that this worker read earlier.",
        "delta": "What this worker adds. It may be negative or zero.",
    }
    returns = "The whole number to store, or `None` to refuse. A refused worker reads and retries."
    rules = ("No increment is lost or counted twice.", "Every worker finishes.")
    hint = (
        "Between a worker's read and its commit, another worker may have committed. "
        "How could your function tell? It can then refuse, or find a better value to add to."
    )
    starter = STARTER
    names: ClassVar = {"Versioned": Reading}
    built_in = tuple(RULES.values())
    trials = (
        Trial("2 workers, 2 rounds", {}),
        Trial("2 workers whose increments cancel out", {"rounds": 3, "delta_a": -5, "delta_b": 5}),
        Trial(
            "3 workers, one of whom adds nothing",
            {"workers": 3, "delta_a": 99, "delta_b": -7, "delta_c": 0},
        ),
        Trial("4 workers, 1 round", {"workers": 4, "rounds": 1, "delta_a": 3, "delta_d": 40}),
    )

    def lab(self, params: JsonObject, policy: Policy) -> CustomCounter:
        return CustomCounter(CounterParams(**params, crash=False), policy)

    def why_unusable(self, answer: object) -> str | None:
        if answer is not None and type(answer) is not int:
            return "Return the whole number to store, or None to refuse the commit."
        if answer and abs(answer) > MAX_VALUE:
            return f"The counter holds numbers from −{MAX_VALUE:,} to {MAX_VALUE:,}."
        return None

    def judge(self, arguments: Sequence[Any], answer: Any) -> Fault | None:
        store, draft, delta = arguments
        missed = store.revision - draft.revision
        if answer is None and not missed:
            return Fault(
                "endless_retry",
                "The rule returns None, and so refuses a commit whose draft is up to date. The "
                "worker will read the same again and be refused again, for ever. A function "
                "that ends without return gives None too.",
            )
        if answer is None or answer == store.value + delta:
            return None
        right = f"The store holds {store.value}, and adding {delta} makes {store.value + delta}"
        if answer == draft.value + delta:
            return Fault(
                "updates_lost",
                f"{right}, but the rule stores {answer}. It built on a stale draft, "
                f"and so overwrote {counted(missed, 'newer commit')}.",
            )
        return Fault("wrong_value", f"{right}, but the rule stores {answer}, which it made up.")

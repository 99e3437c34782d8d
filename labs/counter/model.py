"""Workers increment one counter; then the process crashes and recovers."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Harm, Lab, Move, Outcome, Verdict

from . import describer, recovery
from .params import WORKERS, CounterParams
from .policies import (
    RULES,
    atomic_increment,
    compare_and_swap,
    last_write_wins,
)
from .state import Cell, Event, State, Worker

_REMEMBERED = 50_000


class _Moved(NamedTuple):
    worker: Worker
    store: Cell
    commit: Event | None = None
    refused: bool = False


class Counter(Lab[CounterParams, State]):
    id = "counter"
    parameters = CounterParams
    actors: ClassVar = {**{w: f"Worker {w.upper()}" for w in WORKERS}, "system": "System"}
    verdicts: ClassVar = {
        "updates_lost": Verdict("Updates lost", "lose an update"),
        "recovery_gap": Verdict("Recovery gap", "leave a gap in recovery"),
        "all_kept": Verdict("All updates kept", "keep every update", fault=False),
    }
    metric_labels: ClassVar = {"intended": "Intended value"}

    def __init__(self, params: CounterParams) -> None:
        super().__init__(params)
        self.workers = WORKERS[: params.workers]
        self.deltas: dict[str, int] = {w: getattr(params, f"delta_{w}") for w in self.workers}
        self.rule = RULES[params.policy]
        self._checkpoint_every = params.checkpoint_every
        self._falls_back = recovery.falls_back(params)
        self._compensates = params.compensate
        # A move involves one worker and the store, so most moves recur in many states.
        self._move = lru_cache(_REMEMBERED)(self._read_or_commit)

    def initial(self) -> State:
        zero = Cell(0, 0)
        return State(zero, (Worker(),) * len(self.workers), log=(), checkpoint=zero, conflicts=0)

    def enabled(self, state: State) -> Sequence[str]:
        rounds = self.params.rounds
        busy = [WORKERS[i] for i, w in enumerate(state.workers) if w.rounds_done < rounds]
        return busy or (["system"] if recovery.next_action(self.params, state) else [])

    def choose(self, state: State, enabled: Sequence[str]) -> str:
        """Make the workers collide: in each round, all read before any commits."""

        def progress(actor: str) -> tuple[int, bool]:
            worker = state.workers[WORKERS.index(actor)]
            return worker.rounds_done, worker.draft is not None or worker.retrying

        return enabled[0] if len(enabled) == 1 else min(enabled, key=progress)

    def step(self, state: State, actor: str) -> State:
        if actor == "system":
            return recovery.step(self.params, state)
        store, before, log, checkpoint, conflicts, _, _ = state
        assert store is not None
        i, workers = WORKERS.index(actor), list(before)
        workers[i], store, commit, refused = self._move(actor, before[i], store)
        if commit:
            log += (commit,)
            if store.revision % self._checkpoint_every == 0:
                checkpoint = store
        return State(store, tuple(workers), log, checkpoint, conflicts + refused)

    def _read_or_commit(self, actor: str, worker: Worker, store: Cell) -> _Moved:
        done, draft, retrying = worker
        if draft is None:
            return _Moved(Worker(done, store, retrying), store)
        value = self.rule(store, draft, self.deltas[actor])
        if value is None:
            worker = Worker(done, retrying=True) if self.params.retry else Worker(done + 1)
            return _Moved(worker, store, refused=True)
        stored = Cell(value, store.revision + 1, self.built_on(store, draft).increments + 1)
        commit = Event("commit", actor, value, stored.revision, value - store.value)
        return _Moved(Worker(done + 1), stored, commit)

    def built_on(self, store: Cell, draft: Cell) -> Cell:
        """The counter whose increments an accepted commit carries forward."""
        return store if self.params.policy == "atomic_increment" else draft

    def identity(self, state: State) -> Hashable:
        """Leave out the log, and whatever else neither the rule nor the recovery will look at."""
        store, workers, log, checkpoint, conflicts, committed, _ = state
        if store is None or committed is not None:
            return state
        drafts: Hashable = workers
        if self.rule is last_write_wins:
            drafts = tuple(map(_without_revision, workers))
        elif self.rule is compare_and_swap:
            drafts = tuple([(done, draft and draft == store) for done, draft, _ in workers])
        elif self.rule is atomic_increment:
            drafts = tuple([(done, draft is None) for done, draft, _ in workers])
        restored = checkpoint.value if self._falls_back else None
        compensated = log[-1].delta if self._compensates and log else None
        return store, drafts, conflicts, restored, compensated

    def outcome(self, state: State) -> Outcome:
        assert state.store is not None
        final, committed = state.store, state.committed or state.store
        increments_lost = self.params.rounds * len(self.workers) - committed.increments
        recovered_revision = final.revision - (state.compensation == "applied")
        revisions_lost = committed.revision - recovered_revision
        return Outcome(
            "updates_lost" if increments_lost else "recovery_gap" if revisions_lost else "all_kept",
            {
                "intended": self.params.rounds * sum(self.deltas.values()),
                "committed_value": committed.value,
                "final_value": final.value,
                "final_revision": final.revision,
                "conflicts": state.conflicts,
                "increments_lost": increments_lost,
                "revisions_lost": revisions_lost,
                "compensation": state.compensation,
            },
        )

    def faults(self, outcome: Outcome) -> Mapping[str, Harm | None]:
        harms = {
            "updates_lost": Harm("lost", outcome.metrics["increments_lost"], "increment"),
            "recovery_gap": Harm("lost", outcome.metrics["revisions_lost"], "revision"),
        }
        return {verdict: harm for verdict, harm in harms.items() if harm.amount}

    def snapshot(self, state: State) -> JsonObject:
        workers = zip(self.workers, state.workers, strict=True)
        return {
            "store": _cell(state.store),
            "drafts": {name: _cell(worker.draft) for name, worker in workers},
            "checkpoint": _cell(state.checkpoint),
            "log": [event._asdict() for event in state.log],
        }

    def describe(self, before: State, actor: str, after: State) -> Move:
        if actor == "system":
            return describer.system_move(self.params, before, after)
        assert before.store is not None
        name, store = self.actors[actor], before.store
        _, draft, retrying = before.workers[WORKERS.index(actor)]
        if draft is None:
            return describer.read(name, store, again=retrying)
        if after.conflicts > before.conflicts:
            return describer.refusal(name, draft, store, retry=self.params.retry)
        base = self.built_on(store, draft)
        return describer.commit(name, self.deltas[actor], draft, base, before, after)


@lru_cache(_REMEMBERED)
def _without_revision(worker: Worker) -> Hashable:
    done, draft, _ = worker
    return (done, draft.value, draft.increments) if draft else done


def _cell(cell: Cell | None) -> JsonObject | None:
    return None if cell is None else {"value": cell.value, "revision": cell.revision}

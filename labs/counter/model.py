"""Workers increment one counter; then the process crashes and recovers."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import ClassVar, Literal, NamedTuple

from statelab import Harm, Lab, Move, Outcome, Thing, Verdict
from statelab.core.jsontext import JsonObject
from statelab.core.words import counted

from . import things
from .params import WORKERS, CounterParams

_REMEMBERED = 50_000


class Cell(NamedTuple):
    """The counter at one moment: in the store, in a worker's draft, or in a checkpoint."""

    value: int
    revision: int
    #: How many increments the value includes. Only the lab knows this; a real store would not.
    increments: int = 0


class Worker(NamedTuple):
    rounds_done: int = 0
    draft: Cell | None = None
    retrying: bool = False


class Event(NamedTuple):
    kind: Literal["commit", "compensation"]
    actor: str
    value: int
    revision: int
    delta: int


class State(NamedTuple):
    #: None between the crash and the restore.
    store: Cell | None
    workers: tuple[Worker, ...]
    log: tuple[Event, ...]
    checkpoint: Cell
    conflicts: int
    #: The store as the workers left it, noted at the system's first move.
    committed: Cell | None = None
    compensation: Literal["off", "applied", "refused"] = "off"


# A commit rule returns the value to store, or None to refuse the commit as a conflict.
def last_write_wins(store: Cell, draft: Cell, delta: int) -> int | None:
    return draft.value + delta


def compare_and_swap(store: Cell, draft: Cell, delta: int) -> int | None:
    if store.revision != draft.revision:
        return None
    return draft.value + delta


def atomic_increment(store: Cell, draft: Cell, delta: int) -> int | None:
    return store.value + delta


RULES = {rule.__name__: rule for rule in (last_write_wins, compare_and_swap, atomic_increment)}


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
        #: Whether a crash leaves the store at its checkpoint, with nothing to replay.
        self._falls_back = params.crash and not (params.history and params.replay)
        self._compensates = params.compensate
        # A move involves one worker and the store, so most moves recur in many states.
        self._move = lru_cache(_REMEMBERED)(self._read_or_commit)

    def initial(self) -> State:
        zero = Cell(0, 0)
        return State(zero, (Worker(),) * len(self.workers), log=(), checkpoint=zero, conflicts=0)

    def enabled(self, state: State) -> Sequence[str]:
        rounds = self.params.rounds
        busy = [WORKERS[i] for i, w in enumerate(state.workers) if w.rounds_done < rounds]
        return busy or (["system"] if self._system_action(state) else [])

    def choose(self, state: State, enabled: Sequence[str]) -> str:
        """Make the workers collide: in each round, all read before any commits."""

        def progress(actor: str) -> tuple[int, bool]:
            worker = state.workers[WORKERS.index(actor)]
            return worker.rounds_done, worker.draft is not None or worker.retrying

        return enabled[0] if len(enabled) == 1 else min(enabled, key=progress)

    def step(self, state: State, actor: str) -> State:
        if actor == "system":
            return self._recover(state)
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

    def _system_action(self, state: State) -> str | None:
        """What the system does next, once every worker is done."""
        if state.compensation != "off":
            return None
        if self.params.crash and state.committed is None:
            return "crash"
        if state.store is None:
            return "restore"
        if self.params.replay and state.store.revision < len(state.log):
            return "replay"
        return "compensate" if self.params.compensate else None

    def _recover(self, state: State) -> State:
        action, store = self._system_action(state), state.store
        state = state._replace(committed=state.committed or store)
        if store is None:
            return state._replace(store=state.checkpoint)
        if action == "crash":
            return state._replace(store=None, log=state.log if self.params.history else ())
        if action == "replay":
            event = state.log[store.revision]
            return state._replace(store=Cell(event.value, event.revision))
        if not self.params.history or store.revision < len(state.log):
            return state._replace(compensation="refused")
        delta = -state.log[-1].delta
        store = Cell(store.value + delta, store.revision + 1)
        event = Event("compensation", "system", store.value, store.revision, delta)
        return state._replace(store=store, log=(*state.log, event), compensation="applied")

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

    def things(self) -> list[Thing]:
        return things.counter_and_log(self.deltas, retries=self.params.retry)

    def describe(self, before: State, actor: str, after: State) -> Move:
        if actor == "system" or before.store is None or after.store is None:
            return self._describe_recovery(before, after)
        name, delta, store = self.actors[actor], self.deltas[actor], before.store
        _, draft, retrying = before.workers[WORKERS.index(actor)]
        if draft is None:
            verb = "reads again and sees" if retrying else "reads"
            return Move("read", f"{name} {verb} {_in_words(store)}.", read="store")
        if after.conflicts > before.conflicts:
            sequel = "It will read again." if self.params.retry else "Its increment is dropped."
            revisions = f"it read revision {draft.revision} and the store is at {store.revision}"
            text = f"{name}'s commit is refused: {revisions}. {sequel}"
            return Move("commit", text, refused="store")
        base = self.built_on(store, draft)
        added = f"{base.value} {'-' if delta < 0 else '+'} {abs(delta)} = {after.store.value}"
        text = f"{name} commits {added.replace('-', '−')} as revision {after.store.revision}."
        if missed := store.revision - base.revision:
            text += f" Its draft was stale, so it overwrites {counted(missed, 'newer commit')}."
        elif draft != store:
            text += " The store adds to its own value, so the stale draft does no harm."
        if after.checkpoint != before.checkpoint:
            text += " A copy goes to disk, as a checkpoint."
        return Move("commit", text, wrote="store", erased={"store": missed})

    def _describe_recovery(self, before: State, after: State) -> Move:
        if after.store is None:
            if self.params.history:
                sequel = " and the store is gone. The checkpoint and the log survive."
            else:
                sequel = ". The store and the log are gone; only the checkpoint survives."
            unsaved = len(before.log) - before.checkpoint.revision if self._falls_back else 0
            return Move("crash", f"The process crashes{sequel}", erased={"store": unsaved})
        now = _in_words(after.store)
        if before.store is None and after.committed:
            behind = after.committed.revision - after.store.revision
            gap = f"That is {counted(behind, 'revision')} behind" if behind else "It is up to date"
            text = f"The store is restored from the checkpoint: {now}. {gap}."
            return Move("restore", text, read="checkpoint", wrote="store")
        if after.compensation == "off":
            text = f"A logged event is replayed: {now}. No worker runs again."
            return Move("replay", text, read="log", wrote="store")
        if after.compensation == "applied":
            delta = after.log[-1].delta
            change = f"Compensation {'subtracts' if delta < 0 else 'adds'} {abs(delta)}"
            text = f"{change} to cancel the last commit: {now}. The log grows; nothing is erased."
            return Move("compensate", text, read="store", wrote=("store", "log"))
        if self.params.history:
            why = "the store is behind the log, without the commit to cancel"
        else:
            why = "no persisted history says what to cancel"
        return Move("compensate", f"Compensation is refused: {why}.", refused="store")


@lru_cache(_REMEMBERED)
def _without_revision(worker: Worker) -> Hashable:
    done, draft, _ = worker
    return (done, draft.value, draft.increments) if draft else done


def _cell(cell: Cell | None) -> JsonObject | None:
    return None if cell is None else {"value": cell.value, "revision": cell.revision}


def _in_words(cell: Cell) -> str:
    return f"value {cell.value}, revision {cell.revision}".replace("-", "−")

"""The counter lab's steps, in words."""

from typing import TYPE_CHECKING

from statelab.core.lab import Move
from statelab.core.words import counted

from . import recovery
from .params import CounterParams
from .state import Cell, State

if TYPE_CHECKING:
    from .model import Counter


def describe(lab: "Counter", before: State, actor: str, after: State) -> Move:
    if actor == "system":
        action = recovery.next_action(lab.params, before)
        assert action is not None
        return Move(action, _recovery(lab.params, action, before, after))
    assert before.store is not None
    assert after.store is not None
    name, store = lab.actors[actor], before.store
    _, draft, retrying = before.workers[lab.workers.index(actor)]
    if draft is None:
        again = " again and sees" if retrying else ""
        return Move("read", f"{name} reads{again} {_cell(store)}.")
    if after.conflicts > before.conflicts:
        sequel = "It will read again." if lab.params.retry else "Its increment is dropped."
        revisions = f"it read revision {draft.revision} and the store is at {store.revision}"
        return Move("commit", f"{name}'s commit is refused: {revisions}. {sequel}")

    base, delta = lab.built_on(store, draft), lab.deltas[actor]
    sum_ = f"{base.value} {'−' if delta < 0 else '+'} {abs(delta)} = {after.store.value}".replace(
        "-", "−"
    )
    text = f"{name} commits {sum_} as revision {after.store.revision}."
    if base != store:
        overwritten = counted(store.revision - draft.revision, "newer commit")
        text += f" Its draft was stale, so it overwrites {overwritten}."
    elif draft != store:
        text += " The store adds to its own value, so the stale draft does no harm."
    if after.checkpoint != before.checkpoint:
        text += " A checkpoint is saved."
    return Move("commit", text)


def _recovery(params: CounterParams, action: str, before: State, after: State) -> str:
    if after.store is None:
        if params.history:
            return "The process crashes and the store is gone. The checkpoint and the log survive."
        return "The process crashes. The store and the log are gone; only the checkpoint survives."
    if action == "restore":
        assert after.committed is not None
        behind = after.committed.revision - after.store.revision
        gap = f"That is {counted(behind, 'revision')} behind." if behind else "It is up to date."
        return f"The store is restored from the checkpoint: {_cell(after.store)}. {gap}"
    if action == "replay":
        return f"A logged event is replayed: {_cell(after.store)}. No worker runs again."
    if after.compensation == "applied":
        delta = after.log[-1].delta
        verb = "subtracts" if delta < 0 else "adds"
        change = f"Compensation {verb} {abs(delta)} to cancel the last commit"
        return f"{change}: {_cell(after.store)}. The log grows; nothing is erased."
    if params.history:
        return "Compensation is refused: the store is behind the log, without the commit to cancel."
    return "Compensation is refused: no persisted history says what to cancel."


def _cell(cell: Cell) -> str:
    return f"value {cell.value}, revision {cell.revision}".replace("-", "−")

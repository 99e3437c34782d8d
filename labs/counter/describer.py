"""The counter lab's steps, in words."""

from statelab.core.lab import Move
from statelab.core.words import counted

from . import recovery
from .params import CounterParams
from .state import Cell, State


def read(name: str, store: Cell, *, again: bool) -> Move:
    verb = "reads again and sees" if again else "reads"
    return Move("read", f"{name} {verb} {_cell(store)}.", read="store")


def refusal(name: str, draft: Cell, store: Cell, *, retry: bool) -> Move:
    sequel = "It will read again." if retry else "Its increment is dropped."
    revisions = f"it read revision {draft.revision} and the store is at {store.revision}"
    return Move("commit", f"{name}'s commit is refused: {revisions}. {sequel}", refused="store")


def commit(name: str, delta: int, draft: Cell, base: Cell, before: State, after: State) -> Move:
    """`base` is what it added to: its draft, or the store."""
    assert before.store is not None
    assert after.store is not None
    added = f"{base.value} {'-' if delta < 0 else '+'} {abs(delta)} = {after.store.value}"
    text = f"{name} commits {added.replace('-', '−')} as revision {after.store.revision}."
    if overwritten := before.store.revision - base.revision:
        text += f" Its draft was stale, so it overwrites {counted(overwritten, 'newer commit')}."
    elif draft != before.store:
        text += " The store adds to its own value, so the stale draft does no harm."
    if after.checkpoint != before.checkpoint:
        text += " A checkpoint is saved."
    return Move("commit", text, wrote="store", erased={"store": overwritten})


def system_move(params: CounterParams, before: State, after: State) -> Move:
    action = recovery.next_action(params, before)
    assert action is not None
    text = _recovery(params, action, before, after)
    if action == "crash":
        unsaved = len(before.log) - before.checkpoint.revision
        return Move(action, text, erased={"store": unsaved if recovery.falls_back(params) else 0})
    if action != "compensate":
        return Move(action, text, read="log" if before.store else "checkpoint", wrote="store")
    if after.compensation == "refused":
        return Move(action, text, refused="store")
    return Move(action, text, read="store", wrote=("store", "log"))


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

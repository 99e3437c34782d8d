"""The system's moves, once every worker is done: crash, restore, replay, compensate."""

from .params import CounterParams
from .state import Cell, Event, State


def next_action(params: CounterParams, state: State) -> str | None:
    if state.compensation != "off":
        return None
    if params.crash and state.committed is None:
        return "crash"
    if state.store is None:
        return "restore"
    if params.replay and is_behind_log(state):
        return "replay"
    return "compensate" if params.compensate else None


def falls_back(params: CounterParams) -> bool:
    """Whether a crash leaves the store at its checkpoint, with nothing to replay."""
    return params.crash and not (params.history and params.replay)


def is_behind_log(state: State) -> bool:
    return state.store is None or state.store.revision < len(state.log)


def step(params: CounterParams, state: State) -> State:
    action = next_action(params, state)
    store = state.store
    state = state._replace(committed=state.committed or store)
    if store is None:
        return state._replace(store=state.checkpoint)
    if action == "crash":
        return state._replace(store=None, log=state.log if params.history else ())
    if action == "replay":
        event = state.log[store.revision]
        return state._replace(store=Cell(event.value, event.revision))
    if not params.history or is_behind_log(state):
        return state._replace(compensation="refused")
    delta = -state.log[-1].delta
    store = Cell(store.value + delta, store.revision + 1)
    event = Event("compensation", "system", store.value, store.revision, delta)
    return state._replace(store=store, log=(*state.log, event), compensation="applied")

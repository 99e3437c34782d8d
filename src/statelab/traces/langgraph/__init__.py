"""LangGraph state history, and its debug and updates streams."""

from statelab.core.errors import StatelabError
from statelab.core.jsontext import Json
from statelab.traces.framing import Records
from statelab.traces.inspection import Inspection
from statelab.traces.langgraph import shapes
from statelab.traces.langgraph.shapes import Checkpoint, Record, Task
from statelab.traces.langgraph.threads import Thread, oldest_first
from statelab.traces.log import Log


def read(records: Records, log: Log) -> Inspection | None:
    run = _history(records, log) or _stream(records, log)
    if not run:
        return None
    with_state = {record.namespace for record in run if not isinstance(record, Task)}
    namespaces = dict.fromkeys(record.namespace for record in run)
    # A subgraph's own history has no record of the graph around it.
    outermost = "" if len(namespaces) > 1 else next(iter(namespaces))
    threads = {
        name: Thread(log, name, outermost=name == outermost, stateless=name not in with_state)
        for name in dict.fromkeys([*namespaces, outermost])
    }
    for record in run:
        threads[record.namespace].receive(record)
    for thread in reversed(threads.values()):
        thread.close()
    if outermost not in with_state:
        log.note(
            "This stream shows what each node returned, but no reducers and no state, so it "
            "cannot tell whether a write was added or replaced another. Inspect the state history."
        )
    else:
        log.note("LangGraph's dumps name no reducers, so each write is judged by its effect.")
    if len(threads) > 1:
        log.note("A subgraph's steps are listed, but its writes reach the state only as it ends.")
    elif any(task.is_subgraph for r in run if isinstance(r, Checkpoint) for task in r.tasks):
        log.note("A subgraph is one node here. To see inside, stream debug with subgraphs=True.")
    root = threads[outermost]
    return log.finish("langgraph", root.initial, root.graph.values)


def _history(records: Records, log: Log) -> list[Record]:
    found = [shapes.snapshot(record) for record in records.values]
    history = [checkpoint for checkpoint in found if checkpoint]
    if not history:
        return []
    if records.cut_off:
        raise StatelabError("This state history is cut off. Save or copy all of it again.")
    log.pass_over("record", "that could not be read as checkpoints", found.count(None))
    return list(oldest_first(history))


def _stream(records: Records, log: Log) -> list[Record]:
    items = [shapes.unwrap(record) for record in records.values]
    debug = [shapes.debug_event(*item) for item in items]
    updates = [shapes.update(*item) for item in items]
    # Each mode tells the same run, so take the one that tells most.
    has_checkpoints = any(isinstance(r, Checkpoint) for parsed in debug for r in parsed or [])
    use_updates = not has_checkpoints and _looks_like_updates(records, items, updates)
    chosen = updates if use_updates else debug
    if not any(chosen):
        return []
    log.pass_over("item", "of another stream mode or an unknown shape", chosen.count(None))
    return [record for parsed in chosen for record in parsed or []]


def _looks_like_updates(
    records: Records, items: list[tuple[str, str, Json]], updates: list[list[Record] | None]
) -> bool:
    """Plenty of other JSON has an object inside an object, so bare items must mostly agree."""
    if any(mode == "updates" for _, mode, _ in items):
        return True
    tasks = [record for parsed in updates for record in parsed or [] if isinstance(record, Task)]
    return not records.lone and 2 * len(tasks) > len(items) and any(task.writes for task in tasks)

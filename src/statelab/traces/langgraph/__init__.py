"""LangGraph state history, and its debug and updates streams."""

from collections import defaultdict
from difflib import get_close_matches

from statelab.authoring.teaching import Topic
from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json
from statelab.traces.framing import Records
from statelab.traces.inspection import Inspection
from statelab.traces.langgraph import shapes
from statelab.traces.langgraph.shapes import Checkpoint, Record, Task, Values
from statelab.traces.langgraph.threads import EVERY_STEP, Thread, oldest_first
from statelab.traces.log import Log
from statelab.traces.values import as_text, member
from statelab.traces.words import brief, some

BOTH_MODES = (
    'Stream with stream_mode=["updates", "values"], or save list(graph.get_state_history(config)).'
)
_SUBGRAPHS = 'Save graph.stream(input, config, stream_mode="debug", subgraphs=True).'
_STATE_MODES = ("updates", "values", "debug", "checkpoints", "tasks")


def read(records: Records, log: Log) -> Inspection | None:
    run = _history(records, log) or _stream(records, log)
    if not run:
        return None
    by_namespace: dict[str, list[Record]] = defaultdict(list)
    for record in run:
        by_namespace[record.namespace].append(record)
    # A subgraph's own history has no record of the graph around it.
    outermost = "" if len(by_namespace) > 1 else run[0].namespace
    threads = {
        name: Thread(log, name, by_namespace[name], outermost=name == outermost)
        for name in dict.fromkeys([*by_namespace, outermost])
    }
    for record in run:
        threads[record.namespace].receive(record)
    root = threads[outermost]
    root.report_ending()
    for thread in reversed(threads.values()):
        thread.close()
    _say_what_is_hidden(run, list(threads.values()), log)
    return log.finish("langgraph", root.initial, root.graph.values, EVERY_STEP)


def _say_what_is_hidden(run: list[Record], threads: list[Thread], log: Log) -> None:
    tasks = [t for r in run for t in (r.tasks if isinstance(r, Checkpoint) else [r])]
    if any(thread.stateless for thread in threads):
        log.doubt(
            "This stream shows what each node returned, but no reducers and no state, so it "
            "cannot tell whether a write was added or replaced another.",
            BOTH_MODES,
        )
    elif all(isinstance(record, Values) for record in run):
        log.doubt("This LangGraph stream shows each state, but not who wrote what.", BOTH_MODES)
    else:
        log.note(
            "LangGraph's traces name no reducers, so each write is judged by its effect. They do "
            "not show reads, effects outside the state, or subgraphs that were not saved."
        )
    if len(threads) > 1:
        log.note("A subgraph's steps are listed, but its writes reach the state only as it ends.")
    elif inner := [task.name for task in tasks if isinstance(task, Task) and task.is_subgraph]:
        log.doubt(f"This does not show the subgraph steps inside {some(inner)}.", _SUBGRAPHS)
    if any(isinstance(task, Task) and task.interrupted for task in tasks):
        log.note("A node that resumes runs again from its start. No trace shows its side effects.")


def _history(records: Records, log: Log) -> list[Record]:
    # The array may be the fields of one snapshot, from get_state.
    alone = shapes.snapshot(records.values)
    found = [alone] if alone else list(map(shapes.snapshot, records.values))
    history = [checkpoint for checkpoint in found if checkpoint]
    if not history:
        return []
    if records.cut_off:
        raise StatelabError("This state history is cut off. Save or copy all of it again.")
    log.pass_over(len(found) - len(history), "record", "that could not be read as checkpoints")
    return list(oldest_first(history))


def _stream(records: Records, log: Log) -> list[Record]:
    items = [shapes.unwrap(record) for record in records.values]
    debug = [shapes.debug_event(*item) for item in items]
    updates = [shapes.update(*item) for item in items]
    # Each mode tells the same run, so take the one that tells most.
    has_checkpoints = any(isinstance(r, Checkpoint) for parsed in debug for r in parsed or [])
    use_updates = not has_checkpoints and _looks_like_updates(records, items, updates)
    for _, mode, data in items:
        if mode == "error" and (use_updates or any(debug)):
            reason = brief(as_text(member(data, "error"))) or "an error"
            topic: Topic | None = "refused_step" if reason == "InvalidUpdateError" else None
            log.doubt(f"The run died of {reason}.", "Mend that, and run it again.", topic)
    chosen = updates if use_updates else debug
    if not any(chosen):
        return []
    _refuse_misspelt([mode for _, mode, _ in items])
    if any(
        mode in ("", "updates", "debug") and as_debug is None and as_update is None
        for (_, mode, _), as_debug, as_update in zip(items, debug, updates, strict=True)
    ):
        log.doubt("Some items of this stream could not be read, and may hold writes.", BOTH_MODES)
    log.pass_over(chosen.count(None), "item", "of another stream mode or an unknown shape")
    return [record for parsed in chosen for record in parsed or []]


def _refuse_misspelt(modes: list[str]) -> None:
    """Without one of its items, two steps of a stream would look like one."""
    for mode in dict.fromkeys(modes):
        meant = get_close_matches(brief(mode).lower(), _STATE_MODES, n=1, cutoff=0.8)
        if meant and meant != [mode]:
            raise StatelabError(
                f"Item {modes.index(mode) + 1} has the mode {quote(mode)}, which LangGraph "
                f"does not have. Did you mean {meant[0]}?"
            )


def _looks_like_updates(
    records: Records, items: list[tuple[str, str, Json]], updates: list[list[Record] | None]
) -> bool:
    """Much other JSON looks like a bare update, so most of the items must look like one."""
    if any(mode in ("updates", "values") for _, mode, _ in items):
        return True
    tasks = [record for parsed in updates for record in parsed or [] if isinstance(record, Task)]
    return not records.lone and 2 * len(tasks) > len(items) and any(task.writes for task in tasks)

"""The many shapes in which LangGraph reports a run, reduced to three kinds of record."""

from typing import NamedTuple

from statelab.core.jsontext import Json, JsonObject
from statelab.traces.values import as_list, as_object, as_text, member
from statelab.traces.words import brief

# `json.dumps` writes LangGraph's named tuples as arrays.
_SNAPSHOT = ("values", "next", "config", "metadata", "created_at", "parent_config", "tasks")
_TASK = ("id", "name", "path", "error", "interrupts", "state", "result")


class Task(NamedTuple):
    """One run of a node."""

    namespace: str
    id: str
    name: str
    #: The values written to each key, in order. None if it has not finished.
    writes: dict[str, list[Json]] | None
    error: str = ""
    interrupted: bool = False
    is_subgraph: bool = False
    #: The stream is repeating an earlier result, as it does after an interrupt.
    cached: bool = False
    #: A name that tells this task from others of the same node in its step.
    label: str = ""


class Checkpoint(NamedTuple):
    namespace: str
    id: str
    parent: str
    source: str
    step: int
    values: Json
    #: The tasks that start from here.
    tasks: list[Task]


class Values(NamedTuple):
    """The state after a step, from the `values` stream."""

    namespace: str
    values: Json


Record = Task | Checkpoint | Values


def snapshot(record: Json) -> Checkpoint | None:
    """An entry of state history, or the payload of a checkpoint event."""
    fields = _named(record, _SNAPSHOT)
    nodes = fields.get("next")
    named = isinstance(nodes, list) and all(isinstance(node, str) for node in nodes)
    if not (named and "values" in fields and (fields is record or as_object(fields["config"]))):
        return None
    here = member(fields, "config", "configurable") or fields.get("checkpoint")
    parent = member(fields, "parent_config", "configurable") or member(fields, "parent_checkpoint")
    namespace = as_text(member(here, "checkpoint_ns"))
    step = member(fields, "metadata", "step")
    return Checkpoint(
        namespace,
        id=as_text(member(here, "checkpoint_id")),
        parent=as_text(member(parent, "checkpoint_id")),
        source=as_text(member(fields, "metadata", "source")),
        step=step if isinstance(step, int) else 0,
        values=fields["values"],
        tasks=[_task(namespace, _named(task, _TASK)) for task in as_list(fields.get("tasks"))],
    )


def unwrap(record: Json) -> tuple[str, str, Json]:
    """A stream item's namespace, mode (empty if it does not say) and data."""
    match record:
        case {"type": str() as mode, "data": data}:
            return _namespace(record.get("ns")), mode, data
        # The server's stream and its SDK name the event as "mode|namespace|namespace".
        case {"event": str() as event, "data": data} | [str() as event, data, *_]:
            mode, _, inside = event.partition("|")
            return inside, mode, data
        case {"type": "event", "method": str() as mode, "params": {"data": data} as params}:
            return _namespace(params.get("namespace")), mode, data
        case [list() as namespace, str() as mode, data]:
            return _namespace(namespace), mode, data
        case [list() as namespace, dict() as data]:
            return _namespace(namespace), "", data
    return "", "", record


def debug_event(namespace: str, mode: str, data: Json) -> list[Record] | None:
    """An item of the `debug`, `checkpoints` or `tasks` stream. None if it is none of these."""
    if mode not in ("", "debug", "checkpoints", "tasks"):
        return None
    if member(data, "type") in ("checkpoint", "task", "task_result"):
        data = data.get("payload")
    if checkpoint := snapshot(data):
        return [checkpoint]
    if not all(isinstance(member(data, field), str) for field in ("id", "name")):
        return None
    if "result" in data and "interrupts" in data:
        return [_task(namespace, data)]
    return [] if "triggers" in data else None


def update(namespace: str, mode: str, data: Json) -> list[Record] | None:
    """An item of the `updates` or `values` stream. None if it is neither."""
    announces_a_pause = "__interrupt__" in as_object(data)
    if mode == "values":
        return [] if announces_a_pause else [Values(namespace, data)]
    if mode not in ("", "updates") or not isinstance(data, dict):
        return None
    if announces_a_pause:
        return [Task(namespace, "", "graph", None, interrupted=True)]
    nodes = {
        name: result if isinstance(result, list) else [result]
        for name, result in data.items()
        if name != "__metadata__"
    }
    readable = all(
        parts and all(isinstance(p, dict | None) for p in parts) for parts in nodes.values()
    )
    if not readable or (len(nodes) != 1 and not mode):
        return None
    cached = member(data, "__metadata__", "cached") is True
    return [
        Task(namespace, "", brief(name) or "unknown", _writes(parts), cached=cached)
        for name, parts in nodes.items()
    ]


def _task(namespace: str, fields: JsonObject) -> Task:
    result, error = fields.get("result"), fields.get("error")
    writes = _writes([result]) if isinstance(result, dict) else None
    if isinstance(result, list):  # Before version 1, pairs of a key and a value.
        pairs = (pair for pair in result if isinstance(pair, list) and len(pair) == 2)
        writes = _writes([{str(key): value} for key, value in pairs])
    return Task(
        namespace,
        id=as_text(fields.get("id")),
        name=brief(as_text(fields.get("name"))) or "unknown",
        writes=writes,
        error="" if error is None else brief(as_text(error)).rstrip(".") or "no reason given",
        interrupted=bool(fields.get("interrupts")),
        is_subgraph=bool(fields.get("state") or fields.get("checkpoint")),  # The server's name.
    )


def _writes(results: list[Json]) -> dict[str, list[Json]]:
    writes: dict[str, list[Json]] = {}
    for result in results:
        for key, value in as_object(result).items():
            several = as_list(member(value, "$writes"))
            writes.setdefault(key, []).extend(several or [value])
    return writes


def _named(record: Json, fields: tuple[str, ...]) -> JsonObject:
    if isinstance(record, list) and len(record) >= len(fields):
        return dict(zip(fields, record, strict=False))
    return as_object(record)


def _namespace(parts: Json) -> str:
    return "|".join(map(as_text, as_list(parts)))

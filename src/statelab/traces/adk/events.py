"""The parts of an ADK event that bear on state."""

from typing import NamedTuple

from statelab.core.jsontext import Json, JsonObject
from statelab.traces.values import as_list, as_object, as_text, member
from statelab.traces.words import brief, some

Tools = list[tuple[str, str]]


class Event(NamedTuple):
    actor: str
    invocation: str
    branch: str
    delta: JsonObject
    from_user: bool
    #: The invocation that the session goes back to before, if this event is a rewind.
    rewinds: str
    #: Whether it is an agent's own work. The runner's bookkeeping can fall between any two events.
    is_work: bool
    #: The node that started its node, if a node did and its branch is a Workflow's.
    parent: str
    #: The parent, if the event shows that to be a Workflow or a parallel worker.
    signed_for: str
    #: Its node and those around it, and the nodes that it waited for if it is a JoinNode.
    nodes: list[str]
    joins: set[str]
    #: The id and the tool of each call that it makes, and of each result that it carries.
    calls: Tools
    results: Tools
    #: The ids of its calls that wait for a person or another system.
    long_running: list[Json]
    error: str
    #: Whether its author may have ended its turn here. A model's turn goes on after a tool.
    may_end: bool
    #: What it does if it writes nothing: an action, and the words for it.
    otherwise: tuple[str, str] | None


def is_event(record: Json) -> bool:
    return isinstance(member(record, "author"), str) and (
        isinstance(member(record, "actions"), dict)
        or isinstance(member(record, "invocation_id"), str)
    )


def parse(record: JsonObject) -> Event:
    actions = as_object(record.get("actions"))
    sent = as_object(member(actions, "state_delta"))
    # ADK never stores temp: keys.
    delta = {key: value for key, value in sent.items() if not key.startswith("temp:")}
    from_user = record["author"] == "user"
    rewinds = as_text(member(actions, "rewind_before_invocation_id"))
    bookkeeping = any(
        member(actions, name) is not None for name in ("agent_state", "end_of_agent", "compaction")
    )
    author, branch = record["author"], as_text(record.get("branch"))
    path = as_text(member(record, "node_info", "path"))
    *above, node = (segment.partition("@")[0] for segment in path.split("/"))
    parent = above[-1] if above else ""
    calls, results = _tools(record, "function_call"), _tools(record, "function_response")
    error = brief(as_text(member(record, "error_message") or member(record, "error_code"))).rstrip(
        "."
    )
    return Event(
        # A workflow signs its function nodes' events itself, and names the node in the path.
        actor=brief(node if author in above else author) or "unknown",
        invocation=as_text(member(record, "invocation_id")),
        branch=branch,
        delta=delta,
        from_user=from_user,
        rewinds=rewinds,
        is_work=not rewinds and (bool(sent) or not (from_user or bookkeeping)),
        parent=parent if "@" in branch.rpartition(".")[2] else "",
        signed_for=parent if parent in (author, node) else "",
        nodes=[*above, node],
        joins=set(as_object(record.get("output"))),
        calls=calls,
        results=results,
        long_running=as_list(member(record, "long_running_tool_ids")),
        error=error,
        may_end=not (calls or results) or bool(member(actions, "skip_summarization")),
        otherwise=None if delta else _otherwise(record, error, calls, results),
    )


def _tools(record: JsonObject, kind: str) -> Tools:
    parts = as_list(member(record, "content", "parts"))
    tools = [(member(part, kind, "id"), as_text(member(part, kind, "name"))) for part in parts]
    return [(as_text(call) or name, name) for call, name in tools if name]


def _otherwise(record: JsonObject, error: str, calls: Tools, results: Tools) -> tuple[str, str]:
    if error:
        return "error", f"fails: {error}"
    if agent := as_text(member(record, "actions", "transfer_to_agent")):
        return "transfer", f"hands over to {brief(agent)}"
    if calls:
        return "call", f"calls {some(tool for _, tool in calls)}"
    if results:
        return "result", f"hears back from {some(tool for _, tool in results)}"
    parts = as_list(member(record, "content", "parts"))
    return ("message", "sends a message") if parts else ("pass", "writes nothing")

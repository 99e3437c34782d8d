"""The parts of an ADK event that bear on state, and which events ran side by side.

An event's branch lists the forks that led to it. `research.a` is the lane `a` of the
ParallelAgent `research`, and `a@1` is a lane of a Workflow, whose forks have no name.
"""

from collections import defaultdict
from dataclasses import dataclass, field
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
    #: If the event is a rewind, the first invocation that it undoes.
    rewinds: str
    #: Whether it is an agent's own work. The runner's bookkeeping can fall between any two events.
    is_work: bool
    #: The node that started its node, if a node did and its branch is a Workflow's.
    parent: str
    #: The parent, if the event shows that to be a Workflow or a parallel worker.
    workflow: str
    #: Its node and the nodes that contain it.
    nodes: list[str]
    #: The nodes that it waited for, if it is a JoinNode.
    joins: set[str]
    #: The id and the tool of each call that it makes, and of each result that it carries.
    calls: Tools
    results: Tools
    #: The ids of its calls that wait for a person or another system.
    waits_for: list[Json]
    error: str
    #: Whether its author may have ended its turn here. A model's turn goes on after a tool.
    may_end: bool
    #: The action and the words for an event that writes nothing.
    other_action: tuple[str, str] | None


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
        workflow=parent if parent in (author, node) else "",
        nodes=[*above, node],
        joins=set(as_object(record.get("output"))),
        calls=calls,
        results=results,
        waits_for=as_list(member(record, "long_running_tool_ids")),
        error=error,
        may_end=not (calls or results) or bool(member(actions, "skip_summarization")),
        other_action=None if delta else _other_action(record, error, calls, results),
    )


def _tools(record: JsonObject, kind: str) -> Tools:
    parts = as_list(member(record, "content", "parts"))
    tools = [(member(part, kind, "id"), as_text(member(part, kind, "name"))) for part in parts]
    return [(as_text(call) or name, name) for call, name in tools if name]


def _other_action(record: JsonObject, error: str, calls: Tools, results: Tools) -> tuple[str, str]:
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


@dataclass(eq=False)
class Fork:
    """A set of parallel lanes, from their start until they join."""

    name: str
    follows_a_join: bool
    lanes: dict[str, "Lane"] = field(default_factory=dict)
    #: For each author in its lanes, the steps at which that author may have ended a turn.
    endings: dict[str, list[int]] = field(default_factory=dict)

    def has_round_between(self, earlier: int, later: int) -> bool:
        """A LoopAgent marks no rounds. One can end only where each author has turns either side."""
        first = max((steps[0] for steps in self.endings.values()), default=later)
        last = min((steps[-1] for steps in self.endings.values()), default=earlier)
        return bool(self.name) and max(first, earlier) < min(last, later)


@dataclass(eq=False)
class Lane:
    open_fork: Fork | None = None
    nodes: set[str] = field(default_factory=set)
    has_joined: bool = False
    #: A JoinNode waited for other lanes of the fork, but not for this one.
    left_behind: bool = False


@dataclass(unsafe_hash=True, slots=True)
class Place:
    #: The lane taken at each fork, outermost first.
    turns: tuple[tuple[Fork, Lane], ...]
    #: Whether the workflow declares the lanes parallel. A node's own code may run them in turn.
    declared: bool
    follows_a_join: bool
    step: int = field(compare=False)

    def fork_from(self, other: "Place") -> Fork | None:
        """The fork that has the places in two of its lanes, if one does."""
        pairs = zip(self.turns, other.turns, strict=False)
        return next((one[0] for one, two in pairs if one[0] is two[0] and one != two), None)

    def may_be_beside(self, later: "Place") -> bool:
        """Whether a lane that no join waited for may still run. It can look like a fork of one."""
        outran = any(lane.left_behind for _, lane in {*self.turns} - {*later.turns})
        new = {*later.turns} - {*self.turns} if self.turns or self.follows_a_join else ()
        return outran or any(fork.follows_a_join and len(fork.lanes) == 1 for fork, _ in new)


def places(events: list[Event]) -> list[Place | None]:
    """The place of each event, or None for an event that is not an agent's work."""
    trunks: dict[str, Lane] = defaultdict(Lane)
    workflows = {"", *(event.workflow for event in events)}
    return [
        _enter(trunks[event.invocation], event, step, workflows) if event.is_work else None
        for step, event in enumerate(events)
    ]


def _enter(lane: Lane, event: Event, step: int, workflows: set[str]) -> Place:
    """Find an event's place. An event in a lane shows that the lane's last fork has joined."""
    turns = []
    for fork_name, lane_name in _turns(event.branch):
        fork = lane.open_fork
        if fork is None or fork.name != fork_name:
            fork = lane.open_fork = Fork(fork_name, lane.has_joined)
        lane = fork.lanes.setdefault(lane_name, Lane())
        lane.nodes.update(event.nodes)
        if event.may_end:
            fork.endings.setdefault(event.actor, []).append(step)
        turns.append((fork, lane))
    inner = lane.open_fork.lanes.values() if lane.open_fork else ()
    if any(each.nodes & event.joins for each in inner):
        lane.has_joined = True
        for each in inner:
            each.left_behind = not each.nodes & event.joins
    lane.open_fork = None
    return Place(tuple(turns), event.parent in workflows, lane.has_joined, step)


def _turns(branch: str) -> list[tuple[str, str]]:
    segments = branch.split(".") if branch else []
    turns = []
    while segments:
        lane = segments.pop()
        named = "@" not in lane and segments and "@" not in segments[-1]
        turns.append((segments.pop() if named else "", lane))
    return turns[::-1]

"""Which events of one ADK invocation ran side by side.

An event's branch lists the forks that led to it. `research.a` is the lane `a` of the
ParallelAgent `research`, and `a@1` is a lane of a Workflow, whose forks have no name.
"""

from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from statelab.traces.adk.events import Event


@dataclass(eq=False)
class Fork:
    """One parting of ways, until its lanes join again."""

    name: str
    follows_a_join: bool
    lanes: dict[str, "Lane"] = field(default_factory=dict)
    #: Each step at which an author in its lanes may have ended a turn.
    endings: list[tuple[int, str]] = field(default_factory=list)

    def has_round_between(self, earlier: int, later: int) -> bool:
        return bisect(self._round_starts, earlier) < bisect(self._round_starts, later)

    @cached_property
    def _round_starts(self) -> list[int]:
        """A LoopAgent marks no rounds. One may start when all authors are equally far along."""
        total, done = Counter(author for _, author in self.endings), Counter[str]()
        reached, starts = Counter[float](), []
        for step, author in self.endings if self.name else ():
            done[author] += 1
            reached[share := done[author] / total[author]] += 1
            if share < 1 and reached[share] == len(total):
                starts.append(step + 1)
        return starts


@dataclass(eq=False)
class Lane:
    open_fork: Fork | None = None
    nodes: set[str] = field(default_factory=set)
    has_joined: bool = False
    #: A JoinNode took up other lanes of its fork, but not this one.
    left_behind: bool = False


@dataclass(unsafe_hash=True, slots=True)
class Place:
    #: The lane taken at each fork, outermost first.
    turns: tuple[tuple[Fork, Lane], ...]
    #: A node's own code may await its children one by one or all at once. The trace is the same.
    declared: bool
    follows_a_join: bool
    step: int = field(compare=False)

    def fork_from(self, other: "Place") -> Fork | None:
        """The fork that has the places in two of its lanes, if one does."""
        pairs = zip(self.turns, other.turns, strict=False)
        return next((one[0] for one, two in pairs if one[0] is two[0] and one != two), None)

    def may_be_beside(self, later: "Place") -> bool:
        """A lane that no join waited for runs on. With no event yet, it seems to fork alone."""
        outran = any(lane.left_behind for _, lane in {*self.turns} - {*later.turns})
        new = {*later.turns} - {*self.turns} if self.turns or self.follows_a_join else ()
        return outran or any(fork.follows_a_join and len(fork.lanes) == 1 for fork, _ in new)


def places(events: list[Event]) -> list[Place | None]:
    """None for an event that is not an agent's work."""
    trunks: dict[str, Lane] = defaultdict(Lane)
    workflows = {"", *(event.signed_for for event in events)}
    return [
        _enter(trunks[event.invocation], event, step, workflows) if event.is_work else None
        for step, event in enumerate(events)
    ]


def _enter(lane: Lane, event: Event, step: int, workflows: set[str]) -> Place:
    """Moving on in a lane means that its last fork has joined."""
    turns = []
    for fork_name, lane_name in _turns(event.branch):
        fork = lane.open_fork
        if fork is None or fork.name != fork_name:
            fork = lane.open_fork = Fork(fork_name, lane.has_joined)
        lane = fork.lanes.setdefault(lane_name, Lane())
        lane.nodes.update(event.nodes)
        fork.endings += [(step, event.actor)] * event.may_end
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

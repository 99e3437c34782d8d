"""Which events of one ADK invocation ran side by side.

An event's branch lists the forks that led to it. `research.a` is the lane `a` of the
ParallelAgent `research`, and `a@1` is a lane of a Workflow, whose forks have no name.
"""

from dataclasses import dataclass, field


@dataclass(eq=False)
class Fork:
    """One parting of ways, until its lanes join again."""

    name: str
    lanes: dict[str, "Lane"] = field(default_factory=dict)


@dataclass(eq=False)
class Lane:
    open_fork: Fork | None = None


#: The lane taken at each fork, outermost first.
Place = tuple[tuple[Fork, Lane], ...]


def enter(trunk: Lane, branch: str) -> Place:
    """The place of the next event. Moving on in a lane means that its last fork has joined."""
    place = []
    lane = trunk
    for fork_name, lane_name in _turns(branch):
        fork = lane.open_fork
        if fork is None or fork.name != fork_name:
            fork = lane.open_fork = Fork(fork_name)
        lane = fork.lanes.setdefault(lane_name, Lane())
        place.append((fork, lane))
    lane.open_fork = None
    return tuple(place)


def are_parallel(one: Place, other: Place) -> bool:
    """Whether the places are in two lanes of one fork."""
    for (fork, lane), (other_fork, other_lane) in zip(one, other, strict=False):
        if fork is not other_fork:
            break
        if lane is not other_lane:
            return True
    return False


def _turns(branch: str) -> list[tuple[str, str]]:
    segments = branch.split(".") if branch else []
    turns = []
    while segments:
        lane = segments.pop()
        named = "@" not in lane and segments and "@" not in segments[-1]
        turns.append((segments.pop() if named else "", lane))
    return turns[::-1]

"""The workers as a program. It leaves out the crash, which comes after they have finished."""

import textwrap

from statelab.core.runner import Run

from .model import Counter, State

_READ = 'seen, rev = await world.read("total")'
_SWAP = 'await world.put("total", seen + delta, if_revision=rev)'
_ROUNDS = {
    "last_write_wins": 'seen = await world.get("total")\nawait world.put("total", seen + delta)',
    "compare_and_swap": f"{_READ}\n{_SWAP}\n# If the put is refused, the increment is dropped.",
    "retry": f"while True:\n    {_READ}\n    if {_SWAP}:\n        break",
    "atomic_increment": (
        'seen = await world.get("total")  # The next line does not use this.\n'
        'await world.update("total", lambda total: total + delta)'
    ),
}
_PROGRAM = """\
from statelab import World

world = World(total=0)


async def worker(delta):
{body}


{starts}
# The lab's crash comes later, and is left out.


@world.at_end
def keeps_every_update(state):
    assert state["total"] == {intended}, "An update was lost."
"""


def program(lab: Counter) -> str:
    params = lab.params
    design = "retry" if params.policy == "compare_and_swap" and params.retry else params.policy
    body = _ROUNDS[design]
    if params.rounds > 1:
        body = f"for _ in range({params.rounds}):\n{textwrap.indent(body, ' ' * 4)}"
    return _PROGRAM.format(
        body=textwrap.indent(body, " " * 4),
        starts="\n".join(f'world.start("{w}", worker, {n})' for w, n in lab.deltas.items()),
        intended=params.rounds * sum(lab.deltas.values()),
    )


def moves(run: Run[State]) -> list[list[str]]:
    return [[] if actor == "system" else [actor] for actor in run.schedule]

"""How long checking a large program takes, and how much memory one needs at the bound."""

import json
import subprocess
import sys

Row = tuple[str, str, str]

#: The lost update, at three workers and three rounds.
THREE_BY_THREE = """
from statelab import World
world = World(total=0)

async def worker(delta):
    for _ in range(3):
        seen = await world.get("total")
        await world.put("total", seen + delta)

for delta, name in enumerate("abc", 1):
    world.start(name, worker, delta)

@world.at_end
def keeps_every_update(state):
    assert state["total"] == 18, "An update was lost."
"""
#: No two schedules reach the same state, which is the most that a state can cost.
NOTHING_MERGES = """
from statelab import World
world = World(log=[])

async def worker(name):
    for _ in range(9):
        await world.send("log", name)

for name in "abcd":
    world.start(name, worker, name)
"""
_CHECK = """
import json, resource, statelab, sys, time
from statelab.programs.loading import load_program
lab, explore = load_program(sys.stdin.read()), statelab.explore
began = time.perf_counter()
found = explore(lab)
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(json.dumps([time.perf_counter() - began, peak / 1e6, found.schedules, found.complete]))
"""


def measure() -> list[Row]:
    seconds, megabytes, schedules, _ = min(_check(THREE_BY_THREE) for _ in range(3))
    _, most, _, complete = _check(NOTHING_MERGES)
    assert not complete
    return [
        (f"Check 3 × 3 ({schedules:,} schedules), CPython", f"{seconds:.1f} s", "3 s"),
        ("Its peak memory", f"{megabytes:.0f} MB", "512 MB"),
        ("Peak memory at the bound, when no states merge", f"{most:.0f} MB", "512 MB"),
    ]


def _check(text: str) -> tuple[float, float, int, bool]:
    printed = subprocess.check_output([sys.executable, "-c", _CHECK], input=text, text=True)
    seconds, megabytes, schedules, complete = json.loads(printed)
    return seconds, megabytes, schedules, complete

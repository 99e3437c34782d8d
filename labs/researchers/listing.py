"""The two branches as a program, with the framework's part where it holds their writes."""

import json
import textwrap
from collections.abc import Iterator

from statelab.core.runner import Run

from .model import BRANCHES, Researchers, State

_PROGRAM = """\
from statelab import World

world = World({keys})


async def branch({arguments}):
{branch}
{framework}

{starts}


@world.at_end
def reports_each_finding_once(state):
    report = {report}
    assert sorted(report) == {found}, f"The report has {{report}}."
"""
_FRAMEWORK = """

async def framework():
    held = await world.wait("held", lambda h: len(h) > 1)
{merge}
"""
_MERGES = {
    "reject": """\
    if held[0][0] == held[1][0]:
        raise ValueError("Two writes to one key.")
    for key, new in held:
        await world.put(key, new)""",
    "reducer": """\
    for key, new in sorted(held):
        await world.update(key, lambda old: old + new)""",
}


def program(lab: Researchers) -> str:
    is_shared, holds = len(lab.keys) == 1, lab.holds_writes
    keys = {name: "" if is_shared else f'"{lab.key_of[name]}", ' for name in BRANCHES}
    starts = [
        f'world.start("{b}", branch, {keys[b]}{json.dumps(lab.findings[b])})' for b in BRANCHES
    ]
    return _PROGRAM.format(
        keys=", ".join(f"{key}=[]" for key in (*lab.keys, *["held"] * holds)),
        arguments="found" if is_shared else "key, found",
        branch=textwrap.indent(_branch(lab, '"findings"' if is_shared else "key"), "    "),
        framework=_FRAMEWORK.format(merge=_MERGES[lab.params.merge]) if holds else "",
        starts="\n".join(starts + ['world.start("framework", framework)'] * holds),
        report=" + ".join(f'state["{key}"]' for key in lab.keys),
        found=json.dumps(lab.found),
    )


def _branch(lab: Researchers, key: str) -> str:
    written = "seen + found" if lab.params.write == "append" else "found"
    if lab.holds_writes:
        write = f'await world.send("held", [{key}, {written}])'
    elif lab.params.merge == "reducer":
        write = f"await world.update({key}, lambda old: old + {written})"
    else:
        write = f"await world.put({key}, {written})"
    work = f"seen = await world.get({key})\n# The research takes place here.\n{write}"
    if lab.is_parallel:
        return work
    return (
        f'async with world.lock("turn"):  # One branch at a time.\n{textwrap.indent(work, "    ")}'
    )


def moves(lab: Researchers, run: Run[State]) -> Iterator[list[str]]:
    for step in run.steps:
        if step.actor in BRANCHES:
            # In sequence, a branch takes the lock as it reads, and releases it as it writes.
            yield [step.actor] * (1 if lab.is_parallel else 2)
        elif step.action == "merge" and lab.holds_writes:
            yield ["framework"] * (1 if step.touches.refused else 3)
        else:
            yield []

"""The agent and the person as a program. The reader's own edits reach it from outside."""

import json
from collections.abc import Iterator

from statelab.core.runner import Run
from statelab.programs.worlds.following import OutsideWrite

from .plan import AGENT_WRITES, FIELDS, OPENING_PLAN, PERSON_EDITS
from .state import State

#: The program's key for each field that the script writes.
KEYS = {
    path: FIELDS[path].replace(" ", "_")
    for path in ("/title", "/budget", "/activities/0/note", "/activities/1/note")
}

_PROGRAM = """\
from statelab import World

DRAFTS = [
{drafts}]
EDITS = [
{edits}]
world = World(
    title="{title}",
    budget={budget},
    tram_note="",
    sail_note="",
    added=[],{more_keys}
)


async def agent():
    for field, text in DRAFTS:
        seen = await world.get(field)
{write}
    await world.think("choose a dinner")
    await world.send("added", "Fado dinner")


def plan(field, old, text):
    \"""A title replaces the old text. A note extends it.\"""
    return f"{{old}} · {{text}}" if old and field != "title" else text


async def person():
    for field, value in EDITS:
        await world.put(field, value)


world.start("agent", agent)
world.start("person", person)


@world.at_end
def keeps_every_edit(state):
    for field, value in EDITS:
        assert str(value) in str(state[field]), f"The person's {{field}} was lost."
"""
_WRITES = {
    "last_writer_wins": """\
        new = plan(field, seen, text)
        await world.put(field, new)""",
    "ownership": """\
        new = plan(field, seen, text)
        # Revision 0: nobody has edited it.
        if not await world.put(field, new, if_revision=0):
            await world.send("suggested", new)""",
    "rebase": """\
        def patch(now):
            if now != seen and field == "title":
                return now  # A conflict.
            return plan(field, now, text)
        await world.update(field, patch)""",
}


def program(strategy: str, run: Run[State]) -> str:
    """The person leaves out an edit to a field that the reader has claimed."""
    made = [step.action != "skip" for step in run.steps if step.actor == "person"]
    edits = [edit for edit, is_made in zip(PERSON_EDITS.values(), made, strict=True) if is_made]
    return _PROGRAM.format(
        drafts=_rows([(write.path, write.text) for write in AGENT_WRITES if write.path in KEYS]),
        edits=_rows(edits),
        title=OPENING_PLAN["title"],
        budget=OPENING_PLAN["budget"],
        more_keys="\n    suggested=[]," * (strategy == "ownership"),
        write=_WRITES[strategy],
    )


def _rows(pairs: list[tuple[str, str | int]]) -> str:
    return "".join(f'    ("{KEYS[path]}", {json.dumps(value)}),\n' for path, value in pairs)


def moves(run: Run[State]) -> Iterator[list[str | OutsideWrite]]:
    for step in run.steps:
        after = run.after(step)
        if step.actor == "you":
            path = after.rows[-1].path
            is_seen = step.touches.wrote and path in KEYS
            yield [OutsideWrite(KEYS[path], after.plan.get(path))] if is_seen else []
        elif step.action in ("snapshot", "skip"):
            yield []
        else:
            is_held = after.writes_held > run.before(step).writes_held
            yield [step.actor] * (1 + is_held)

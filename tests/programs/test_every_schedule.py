"""The check of every schedule, against two other ways to run a program."""

from random import Random

import pytest

from tests.programs.plain_world import ending, every_schedule, on_asyncio
from tests.programs.written import EXAMPLES, explored

#: Each line, and the most steps that it takes.
LINES = {
    'seen = await world.get("x")': 1,
    'seen, revision = await world.read("x")': 1,
    'await world.put("x", seen + 1)': 1,
    'await world.put("y", await world.put("x", seen + 2, if_revision=revision))': 2,
    'seen = await world.update("x", lambda x: 2 * x + me)': 1,
    'await world.update("x", lambda x: mine.append(x) or len(mine))': 1,
    'seen = await world.wait("x", lambda x: x > seen)': 1,
    'await world.send("log", me)': 1,
    'await world.send("log", seen, key=seen)': 1,
    'await world.think("rest")': 1,
    "if seen == 1: return": 0,
    "seen = 6 // (seen - 2)": 0,
    'async with world.lock("p"): seen = await world.get("x")': 3,
    'async with world.lock("p"): await world.put("x", 1 // seen)': 3,
    'async with world.lock("pq"[me % 2]), world.lock("qp"[me % 2]): pass': 4,
}
CHECKS = """
@world.always
def small(state):
    assert state["x"] < 5

@world.at_end
def even(state):
    assert (state["x"] + len(state["log"])) % 2 == 0
"""


def counts(text):
    found = explored(text)
    assert found.complete
    return {ending(end.verdict, end.metrics): end.schedules for end in found.outcomes}


def random_program(random):
    text, actors = "from statelab import World\nworld = World(x=0, y=0, log=[])\n", [1, 2, 3]
    actors = actors[: random.choice([2, 2, 3])]
    crashing = random.choice([0, 0, 1]) if len(actors) == 2 else 0
    for me in actors:
        room = 2 if len(actors) == 3 else 3 if crashing else 4
        text += f"async def act{me}(me, mine):\n    seen = revision = 0\n"
        for line in random.choices(list(LINES), k=5):
            if LINES[line] <= room:
                room -= LINES[line]
                text += f"    {line}\n"
        text += f'world.start("a{me}", act{me}, {me}, [], crashes={int(me == crashing)})\n'
    return text + CHECKS


def test_random_programs_agree_with_running_every_schedule_from_the_top():
    verdicts = set()
    for seed in range(50):
        text = random_program(Random(seed))
        expected = every_schedule(text)
        assert counts(text) == expected, text
        verdicts |= {key.split('"')[1] for key in expected}
    assert verdicts == {"small", "raised", "deadlock", "even", "ok"}


WORLDS = [file for file in sorted(EXAMPLES.glob("*.py")) if "World(" in file.read_text("utf-8")]


@pytest.mark.parametrize("file", WORLDS, ids=lambda file: file.stem)
def test_asyncio_finds_no_outcome_that_the_check_did_not(file):
    text, random = file.read_text("utf-8"), Random(0)
    checked, real = counts(text).keys(), {on_asyncio(text, random) for _ in range(60)}
    assert real <= checked
    assert len(real) >= min(2, len(checked))

"""Code challenges that are written in plain asyncio."""

import pytest

from statelab.course.code.trials import fault_in, flaws, run_trials
from statelab.course.content import read_content
from tests.course.built_in import CONTENT, LABS

PROGRAM = """\
import asyncio

COSTS = [30, 50]
account, receipts = {"spent": 0}, []
calls = []


async def buy(cost):
    await asyncio.sleep(2)
    calls.append(cost)


# region starter
async def tool(cost):
    spent = account["spent"]
    await buy(cost)
    account["spent"] = spent + cost
# endregion

# region solution
async def tool(cost):
    await buy(cost)
    account["spent"] += cost
# endregion


async def main():
    await asyncio.gather(*map(tool, COSTS))
    assert sorted(calls) == sorted(COSTS), "Buy each thing once."
    assert account["spent"] == sum(COSTS), "A purchase was not counted."


asyncio.run(main())
"""
ENTRY = """
[[challenges]]
id = "plain"
kind = "code"
title = "Count every purchase"
goal = "Mend tool."
explanation = "Add after the wait."
trials."Two tools" = {}
trials."Three tools" = { COSTS = [10, 20, 45] }
private = ["calls"]
overlap = true
"""
ADD = 'account["spent"] += cost'


@pytest.fixture
def challenge(tmp_path):
    (tmp_path / "challenges").mkdir()
    (tmp_path / "challenges/plain.py").write_text(PROGRAM)
    (tmp_path / "lab.toml").write_text(ENTRY)
    return read_content(tmp_path, LABS["counter"], CONTENT["counter"]).challenges[-1]


def tool(*lines, before=""):
    return before + "\n    ".join(["async def tool(cost):", *lines])


def test_the_starter_fails_with_a_run_that_shows_why(challenge):
    assert list(flaws(challenge)) == []
    trial = next(run_trials(challenge, challenge.program.starter))
    assert (trial.reason, trial.line) == ("A purchase was not counted.", 22)
    assert any(step.touches.erased for step in trial.run.steps)


LOCK, LAST = "lock = asyncio.Lock()\n", "last = []\n"


def test_each_piece_of_slow_work_must_overlap():
    challenge = CONTENT["two-users"].challenges[-1]
    queued = challenge.program.solution.replace("        agent[", "        async with lock: agent[")
    trial = next(run_trials(challenge, LOCK + queued))
    assert trial.reason.endswith(f"the slow work of line {trial.line} at once.")
    assert "look_up" in challenge.program.above.splitlines()[trial.line - 3]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (tool("await buy(cost)", f"async with lock: {ADD}", before=LOCK), ""),
        (tool(f"async with lock: await buy(cost); {ADD}", before=LOCK), "The checks hold, but"),
        (
            tool("await asyncio.sleep(5)", f"async with lock: await buy(cost); {ADD}", before=LOCK),
            "The checks hold, but",
        ),
        (tool("last[:] = [cost]", "await buy(cost)", "cost, = last", ADD, before=LAST), "A purch"),
        (tool("calls.append(cost)", ADD), "NameError: name 'calls'"),
        (tool("pass", before="async def main(): pass\n"), "Buy each thing once."),
        (tool("await buy(cost)", before="sum = lambda costs: 0\n"), "A purchase was"),
        (tool("raise SystemExit"), "An answer cannot end the program."),
        (tool("asyncio.get_running_loop().stop()"), "AttributeError"),
        (tool("asyncio.run = print"), "An answer cannot change an attribute."),
    ],
)
def test_only_an_answer_that_does_the_work_passes(challenge, answer, reason):
    fault = fault_in(challenge, answer)
    assert fault.startswith(reason)
    assert bool(fault) == bool(reason)


def test_an_answer_may_import_the_asyncio_that_it_has(challenge):
    assert fault_in(challenge, f"import asyncio\n{challenge.program.solution}") == ""
    assert "imports nothing" in fault_in(challenge, f"import os\n{challenge.program.solution}")

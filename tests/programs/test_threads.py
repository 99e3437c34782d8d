"""A thread's function runs whole, so a race across its sleep must never count as a pass."""

import subprocess
import sys

import pytest

import statelab
from statelab.programs.loading import load_program

PROGRAM = """
import asyncio, logging, random, time
total, box, lock = 0, [0], asyncio.Lock()
def pause():
    time.sleep(0.2)
def slowly(value):
    time.sleep(0.2)
    return value
def store(value):
    global total
    time.sleep(0.2)
    total = value + 1
def add():
    global total
    {add}
async def user():
    {call}
async def main():
    await asyncio.gather(user(), user())
    assert total + box[0] == 2
asyncio.run(main())
"""
RACES = {
    "between a read and a write": "seen = total; time.sleep(0.2); total = seen + 1",
    "in a helper": "seen = box[0]; pause(); box[0] = seen + 1",
    "after an argument was read": "box[0] = slowly(box[0]) + 1",
    "after a global was passed": "store(total)",
    "after a first sleep": "pause(); seen = total; pause(); total = seen + 1",
    "in a loop": "for n in (0, 1): pause(); box[0], seen = (seen + 1, 0) if n else (box[0],) * 2",
}
DELAYS = {
    "first": "time.sleep(0.2); total += 1",
    "first, in a helper": "pause(); total += 1",
    "after remarks": "print(total); logging.info('x'); s = random.random(); "
    "time.sleep(s); total += 1",
}


def program(add, call="await asyncio.to_thread(add)"):
    return PROGRAM.format(add=add, call=call)


def explored(text):
    return statelab.explore(load_program(text))


@pytest.mark.parametrize("add", RACES.values(), ids=RACES)
def test_a_race_across_a_sleep_is_no_pass(add):
    text = program(add)
    with_real_threads = subprocess.run([sys.executable, "-c", text], capture_output=True, text=True)
    assert "AssertionError" in with_real_threads.stderr
    found = explored(text)
    assert not found.complete
    assert "while a thread sleeps at line" in found.stopped


@pytest.mark.parametrize("call", ["add", "lambda: add()"])
@pytest.mark.parametrize("add", DELAYS.values(), ids=DELAYS)
def test_a_sleep_before_the_work_only_delays_it(add, call):
    found = explored(program(add, f"await asyncio.to_thread({call})"))
    assert (found.complete, set(found.verdicts)) == (True, {"ok"})


def test_a_sleep_during_which_nothing_else_can_move_is_no_gap():
    text = program(RACES["in a helper"], "async with lock: await asyncio.to_thread(add)")
    found = explored(text)
    assert (found.complete, set(found.verdicts)) == (True, {"ok"})

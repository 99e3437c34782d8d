"""A plain asyncio challenge's trial again, on asyncio's own loop and with none of statelab's code.

Each sleep takes a seeded random time, on a clock that never really waits.
"""

import asyncio
import sys
from collections import Counter, defaultdict
from random import Random
from selectors import SelectSelector
from types import SimpleNamespace

from tests.contract.plain_trials import Settings

RUNS = 100


class Clock(SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "Nobody can move."
        self.now += timeout
        return []


class Timing:
    def __init__(self, seed):
        self.random, self.sleeping = Random(seed), Counter()
        #: The tasks that have done each function's slow work, and the work that two did at once.
        self.workers, self.overlapped = defaultdict(set), set()

    async def sleep(self, seconds):
        work = sys._getframe(1).f_code.co_name
        self.sleeping[work] += 1
        if seconds >= 1:
            self.workers[work].add(asyncio.current_task())
        if self.sleeping[work] > 1:
            self.overlapped.add(work)
        try:
            await asyncio.sleep(self.random.expovariate(1))
        finally:
            self.sleeping[work] -= 1

    def run(self, main):
        clock = Clock()
        loop = asyncio.SelectorEventLoop(clock)
        loop.time = lambda: clock.now
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(main)


def passes_on_real_asyncio(challenge, title, answer):
    source = challenge.program
    text = source.above.replace("import asyncio", "") + answer + source.below
    code, shared, overlapped = compile(text, "<timed>", "exec"), set(), set()
    for timing in map(Timing, range(RUNS)):
        module = SimpleNamespace(**vars(asyncio) | {"sleep": timing.sleep, "run": timing.run})
        scope = {"asyncio": module}
        try:
            exec(code, scope, Settings(challenge.trials[title], scope))
        except AssertionError:
            return False
        shared |= {work for work, tasks in timing.workers.items() if len(tasks) > 1}
        overlapped |= timing.overlapped
    return shared <= overlapped or not challenge.must_overlap(title)

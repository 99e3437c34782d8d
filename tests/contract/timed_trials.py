"""A plain asyncio challenge's trial again, on asyncio's own loop and with none of statelab's code.

Each sleep takes a seeded random time, on a clock that never really waits.
"""

import asyncio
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
        self.random, self.slow_sleeps, self.overlapped = Random(seed), 0, False

    async def sleep(self, seconds):
        self.slow_sleeps += seconds >= 1
        self.overlapped |= self.slow_sleeps > 1
        try:
            await asyncio.sleep(self.random.expovariate(1))
        finally:
            self.slow_sleeps -= seconds >= 1

    def run(self, main):
        clock = Clock()
        loop = asyncio.SelectorEventLoop(clock)
        loop.time = lambda: clock.now
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(main)


def passes_on_real_asyncio(challenge, title, answer):
    source = challenge.program
    text = source.above.replace("import asyncio", "") + answer + source.below
    code, overlapped = compile(text, "<timed>", "exec"), False
    for timing in map(Timing, range(RUNS)):
        module = SimpleNamespace(**vars(asyncio) | {"sleep": timing.sleep, "run": timing.run})
        scope = {"asyncio": module}
        try:
            exec(code, scope, Settings(challenge.trials[title], scope))
        except AssertionError:
            return False
        overlapped |= timing.overlapped
    return overlapped or not challenge.must_overlap(title)

"""The judge: asyncio's own loop, with a fake clock and selector. It uses none of statelab."""

import asyncio
import heapq
from itertools import count
from types import SimpleNamespace

TICK = 1e-6
NEVER = 1e6


class Stuck(BaseException):
    pass


class FakeClockLoop(asyncio.BaseEventLoop):
    """Each turn takes a tick, and an idle loop jumps to its next timer."""

    def __init__(self):
        super().__init__()
        self.now, self._selector, self._clock_resolution = 0.0, self, TICK / 100
        numbers = count()

        class Task(asyncio.Task):
            """statelab gives sets one order, and a TaskGroup keeps its tasks in a set."""

            def __init__(self, coro, **options):
                self.number = next(numbers)
                super().__init__(coro, **options)

            def __hash__(self):
                return self.number

        self.set_task_factory(lambda loop, coro, **options: Task(coro, loop=loop, **options))
        self.set_exception_handler(lambda *_: None)

    def time(self):
        """As on a real clock, no two readings are equal. asyncio breaks a tie in no fixed way."""
        self.now += TICK / 1e6
        return self.now

    def select(self, timeout):
        if timeout is None:
            raise Stuck
        self.now += max(timeout, TICK)

    def _process_events(self, events):
        pass


class ChosenTimesLoop(FakeClockLoop):
    """At each turn, `choose` says which timers are due. None ends before the loop has been idle."""

    def __init__(self, choose):
        super().__init__()
        self.choose, self.times_idle, self.timers = choose, 0, []

    def call_at(self, when, callback, *args, context=None):
        timer = super().call_at(NEVER, callback, *args, context=context)
        is_sleep = callback.__name__ == "_set_result_unless_cancelled"
        length = None if is_sleep else round(when - self.now, 4)
        self.timers.append(SimpleNamespace(handle=timer, began=self.times_idle, length=length))
        return timer

    def select(self, timeout):
        self.timers = [timer for timer in self.timers if not timer.handle.cancelled()]
        if must_end := not (self._ready or self._stopping):
            self.times_idle += 1
            if not self.timers:
                raise Stuck
        for place in count():
            able = [t for t in self.timers if t.began < self.times_idle and self.may_be_next(t)]
            options = able if must_end and not place else [None, *able]
            if not (timer := options[self.choose(len(options))]):
                break
            self.timers.remove(timer)
            timer.handle._when = place - 100
        heapq.heapify(self._scheduled)

    def may_be_next(self, timer):
        def rank(one):
            return one.began, one.length, self.timers.index(one)

        others = [other for other in self.timers if other.length and other is not timer]
        return not timer.length or not any(
            other.length <= timer.length and rank(other) < rank(timer) for other in others
        )


def outcome_on(loop, code, length_of):
    """The log of a program from random_programs.py, with "stuck" at its end if it deadlocks."""

    async def sleep(seconds):
        await asyncio.sleep(length_of(seconds))

    scope = {"__name__": "judged"}
    exec(code, scope)
    scope["sleep"] = sleep
    try:
        loop.run_until_complete(scope["main"]())
        return tuple(scope["log"][: scope["log"].index("end")])
    except Stuck:
        return (*scope["log"], "stuck")
    finally:
        loop._scheduled.clear()
        for task in asyncio.all_tasks(loop):
            task._log_destroy_pending = False
            for _ in range(10):
                try:
                    task.get_coro().close()
                    break
                except BaseException:
                    continue
        loop.close()


def with_random_lengths(code, chance):
    """Many sleeps get equal lengths, or lengths a few ticks apart."""

    def length_of(written):
        if written == 0 and chance.random() < 0.5:
            return 0
        return chance.choice([0.5, 1, 1, 1, 2, 3]) + chance.choice([0, 0, *range(-4, 5)]) * TICK

    return outcome_on(FakeClockLoop(), code, length_of)


def with_every_timing(code):
    """The outcome of each way in which the timers can fall into turns, one after another."""
    path = []
    while True:
        taken = []

        def choose(options, path=path, taken=taken):
            choice = path[len(taken)] if len(taken) < len(path) else 0
            taken.append((choice, options))
            return choice

        yield outcome_on(ChosenTimesLoop(choose), code, lambda written: written or choose(2))
        while taken and taken[-1][0] + 1 == taken[-1][1]:
            taken.pop()
        if not taken:
            return
        path = [*(choice for choice, _ in taken[:-1]), taken[-1][0] + 1]

"""The rules of programs again, with live coroutines and no code of statelab's.

`every_schedule` runs a program from the top for each schedule. `on_asyncio` lets a real event loop
choose the order.
"""

import asyncio
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from copy import deepcopy
from types import coroutine


class PlainWorld:
    def __init__(self, /, **values):
        self.values, self.revisions = deepcopy(values), dict.fromkeys(values, 0)
        self.holders, self.seen = {}, set()
        self.actors, self.invariants, self.endings = {}, [], []
        self.moving = None

    @coroutine
    def pause(self, until=lambda: True):
        yield until

    def write(self, key, value):
        self.values[key] = deepcopy(value)
        self.revisions[key] += 1

    async def get(self, key):
        return (await self.read(key))[0]

    async def read(self, key):
        await self.pause()
        return deepcopy(self.values[key]), self.revisions[key]

    async def put(self, key, value, if_revision=None):
        await self.pause()
        accepted = if_revision in (None, self.revisions[key])
        if accepted:
            self.write(key, value)
        return accepted

    async def update(self, key, function):
        await self.pause()
        self.write(key, function(deepcopy(self.values[key])))
        return deepcopy(self.values[key])

    async def wait(self, key, condition):
        await self.pause(lambda: condition(deepcopy(self.values[key])))
        return deepcopy(self.values[key])

    async def send(self, to, item, key=None):
        await self.pause()
        if key is None or (to, key) not in self.seen:
            self.seen.add((to, key))
            self.write(to, [*self.values[to], item])

    async def think(self, label=""):
        await self.pause()

    @asynccontextmanager
    async def lock(self, name):
        await self.pause(lambda: name not in self.holders)
        self.holders[name] = self.moving
        try:
            yield
        except Exception:
            await self.unlock(name)
            raise
        await self.unlock(name)

    async def unlock(self, name):
        await self.pause()
        del self.holders[name]

    def start(self, name, function, *args, crashes=0):
        self.actors[name] = function, args, crashes

    def always(self, check):
        self.invariants.append(check)

    def at_end(self, check):
        self.endings.append(check)

    def drop_locks(self, actor):
        self.holders = {lock: holder for lock, holder in self.holders.items() if holder != actor}

    def failing(self, checks):
        for check in checks:
            try:
                check(deepcopy(self.values))
            except AssertionError:
                return check.__name__
        return None


def ending(verdict, values):
    return json.dumps([verdict, values], sort_keys=True)


def build(text, kind):
    scope = {"World": kind}
    exec(text.replace("from statelab import World", ""), scope)
    return scope["world"]


class Execution:
    def __init__(self, world, schedule):
        self.world, self.raised = world, False
        self.running, self.gates, self.steps = {}, {}, {}
        self.crashes = {name: actor[2] for name, actor in self.world.actors.items()}
        for name in self.world.actors:
            self.restart(name)
        for name in schedule:
            if name.endswith("-crash"):
                self.crash(name.removesuffix("-crash"))
            else:
                self.steps[name] += 1
                self.advance(name)

    def restart(self, name):
        function, args, _ = self.world.actors[name]
        self.running[name], self.steps[name] = function(*deepcopy(args)), 0
        self.advance(name)

    def crash(self, name):
        self.crashes[name] -= 1
        self.world.drop_locks(name)
        self.restart(name)

    def advance(self, name):
        self.world.moving = name
        try:
            self.gates[name] = self.running[name].send(None)
        except StopIteration:
            self.gates.pop(name, None)
        except Exception:
            self.raised = True

    def enabled(self):
        free = [name for name, gate in self.gates.items() if gate()]
        return free + [f"{n}-crash" for n in self.gates if self.crashes[n] and self.steps[n]]

    def verdict(self):
        if failing := self.world.failing(self.world.invariants):
            return failing
        if self.raised:
            return "raised"
        if self.enabled():
            return None
        return "deadlock" if self.gates else self.world.failing(self.world.endings) or "ok"


def every_schedule(text):
    counts, waiting = Counter(), [()]
    while waiting:
        schedule = waiting.pop()
        run = Execution(build(text, PlainWorld), schedule)
        if verdict := run.verdict():
            counts[ending(verdict, run.world.values)] += 1
        else:
            waiting += [(*schedule, actor) for actor in run.enabled()]
    return counts


class LoopWorld(PlainWorld):
    """Each step lets the event loop turn a random number of times. A crash cancels a task."""

    async def pause(self, until=lambda: True):
        task = asyncio.current_task()
        self.gates[task] = until
        while True:
            if verdict := self.failing(self.invariants):
                self.end(verdict)
            elif self.random.random() < 0.4 and until():
                break
            elif self.is_stuck():
                self.end("deadlock")
            await asyncio.sleep(0)
        del self.gates[task]
        self.moving = name = task.get_name()
        self.moved.add(name)

    def is_stuck(self):
        return len(self.gates) == self.unfinished and not any(g() for g in self.gates.values())

    def end(self, verdict):
        if not self.result.done():
            self.result.set_result(ending(self.failing(self.invariants) or verdict, self.values))

    async def supervise(self, name, function, args, crashes):
        while True:
            task = asyncio.create_task(function(*deepcopy(args)), name=name)
            self.moved.discard(name)
            while not task.done():
                await asyncio.sleep(0)
                can_crash = crashes and name in self.moved and task in self.gates
                if can_crash and self.random.random() < 0.15:
                    break
            else:
                self.unfinished -= 1
                return self.end("raised") if task.exception() else None
            crashes -= 1
            del self.gates[task]
            task.cancel()
            self.drop_locks(name)

    async def run(self, random):
        self.random, self.result = random, asyncio.get_running_loop().create_future()
        self.gates, self.moved, self.unfinished = {}, set(), len(self.actors)
        everyone = asyncio.gather(*(self.supervise(n, *a) for n, a in self.actors.items()))
        await asyncio.wait([everyone, self.result], return_when=asyncio.FIRST_COMPLETED)
        self.end(self.failing(self.endings) or "ok")
        everyone.cancel()
        with suppress(asyncio.CancelledError):
            await everyone
        return self.result.result()


def on_asyncio(text, random):
    # After a browser test, Playwright's event loop is running in this thread.
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, build(text, LoopWorld).run(random)).result()

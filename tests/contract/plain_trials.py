"""A code challenge's trial again, on live coroutines and with none of statelab's code."""

import re
from math import inf

from tests.programs.plain_world import Execution, PlainWorld

MOST_STEPS = 100


class ThinkingWorld(PlainWorld):
    def __init__(self, /, **values):
        super().__init__(**values)
        self.thinks, self.thinking = {}, set()

    async def think(self, label=""):
        actor = self.moving
        self.thinks[actor] += 1
        self.thinking.add(actor)
        await self.pause()
        self.thinking.remove(actor)


class Run(Execution):
    def restart(self, name):
        self.world.thinks[name] = 0
        self.world.thinking.discard(name)
        super().restart(name)

    def state(self):
        """With each actor's line and variables, so that equal states are tried once."""
        world = self.world
        shared = world.values, world.revisions, sorted(world.holders.items()), world.thinks
        places = [list(frames(coroutine)) for coroutine in self.running.values()]
        return repr((shared, sorted(map(repr, world.seen)), self.crashes, self.steps, places))


class Settings(dict):
    """Globals in which a trial's values outlast the program's own assignments."""

    def __init__(self, values, scope):
        self.values, self.scope = values, scope

    def __getitem__(self, name):
        return self.scope[name]

    def __setitem__(self, name, value):
        self.scope[name] = self.values.get(name, value)


def frames(coroutine):
    while frame := getattr(coroutine, "cr_frame", None):
        yield frame.f_lasti, re.sub(r" at 0x\w+", "", repr(dict(frame.f_locals)))
        coroutine = coroutine.cr_await


def every_state(text, values):
    code = compile(text.replace("from statelab import World", ""), "<plain>", "exec")
    seen, waiting = set(), [()]
    while waiting:
        scope, schedule = {"World": ThinkingWorld}, waiting.pop()
        exec(code, scope, Settings(values, scope))
        run = Run(scope["world"], schedule)
        if (state := run.state()) not in seen:
            seen.add(state)
            verdict = "endless" if max(run.steps.values()) >= MOST_STEPS else run.verdict()
            yield run, verdict
            waiting += [] if verdict else [(*schedule, actor) for actor in run.enabled()]


def passes(challenge, title, answer):
    values = challenge.trials[title]
    source, thinks = challenge.program, challenge.model_dump(exclude_none=True).get("thinks")
    bounds = {"at_least": thinks, "at_most": thinks} if isinstance(thinks, int) else thinks
    bounds = bounds or {"at_least": int(".think(" in source.above)}
    if any(f"world.{method}(" in answer for method in ("think", *challenge.forbid)):
        return False
    if any(re.search(rf'world\.\w+\("{key}"', answer) for key in challenge.private):
        return False
    own = set(re.findall(r"(?m)^(?:async )?def (\w+)", answer))
    two_thought = overlapped = False
    for run, verdict in every_state(source.above + answer + source.below, values):
        world, actors = run.world, run.world.actors
        running = {n for n, (f, *_) in actors.items() if own & {f.__name__, *f.__code__.co_names}}
        rivals = running if len(running) > 1 else set(actors)
        two_thought |= sum(world.thinks[name] > 0 for name in rivals) > 1
        overlapped |= len(world.thinking & rivals) > 1
        if verdict not in (None, "ok"):
            return False
        for name in running if verdict else ():
            least = bounds.get("at_least", 0) if run.crashes[name] == actors[name][2] else 0
            if not least <= world.thinks[name] <= bounds.get("at_most", inf):
                return False
    must_overlap = challenge.overlap and title not in challenge.overlap_except
    return overlapped or not (must_overlap and two_thought)

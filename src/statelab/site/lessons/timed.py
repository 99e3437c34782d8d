"""Turn durations into a schedule, for a figure in which the reader drags one of them.

A lab has no clock. Here each step takes some seconds, and takes effect when they are over. An
actor begins a step as soon as the lab enables it, and the step that ends first is the next one.
In plain asyncio only the end of a wait takes time, and a task that starts or is woken goes at once.
"""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from statelab.core.lab import AnyLab
from statelab.core.runner import MAX_STEPS, Run, never_ends
from statelab.programs.asyncio_lab import AsyncioProgram

_USUAL_SECONDS = 1.0


class Durations(NamedTuple):
    #: How long a step takes, by "actor.action" or by action.
    seconds: Mapping[str, float]
    #: The time before which an actor does nothing.
    starts: Mapping[str, float]

    def of(self, actor: str, action: str) -> float:
        return self.seconds.get(f"{actor}.{action}", self.seconds.get(action, _USUAL_SECONDS))


class TimedStep(NamedTuple):
    """The time that an actor spends on one step."""

    actor: str
    action: str
    start: float
    end: float
    #: The step that ends the wait.
    step: int = 0
    #: Whether another actor's step ends the wait, as when that actor cancels this one.
    is_cut: bool = False


class TimedRun(NamedTuple):
    run: Run[Any]
    waits: list[TimedStep]


class _Option(NamedTuple):
    """A step that an actor could take next."""

    state: Hashable
    action: str
    takes_time: bool


def play_timed(lab: AnyLab, durations: Durations) -> TimedRun:
    """Play a lab by the clock.

    If two steps end at the same time, the actor that is first in `lab.enabled` goes first.
    """
    states, schedule, now = [lab.initial()], list[str](), 0.0
    under_way: dict[str, TimedStep] = {}
    waits: list[TimedStep] = []
    after_event = False
    while True:
        options = _options(lab, states[-1])
        if woken := next((a for a, option in options.items() if not option.takes_time), None):
            schedule.append(woken)
            states.append(options[woken].state)
            if (wait := under_way.pop(woken, None)) and wait.start < now:
                waits.append(wait._replace(end=now, step=len(schedule), is_cut=True))
            continue
        before, under_way = under_way, {}
        for actor, (_, action, _) in options.items():
            seconds, start = durations.of(actor, action), max(now, durations.starts.get(actor, 0))
            if actor in before and _goes_on(before[actor], action, durations, after_event):
                start = before.pop(actor).start
            under_way[actor] = TimedStep(actor, action, start, round(start + seconds, 6))
        cut = (wait for wait in before.values() if wait.start < now)
        waits += [wait._replace(end=now, step=len(schedule), is_cut=True) for wait in cut]
        if not under_way:
            return TimedRun(Run(lab, tuple(schedule), tuple(states)), _without_retried(waits))
        if len(schedule) == MAX_STEPS:
            raise never_ends(lab)
        done = under_way.pop(min(under_way, key=lambda actor: under_way[actor].end))
        now, after_event = done.end, done.start == done.end
        schedule.append(done.actor)
        states.append(options[done.actor].state)
        waits.append(done._replace(step=len(schedule)))


@lru_cache(maxsize=1000)  # A slider's positions pass through the same few states.
def _options(lab: AnyLab, state: Hashable) -> Mapping[str, _Option]:
    options = {}
    for actor in lab.enabled(state):
        after = lab.step(state, actor)
        action = lab.describe(state, actor, after).action
        takes_time = not isinstance(lab, AsyncioProgram) or lab.ends_a_wait(after)
        options[actor] = _Option(after, action, takes_time)
    return options


def _goes_on(wait: TimedStep, action: str, durations: Durations, after_event: bool) -> bool:
    """Whether an actor is still in the same step, now that another's step has changed its action.

    A commit that will now be refused is still the same call. What follows an event that takes no
    time, such as a crash, is a new step. So is one of another length, such as a clean-up.
    """
    is_as_long = durations.of(wait.actor, wait.action) == durations.of(wait.actor, action)
    return action == wait.action or (is_as_long and not after_event)


def _without_retried(waits: list[TimedStep]) -> list[TimedStep]:
    """Drop each wait that lost the race for a lock, since its actor takes that step later."""

    def is_retried(place: int, wait: TimedStep) -> bool:
        later = (other.action for other in waits[place + 1 :] if other.actor == wait.actor)
        return wait.is_cut and next(later, None) == wait.action

    return [wait for place, wait in enumerate(waits) if not is_retried(place, wait)]

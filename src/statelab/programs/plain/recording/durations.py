"""Which sleeps must be slower or quicker for a failure to happen on real asyncio.

New durations are worked out from the order in which the failing run's waits ended. They are advised
only after a run in their own order has failed in the same way.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from statelab.core.words import counted, listing
from statelab.programs.mistakes import Line, ProgramError
from statelab.programs.plain.calls import Call, Wait
from statelab.programs.plain.loop import Loop
from statelab.programs.plain.recording.cast import Cast
from statelab.programs.plain.script import Plain
from statelab.programs.runtime.hooks import hooks
from statelab.programs.tree import Execution

#: The steps that all trials together may take, and the most trials.
_STEPS_TO_TRY, _MOST_TRIALS = 2_000, 24
_MOST_CHANGES = 6


class Delay(NamedTuple):
    """One wait of a run."""

    #: Its name in a schedule.
    name: str
    kind: str
    line: Line | None
    #: Counted from 1, among the waits with this name and line.
    number: int
    written: float


#: New lengths, in seconds.
Plan = Mapping[Delay, float]


class Advice(NamedTuple):
    #: It is empty if the durations as written give the failure.
    plan: Plan
    #: Whether two waits must end at the same moment.
    has_tie: bool = False


class _Ending(NamedTuple):
    delay: Delay
    pending: list[Delay]
    #: Whether it ended in the same turn as the wait before it.
    is_early: bool


class Timer:
    """An observer that gives some waits new lengths, and notes when each begins and ends."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._counts = plan, Counter[object]()
        self._delays: dict[int, tuple[Wait, Delay]] = {}
        self.log: list[Delay | _Ending] = []

    def see_wait(self, wait: Wait) -> None:
        place = wait.name, wait.kind, hooks.run.line()
        self._counts[place] += 1
        delay = Delay(*place, self._counts[place], wait.length)
        if delay in self._plan:
            wait.deadline = round(wait.deadline - wait.length + self._plan[delay], 9)
            wait.length = self._plan[delay]
        self._delays[id(wait)] = wait, delay
        self.log.append(delay)

    def see_choice(self, loop: Loop, chosen: Call, default: Call) -> None:
        if isinstance(chosen, Wait) and not self._plan:
            others = (w for w in loop.waits if w is not chosen and not w.cancelled())
            pending = [self._delays[id(wait)][1] for wait in others]
            is_early = bool(loop._ready or loop._turn)
            self.log.append(_Ending(self._delays[id(chosen)][1], pending, is_early))

    def _ignore(self, *_: Any, **__: Any) -> None:
        pass

    see_start = before_call = after_call = see_end = _ignore


def find_advice(program: Plain, failing: Execution, default: Execution) -> Advice | None:
    """The fewest changes that were found. None if no plan works."""
    if _ending(default) == _ending(failing):
        return Advice({})
    trials = min(_MOST_TRIALS, 1 + _STEPS_TO_TRY // len(failing.schedule))

    def fails(plan: Plan) -> bool:
        nonlocal trials
        trials -= 1
        with suppress(ProgramError):
            if plan and trials >= 0:
                program.execute(trial := Execution(), observer=Timer(plan))
                return _ending(trial) == _ending(failing)
        return False

    again, timer = Execution(failing.schedule, failing), Timer({})
    again.fingerprints = dict(failing.fingerprints)
    program.execute(again, observer=timer)
    lengths = [entry.written for entry in timer.log if isinstance(entry, Delay) and entry.written]
    # A wide gap between two endings gives rounder numbers, and a narrow one disturbs less.
    gaps = [max(lengths, default=0.1) / 10, *(min(lengths, default=0.1) / n for n in (2, 100))]
    tried: list[Plan] = []
    for has_tie in (False, True)[: 1 + failing.has_tie]:
        plans = [_plan(timer.log, g, quicken=q, ties=has_tie) for g in gaps for q in (False, True)]
        plans.sort(key=lambda plan: (any(delay.kind == "timeout" for delay in plan), len(plan)))
        for plan in plans:
            if plan not in tried and fails(plan):
                return Advice(_rounded(_fewest(plan, fails), fails), has_tie)
            tried.append(plan)
    return None


def _fewest(plan: Plan, fails: Callable[[Plan], bool]) -> Plan:
    for delay in reversed([*plan]):
        rest = {other: length for other, length in plan.items() if other != delay}
        plan = rest if rest and fails(rest) else plan
    return plan


def _rounded(plan: Plan, fails: Callable[[Plan], bool]) -> Plan:
    """Sleeps with random lengths give advice with many digits, of which few matter."""
    short = {delay: float(f"{length:.3g}") for delay, length in plan.items()}
    return short if short != plan and fails(short) else plan


def _plan(log: list[Delay | _Ending], gap: float, *, quicken: bool, ties: bool) -> Plan:
    """Go through the run, and make each wait that ends the first that is due."""
    now = 0.0
    began: dict[Delay, float] = {}
    due: dict[Delay, float] = {}
    for entry in log:
        if isinstance(entry, Delay):
            began[entry], due[entry] = now, round(now + entry.written, 9)
            continue
        delay, pending, is_early = entry.delay, entry.pending, entry.is_early and ties
        if is_early:
            due[delay] = now
        first = min((due[other] for other in pending), default=float("inf"))
        limit = min((due[o] for o in pending if o.kind == "timeout"), default=float("inf"))
        must = limit <= due[delay] or (quicken and first <= due[delay])
        if must and delay.kind != "timeout" and not is_early:
            due[delay] = round((now + (first if quicken and first > now else limit)) / 2, 9)
        now = max(now, due[delay])
        for other in pending:
            if due[other] < now or (due[other] == now and not is_early):
                due[other] = round(now + gap, 9)
    lengths = {delay: round(due[delay] - began[delay], 9) for delay in due}
    return {delay: length for delay, length in lengths.items() if length != round(delay.written, 9)}


def _ending(execution: Execution) -> object:
    return execution.failure and execution.failure[::2]


def in_words(advice: Advice | None, cast: Cast, home: str) -> str:
    """How the failure can happen on real asyncio. `home` is the program's main file."""
    if advice is None:
        return "On real asyncio, this happens when the waits end in this order."
    if not (plan := advice.plan):
        return "This failure happens on real asyncio with the durations as written."
    if len(plan) > _MOST_CHANGES:
        many = counted(len(plan), "wait")
        return f"On real asyncio, this happens if {many} take other times, and end in this order."
    changes = [_change(delay, seconds, cast, home) for delay, seconds in plan.items()]
    tie = ", so that two waits end at the same moment" * advice.has_tie
    return f"On real asyncio, this failure happens if {listing(changes)}{tie}."


def _change(delay: Delay, seconds: float, cast: Cast, home: str) -> str:
    owner = cast.owners.get(delay.name)
    place = f" at line {delay.line.number}" if delay.line else " in a library"
    if delay.line and delay.line.file != home:
        place += f" of {delay.line.file}"
    place += f", in its round {delay.number}," * (delay.number > 1)
    words = ("longer", "shorter") if delay.kind == "timeout" else ("slower", "quicker")
    written = "" if delay.kind == "thread" else f" instead of {delay.written:g} s"
    what = f"{cast.label_of(owner) or delay.name}'s {delay.kind}{place}"
    return f"{what} is {words[seconds < delay.written]} ({seconds:.9g} s{written})"

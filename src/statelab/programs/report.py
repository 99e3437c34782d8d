"""What to tell someone who has checked every schedule of their program."""

from typing import Any

from statelab.core.exploration import Exploration
from statelab.core.runner import Run, play
from statelab.core.words import counted
from statelab.programs.lab import Program, State


def failing_schedules(found: Exploration) -> int:
    return found.schedules - found.verdicts.get("ok", 0)


def is_proven(found: Exploration) -> bool:
    return found.complete and not failing_schedules(found)


def headline(found: Exploration) -> str:
    """Such as "64 of 70 schedules fail"."""
    failing, every = failing_schedules(found), counted(found.schedules, "schedule")
    fail = "fails" if failing == 1 else "fail"
    if not found.complete and failing:
        return f"At least {counted(failing, 'schedule')} {fail}"
    if not found.complete:
        return "Not every schedule could be checked, so one may still fail"
    if found.schedules == 1:
        return f"The only schedule {'fails' if failing else 'passes'}"
    return f"{failing:,} of {every} {fail}" if failing else f"All {every} pass"


def shortest_failing_run(lab: Program[Any], found: Exploration) -> Run[State] | None:
    """Of two that are as short, the default one is easier to follow."""
    default = play(lab)
    schedules = [default.schedule] if lab.failure(default.states[-1]) else []
    schedules += [ending.example for ending in found.outcomes if ending.verdict != "ok"]
    return play(lab, min(schedules, key=len)) if schedules else None

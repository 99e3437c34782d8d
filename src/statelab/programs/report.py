"""What to tell someone who has checked every schedule of their program."""

from typing import Any

from statelab.core.exploration import Exploration
from statelab.core.runner import Run, play
from statelab.core.words import rounded
from statelab.programs.lab import Program, State


def failing_schedules(found: Exploration) -> int:
    return found.schedules - found.verdicts.get("ok", 0)


def is_proven(found: Exploration) -> bool:
    return found.complete and not failing_schedules(found)


def headline(found: Exploration) -> str:
    """Such as "64 of 70 schedules fail"."""
    failing, every = failing_schedules(found), rounded(found.schedules)
    if not found.complete and failing:
        least = "1 schedule fails" if failing == 1 else f"{rounded(failing)} schedules fail"
        return f"At least {least}"
    if not found.complete:
        return "Not every schedule could be checked, so one may still fail"
    if found.schedules == 1:
        return f"The only schedule {'fails' if failing else 'passes'}"
    if failing in (0, found.schedules):
        which = "All" if every.startswith("about") else f"All {every}"
        return f"{which} schedules {'fail' if failing else 'pass'}"
    return f"{rounded(failing).capitalize()} of {every} schedules fail{'s' * (failing == 1)}"


def shortest_failing_run(lab: Program[Any], found: Exploration) -> Run[State] | None:
    """Of two that are as short, the default one is easier to follow."""
    default = play(lab)
    schedules = [default.schedule] if lab.failure(default.states[-1]) else []
    schedules += [ending.example for ending in found.outcomes if ending.verdict != "ok"]
    return play(lab, min(schedules, key=len)) if schedules else None

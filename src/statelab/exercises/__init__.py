"""Exercises: a learner writes one of a lab's policies, and it is checked in every schedule.

A lab has an exercise if its folder has an exercise.py, which defines one `Exercise`.
"""

from statelab.authoring.mistakes import mistake_at
from statelab.authoring.package import LabPackage
from statelab.core.words import listing
from statelab.exercises.exercise import Exercise


def exercise_in(package: LabPackage) -> Exercise | None:
    found: type[Exercise] | None = package.find("exercise", Exercise)
    if found is None:
        return None
    unset = [name for name in Exercise.__annotations__ if not hasattr(found, name)]
    if missing := [*unset, *sorted(found.__abstractmethods__)]:
        raise mistake_at(found, "", f"{found.__name__} is not complete. Add {listing(missing)}.")
    return found()

"""Exercises: a learner writes one of a lab's policies, and it is checked in every schedule.

A lab has an exercise if its folder has an exercise.py, which defines one `Exercise`.
"""

from statelab.authoring.package import LabPackage
from statelab.exercises.exercise import Exercise


def exercise_in(package: LabPackage) -> Exercise | None:
    found: type[Exercise] | None = package.find("exercise", Exercise)
    return found() if found else None

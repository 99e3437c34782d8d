"""Helpers for the exercises' tests."""

import textwrap

from statelab.authoring.catalog import BUILT_IN
from statelab.exercises import exercise_in
from statelab.exercises.checker import check
from statelab.programs.printing import Output

EXERCISES = {
    lab: found for lab, package in BUILT_IN.packages.items() if (found := exercise_in(package))
}


def checked(lab, code, show=lambda text: None):
    return check(EXERCISES[lab], textwrap.dedent(code).lstrip("\n"), Output(show))


def returning(lab, expression):
    """Two lines: the exercise's function, which returns `expression`."""
    exercise = EXERCISES[lab]
    return f"def {exercise.function}({', '.join(exercise.arguments)}):\n    return {expression}\n"

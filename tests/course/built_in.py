"""The built-in course, and short ways to ask its models for a figure."""

import re
from functools import cache
from pathlib import Path

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER
from statelab.core.explorer import explore
from statelab.core.parsing import read_schedule
from statelab.core.runner import play, set_up
from statelab.course.conditions import results
from statelab.course.content import read_content

DOCS = Path(__file__).parents[2] / "docs"
HAND_IN = Path(__file__).parent / "fixtures" / "hand-in-v1.json"
LABS = {name: BUILT_IN.lab(name) for name in BUILT_IN.packages}
CONTENT = {name: read_content(LABS_FOLDER / name, lab) for name, lab in LABS.items()}
CHALLENGES = {f"{n}/{c.id}": (c, LABS[n]) for n in LABS for c in CONTENT[n].challenges}


def run(lab, schedule=None, **params):
    return play(set_up(LABS[lab], params), read_schedule(schedule))


def ends(lab, schedule=None, **params):
    return results(run(lab, schedule, **params).outcome)


@cache
def every(lab, **params):
    return explore(set_up(LABS[lab], params))


def share(lab, verdict, **params):
    """How many schedules end with a verdict, and how many there are."""
    found = every(lab, **params)
    return found.verdicts.get(verdict, 0), found.schedules


def figures(markdown):
    """The numbers that a text states in digits, in order. Listings and addresses state none."""
    prose = re.sub(r"(?s)```.*?```|\]\([^)]*\)", "", markdown)
    return [int(digits) for digits in re.findall(r"(?<![/\w])\d+", prose)]


def lesson_figures(lab):
    return figures((LABS_FOLDER / lab / "lesson.md").read_text("utf-8"))


def asked_figures(lab):
    """Those in the questions and replies of a lesson's live figures."""
    lesson = (LABS_FOLDER / lab / "lesson.md").read_text("utf-8")
    return figures(" ".join(re.findall(r'(?m)^(?:question|answers\.\S+) = (".*")', lesson)))


def explained_figures(lab):
    """By challenge, for each whose explanation states any."""
    stated = {challenge.id: figures(challenge.explanation) for challenge in CONTENT[lab].challenges}
    return {name: numbers for name, numbers in stated.items() if numbers}

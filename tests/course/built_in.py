"""The built-in course, and short ways to ask its models for a figure."""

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


def share(lab, verdict, between=" of ", **params):
    found = every(lab, **params)
    return f"{found.verdicts.get(verdict, 0)}{between}{found.schedules}"

"""Every lab that the loader finds, with the examples, and runs at the limits of their settings."""

import json
from contextlib import suppress
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

from statelab import StatelabError
from statelab.authoring.folders import open_catalog
from statelab.core.params import settings_of
from statelab.core.runner import play, set_up
from statelab.course.content import content_of

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted(model.parent for model in ROOT.glob("examples/*/model.py"))
CATALOG = open_catalog(EXAMPLES)
EVERY_LAB = list(CATALOG.packages)
CONTENT = {name: content_of(CATALOG, name) for name in EVERY_LAB}


@cache
def extreme_runs(lab_id):
    """A run with the lowest numbers. Then, with the widest numbers, each verdict's largest run."""
    widest = _runs(lab_id, lambda bounds: max(bounds, key=lambda n: (len(str(n)), n)))
    largest = {run.outcome.verdict: run for run in sorted(widest, key=_size)}
    return [next(_runs(lab_id, min)), *largest.values()]


def _runs(lab_id, pick_bound):
    """Up to 100 combinations of the choices and switches, with each number at one of its bounds."""
    lab = CATALOG.lab(lab_id)
    settings = settings_of(lab.parameters)

    def values(setting):
        if bounds := [bound for bound in (setting.low, setting.high) if bound is not None]:
            return [pick_bound(bounds)]
        return [True, False] if setting.kind == "switch" else setting.choices or [setting.default]

    combinations = list(product(*map(values, settings.values())))
    Random(0).shuffle(combinations)
    for combination in combinations[:100]:
        with suppress(StatelabError):  # A lab may forbid some values together.
            lab_with_values = set_up(lab, dict(zip(settings, combination, strict=True)))
            yield play(lab_with_values)


def _size(run):
    return len(run.schedule) * len(json.dumps(run.lab.snapshot(run.states[-1])))

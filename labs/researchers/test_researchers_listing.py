"""The program beside the picture does what the lab does."""

from itertools import product

import pytest

from labs.researchers import listing
from labs.researchers.model import Researchers
from statelab.core.explorer import explore
from statelab.core.runner import play, set_up
from statelab.programs.following import loaded, states_after

CHOICES = {
    "keys": ("shared", "distinct"),
    "write": ("replace", "append"),
    "execution": ("parallel", "sequential"),
    "merge": ("overwrite", "reject", "reducer"),
}
FAILS = "reports_each_finding_once"
VERDICTS = {"all_kept": "ok", "run_rejected": "raised"}


@pytest.mark.parametrize("values", list(product(*CHOICES.values())), ids="-".join)
def test_the_program_has_the_outcomes_of_the_lab_whichever_branch_is_first(values):
    design = dict(zip(CHOICES, values, strict=True))
    labs = [set_up(Researchers, design | {"first": first}) for first in "ab"]
    program = loaded(listing.program(labs[0]))

    def in_program(outcome):
        return outcome.verdict, tuple(f for key in labs[0].keys for f in outcome.metrics[key])

    in_labs = set()
    for lab in labs:
        for ending in explore(lab).outcomes:
            expected = VERDICTS.get(ending.verdict, FAILS), tuple(ending.metrics["report"])
            end = states_after(program, listing.moves(lab, play(lab, ending.example)))[-1]
            assert in_program(program.outcome(end)) == expected
            in_labs.add(expected)
    assert set(map(in_program, explore(program).outcomes)) == in_labs

"""The program beside the picture does what the lab does."""

from itertools import product

import pytest

from labs.researchers import listing
from labs.researchers.model import Researchers
from statelab.core.explorer import explore
from statelab.core.params import Params
from statelab.core.runner import play, set_up
from statelab.programs.loading import load_program
from statelab.programs.worlds.following import follow_text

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
    program = load_program(listing.program(labs[0]))(Params())

    def in_program(outcome):
        return outcome.verdict, tuple(f for key in labs[0].keys for f in outcome.metrics[key])

    in_labs = set()
    for lab in labs:
        for ending in explore(lab).outcomes:
            expected = VERDICTS.get(ending.verdict, FAILS), tuple(ending.metrics["report"])
            moves = [[m] for step in listing.moves(lab, play(lab, ending.example)) for m in step]
            run = play(program, [actor for [actor] in moves])
            assert (len(run.schedule), in_program(run.outcome)) == (len(moves), expected)
            # These designs have locks, waits, updates and an exception. The checker is the judge.
            followed = follow_text(listing.program(labs[0]), moves)
            assert followed[:2] == program.listing(run.states)[:2]
            in_labs.add(expected)
    assert set(map(in_program, explore(program).outcomes)) == in_labs

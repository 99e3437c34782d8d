"""The program beside the picture does what the lab does."""

from collections import Counter

import pytest

from labs.counter import listing, model
from statelab.core.explorer import explore
from statelab.core.params import Params
from statelab.core.runner import set_up
from statelab.programs.loading import load_program


@pytest.mark.parametrize("size", [{}, {"workers": 3, "rounds": 1, "delta_c": -7}])
@pytest.mark.parametrize(
    "design",
    [
        {"policy": "last_write_wins"},
        {"policy": "compare_and_swap"},
        {"policy": "compare_and_swap", "retry": False},
        {"policy": "atomic_increment"},
    ],
)
def test_as_many_schedules_end_at_each_value_in_the_program_as_in_the_lab(design, size):
    lab = set_up(model.Counter, design | size)
    in_lab, in_program = Counter(), Counter()
    for ending in explore(lab).outcomes:
        in_lab[ending.metrics["committed_value"], ending.verdict == "all_kept"] += ending.schedules
    for ending in explore(load_program(listing.program(lab))(Params())).outcomes:
        in_program[ending.metrics["total"], ending.verdict == "ok"] += ending.schedules
    assert in_program == in_lab

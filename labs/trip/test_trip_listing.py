"""The program beside the picture does what the lab does."""

import pytest
from hypothesis import given, settings

from labs.trip import listing
from labs.trip.model import RESOLVERS, Trip
from statelab.core.explorer import explore
from statelab.core.params import Params
from statelab.core.runner import play, set_up
from statelab.programs.loading import load_program
from statelab.programs.worlds.following import Follower, run_text
from tests.strategies import runs


@pytest.mark.parametrize("strategy", RESOLVERS)
def test_the_program_has_the_outcomes_of_the_lab(strategy):
    def outcomes(lab, good):
        endings = explore(lab).outcomes
        return {(e.verdict == good, e.metrics["title"], e.metrics["sail_note"]) for e in endings}

    lab = set_up(Trip, {"strategy": strategy})
    program = load_program(listing.program(strategy, play(lab)))(Params())
    assert outcomes(program, "ok") == outcomes(lab, "all_kept")


@settings(max_examples=40)
@given(runs("trip"))
def test_the_program_holds_the_plan_at_every_step_whatever_the_reader_does(run):
    follower = Follower(run_text(listing.program(run.lab.params.strategy, run))["world"])
    for ours, moves in zip(run.states[1:], listing.moves(run), strict=True):
        follower.take(moves)
        theirs = follower.values()
        for path, key in listing.KEYS.items():
            assert theirs[key] == ours.plan.get(path)
        assert len(theirs.get("suggested", ())) == ours.writes_held

import pytest
from hypothesis import given
from hypothesis import strategies as st

import statelab
from statelab import StatelabError
from statelab.authoring.catalog import BUILT_IN
from statelab.core.runner import play, set_up, valid_prefix
from tests.strategies import LAB_IDS, runs


@pytest.mark.parametrize("typed", ["b,a", " B , a, ", "b a", ["b", "A"], ("b", "a")])
def test_a_schedule_is_read_as_people_type_it(typed):
    assert statelab.run("counter", schedule=typed).schedule[:3] == ["b", "a", "a"]


def test_an_actor_who_cannot_move_is_refused_with_those_who_can():
    with pytest.raises(StatelabError, match=r"Step 3 .* 'system', .* Only a or b can\."):
        statelab.run("counter", schedule="a,b,system")


def test_a_schedule_longer_than_the_run_is_refused():
    whole = statelab.run("researchers").schedule
    with pytest.raises(StatelabError, match=r"Step 8 .* ends after 7 steps"):
        statelab.run("researchers", schedule=[*whole, "a"])


def test_a_schedule_is_cut_where_it_stops_being_possible():
    lab = set_up(BUILT_IN.lab("counter"), {"rounds": 1})
    assert valid_prefix(lab, "aaab") == ["a", "a"]


@given(st.sampled_from(LAB_IDS).flatmap(runs))
def test_the_chosen_steps_are_the_shortest_name_for_a_run(run):
    assert play(run.lab, run.chosen).schedule == run.schedule
    if run.chosen:
        assert play(run.lab, run.chosen[:-1]).schedule != run.schedule

import pytest

import statelab
from statelab import StatelabError
from statelab.authoring.catalog import BUILT_IN
from statelab.core.runner import set_up, valid_prefix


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

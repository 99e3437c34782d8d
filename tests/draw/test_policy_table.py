import pytest
from hypothesis import given
from hypothesis import strategies as st

from statelab import StatelabError
from statelab.authoring.catalog import BUILT_IN
from statelab.core.explorer import explore
from statelab.core.runner import play, set_up
from statelab.draw.designs import DesignRow, default_designs, set_up_designs
from tests.strategies import labs
from tests.toy_labs import toy


def lab_of(lab_id, **params):
    return set_up(BUILT_IN.lab(lab_id), params)


def table(lab, designs=(), max_states=10_000):
    designs = designs or default_designs(type(lab))
    rows = [
        DesignRow(t, one, explore(one, max_states=max_states))
        for t, one in set_up_designs(lab, designs)
    ]
    return {row.title: [(cell.frequency, cell.schedules) for cell in row.cells] for row in rows}


def test_with_no_designs_each_value_of_the_first_choice_is_one():
    assert table(lab_of("trip")) == {
        "Last writer wins": [("sometimes", 138)],
        "Ownership": [("never", 0)],
        "Rebase": [("sometimes", 109)],
    }


def test_a_lab_with_no_choice_has_no_table():
    assert table(toy()) == {}


def test_a_fault_is_counted_even_where_another_gives_the_verdict():
    design = {"Worst": {"policy": "last_write_wins", "replay": False}}
    assert table(lab_of("counter"), design) == {"Worst": [("sometimes", 64), ("always", 70)]}


def test_designs_follow_only_the_settings_that_none_of_them_decides():
    designs = {"Retry": {}, "No retry": {"Retry": "off"}}
    rows = set_up_designs(lab_of("counter", retry=False, rounds=1), designs)
    assert [(lab.params.retry, lab.params.rounds) for _, lab in rows] == [(True, 1), (False, 1)]


def test_a_design_that_is_refused_is_named():
    with pytest.raises(StatelabError, match=r"“Crowd” cannot be checked\. workers cannot be 9"):
        set_up_designs(lab_of("counter"), {"Crowd": {"workers": 9}})


def test_a_check_that_stopped_early_never_says_never_or_always():
    found = table(lab_of("counter"), max_states=10)
    assert [frequency for frequency, _ in found["Last-write-wins"]] == ["seen", "unknown"]
    assert [frequency for frequency, _ in found["Atomic increment"]] == ["unknown", "unknown"]


@given(labs("researchers") | labs("counter", workers=2, rounds=st.integers(1, 2)))
def test_each_cells_evidence_shows_what_the_cell_says(lab):
    for cell in DesignRow("", lab, explore(lab)).cells:
        assert (cell.failing is None) == (cell.frequency == "never")
        assert (cell.passing is None) == (cell.frequency == "always")
        for schedule, fails in ((cell.failing, True), (cell.passing, False)):
            if schedule is not None:
                assert (cell.fault in lab.faults(play(lab, schedule).outcome)) == fails

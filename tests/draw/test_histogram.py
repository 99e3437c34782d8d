from statelab.authoring.catalog import BUILT_IN
from statelab.core.explorer import explore
from statelab.core.lab import Outcome
from statelab.core.runner import play, set_up
from statelab.draw.histogram import MAX_BARS, MAX_VALUES, constant_metrics, histograms
from tests.toy_labs import toy


def counter(**params):
    return set_up(BUILT_IN.lab("counter"), {"policy": "last_write_wins", **params})


def test_a_few_outcomes_get_a_bar_each_labelled_by_what_differs():
    found = explore(counter())
    each, by_value, by_loss = histograms(found)
    assert each.metrics == ["committed_value", "increments_lost"]
    assert len(each.bars) == len(found.outcomes)
    values = {bar.values["committed_value"]: bar.schedules for bar in by_value.bars}
    assert values == {"2": 12, "3": 8, "4": 28, "5": 16, "6": 6}
    assert [bar.values["increments_lost"] for bar in by_loss.bars] == ["1", "2", "0"]
    assert constant_metrics(found)["intended"] == "6"


def test_hundreds_of_outcomes_fall_into_ranges_and_none_is_dropped():
    lab = counter(workers=3, delta_a=-97, delta_b=13, delta_c=41, compensate=True)
    found = explore(lab)
    charts = histograms(found)
    assert len(found.outcomes) > 100
    assert {sum(bar.schedules for bar in chart.bars) for chart in charts} == {found.schedules}
    assert len(charts[0].bars) <= MAX_VALUES
    for bar in charts[0].bars:
        low, high = map(int, bar.values["committed_value"].replace("−", "-").split(" to "))
        verdict, metrics = play(lab, bar.example).outcome
        assert verdict == bar.verdict
        assert low <= metrics["committed_value"] <= high


def test_too_many_different_texts_leave_only_the_verdicts():
    found = explore(toy(turns=6, outcome=lambda state: Outcome("good", {"order": state})))
    assert len(found.outcomes) > MAX_BARS
    ((metrics, (bar,)),) = histograms(found)
    assert (metrics, bar.schedules) == ([], 924)


def test_outcomes_need_not_have_the_same_metrics():
    lab = toy(outcome=lambda state: Outcome("good", {"list": ["x", 2]} if state[0] == "a" else {}))
    bars = histograms(explore(lab))[0].bars
    assert [(bar.values["list"], bar.schedules) for bar in bars] == [("none", 3), ("x, 2", 3)]

import gc
import json
import os
import subprocess
import sys
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statelab import StatelabError
from statelab.authoring.catalog import BUILT_IN
from statelab.core.explorer import explore
from statelab.core.lab import Outcome
from statelab.core.runner import play, set_up
from tests.brute_force import brute_force, counts, key, unreduced
from tests.strategies import labs
from tests.toy_labs import toy


def counter(**params):
    return set_up(BUILT_IN.lab("counter"), params)


@settings(max_examples=15)
@given(labs("counter", workers=3, rounds=1, checkpoint_every=st.integers(1, 5)))
def test_the_counters_reduction_is_sound_for_three_workers(lab):
    assert counts(lab) == counts(unreduced(lab))


@pytest.mark.parametrize("policy", ["last_write_wins", "compare_and_swap", "atomic_increment"])
@pytest.mark.parametrize("off", ["nothing", "crash", "history", "replay", "retry"])
@pytest.mark.parametrize("compensate", [False, True])
def test_the_counters_reduction_is_sound_under_every_recovery_setting(policy, off, compensate):
    switches = {} if off == "nothing" else {off: False}
    # Opposite deltas make different histories meet at equal values.
    lab = counter(
        policy=policy, compensate=compensate, rounds=3, checkpoint_every=4, delta_b=-1, **switches
    )
    assert counts(lab) == counts(unreduced(lab))
    assert explore(lab).states < explore(unreduced(lab)).states


def test_the_counters_reduction_allows_for_a_rule_that_it_does_not_know():
    def tolerate_one_stale_revision(store, draft, delta):
        return draft.value + delta if store.revision - draft.revision < 2 else None

    lab = counter(retry=False, rounds=3)
    lab.rule = tolerate_one_stale_revision
    assert counts(lab) == brute_force(lab)


def test_json_has_the_documented_shape():
    text = explore(counter(policy="last_write_wins")).to_json()
    found = json.loads(text)
    assert text.endswith("}\n")
    assert " ".join(found) == "lab params complete schedules states verdicts outcomes"
    assert (found["lab"], found["complete"], found["schedules"]) == ("counter", True, "70")
    assert found["params"]["rounds"] == 2
    assert found["verdicts"] == {"updates_lost": "64", "all_kept": "6"}
    assert " ".join(found["outcomes"][0]) == "verdict metrics schedules example"
    assert found["outcomes"][0]["schedules"] == "12"


def test_counts_stay_exact_beyond_floating_point():
    lab = toy(turns=60, identity=lambda state: state.count("a") + 100 * state.count("b"))
    found = explore(lab)
    assert (found.schedules, found.states) == (comb(120, 60), 61 * 61)
    assert json.loads(found.to_json())["schedules"] == str(comb(120, 60))


def test_a_state_reached_at_different_depths_is_counted_rightly():
    stairs = toy(
        initial=lambda: 0,
        enabled=lambda stair: "ab"[: 10 - stair],
        step=lambda stair, actor: stair + {"a": 1, "b": 2}[actor],
    )
    (ending,) = explore(stairs).outcomes
    assert (ending.schedules, ending.example) == (89, ("b",) * 5)


def test_metrics_may_be_any_json_and_are_sorted_by_value():
    values = {"aabb": {"k": [1]}, "abab": [10], "abba": [2], "baab": True, "baba": 1, "bbaa": None}
    found = explore(toy(outcome=lambda state: Outcome("good", {"x": values[state]})))
    order = json.dumps([ending.metrics["x"] for ending in found.outcomes])
    assert order == '[null, true, 1, [2], [10], {"k": [1]}]'


def test_the_order_of_a_metrics_keys_makes_no_new_outcome():
    lab = toy(outcome=lambda state: Outcome("good", {"seen": dict.fromkeys(state, 1)}))
    assert [ending.schedules for ending in explore(lab).outcomes] == [6]


def test_a_lab_where_nobody_moves_has_one_empty_schedule():
    (ending,) = explore(toy(turns=0)).outcomes
    assert (ending.schedules, ending.example) == (1, ())


def test_the_bytes_do_not_depend_on_hashing():
    script = (
        "from statelab.cli import main; import sys; "
        "sys.argv[1:] = 'explore trip strategy=rebase --json'.split(); main()"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    here = explore(set_up(BUILT_IN.lab("trip"), {"strategy": "rebase"}))
    assert printed.decode() == here.to_json()


def test_a_cycle_is_refused_with_the_schedule_that_loops():
    lab = toy(step=lambda state, actor: state if state == "a" else state + actor)
    with pytest.raises(StatelabError, match="for ever: the schedule a,a returns"):
        explore(lab)


def test_a_cycle_that_only_some_schedules_enter_is_refused():
    lab = toy(step=lambda state, actor: "b" if state == "bb" else state + actor)
    with pytest.raises(StatelabError, match=r"has not ended|for ever"):
        explore(lab)


def test_a_wide_lab_with_an_endless_wait_is_refused_long_before_the_bound():
    def enabled(state):
        return "ab" if state.count("a") < 40 else ""

    reports = []
    with pytest.raises(StatelabError, match="has not ended after 1,000 steps"):
        explore(toy(enabled=enabled), report=reports.append)
    assert len(reports) < 10


def test_an_undeclared_verdict_is_refused():
    with pytest.raises(StatelabError, match=r"'god'.*Did you mean good"):
        explore(toy(outcome=lambda state: Outcome("god", {})))


def test_a_state_that_cannot_be_hashed_is_refused():
    with pytest.raises(StatelabError, match=r"toy.*unhashable type: 'list'.*tuples"):
        explore(toy(initial=list, step=lambda state, actor: [*state, actor]))


def test_the_bound_stops_the_check_and_nothing_is_claimed():
    whole = explore(counter())
    assert explore(counter(), max_states=whole.states) == whole

    early = json.loads(explore(counter(), max_states=10).to_json())
    assert (early["complete"], early["states"]) == (False, 10)
    assert (early["schedules"], early["verdicts"]) == ("2", {"all_kept": "2"})

    late = explore(counter(), max_states=whole.states - 1)
    assert not late.complete
    assert 0 < late.schedules < whole.schedules


@settings(max_examples=25)
@given(labs("counter", workers=st.integers(2, 3), rounds=st.integers(1, 2)), st.data())
def test_a_check_that_stopped_early_gives_true_examples_and_lower_bounds(lab, data):
    whole = explore(lab)
    exact = {key(ending): ending.schedules for ending in whole.outcomes}
    # Near its end, a check has counted some of the very schedules that it probed.
    for bound in (data.draw(st.integers(1, whole.states - 1)), whole.states - 1):
        found = explore(lab, max_states=bound)
        assert not found.complete
        assert key(play(lab).outcome) in map(key, found.outcomes)
        for ending in found.outcomes:
            run = play(lab, ending.example)
            assert (run.schedule, key(run.outcome)) == (ending.example, key(ending))
            assert 1 <= ending.schedules <= exact[key(ending)]


def test_a_schedule_that_was_both_probed_and_counted_counts_once():
    lab = toy(enabled=lambda state: "" if "a" in state or len(state) > 9 else "ab")
    assert explore(lab, max_states=4).schedules == 1


@pytest.mark.parametrize("rounds", [3, 4])
def test_a_check_too_large_to_finish_reports_a_failing_run_early_and_more_at_its_bound(rounds):
    lab, reports = counter(policy="last_write_wins", workers=4, rounds=rounds), []
    found = explore(lab, report=reports.append, max_states=20_000)
    first = next(report for report in reports if report.failing)
    assert (first.states, list(first.failing)) == (5000, ["updates_lost"])
    assert play(lab, first.failing["updates_lost"]).outcome.verdict == "updates_lost"
    assert (found.complete, found.states) == (False, 20_000)
    assert sum(ending.verdict == "updates_lost" for ending in found.outcomes) > 3


def test_until_ends_only_a_long_check_and_only_once_it_is_true():
    def loses(outcome):
        return outcome.verdict == "updates_lost"

    for whole in (counter(policy="last_write_wins"), counter(workers=3, rounds=3)):
        assert explore(whole, until=loses) == explore(whole)
    found = explore(counter(policy="last_write_wins", workers=4, rounds=4), until=loses)
    assert (found.complete, found.states) == (False, 5000)
    assert any(map(loses, found.outcomes))


def test_a_bound_below_one_is_refused():
    with pytest.raises(StatelabError, match="1 or more"):
        explore(counter(), max_states=0)


def test_progress_is_reported_and_raising_from_it_cancels():
    reports, usual = [], gc.get_threshold()

    def report(progress):
        reports.append(progress)
        if len(reports) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        explore(counter(workers=4, rounds=4), report=report)
    assert reports[0].states < reports[1].states < reports[2].states
    assert 0 < reports[0].depth <= reports[2].depth
    assert gc.get_threshold() == usual

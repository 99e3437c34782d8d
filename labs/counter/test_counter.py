from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statelab.authoring.catalog import BUILT_IN
from statelab.core.explorer import explore
from statelab.core.runner import play, set_up
from tests.strategies import runs

LAST_WRITE = {"policy": "last_write_wins"}
ATOMIC = {"policy": "atomic_increment"}


def counter(**params):
    return set_up(BUILT_IN.lab("counter"), params)


def actions(run, actor):
    return [step.action for step in run.steps if step.actor == actor]


@pytest.mark.parametrize(
    ("params", "committed", "final", "conflicts", "lost", "verdict", "compensation"),
    [
        ({}, 6, (6, 4), 2, 0, "all_kept", "off"),
        (LAST_WRITE, 4, (4, 4), 0, 2, "updates_lost", "off"),
        ({"retry": False}, 2, (2, 2), 2, 2, "updates_lost", "off"),
        (ATOMIC, 6, (6, 4), 0, 0, "all_kept", "off"),
        ({**LAST_WRITE, "delta_a": 5, "delta_b": 1}, 2, (2, 4), 0, 2, "updates_lost", "off"),
        ({"crash": False}, 6, (6, 4), 2, 0, "all_kept", "off"),
        ({"replay": False}, 6, (4, 3), 2, 0, "recovery_gap", "off"),
        ({"history": False}, 6, (4, 3), 2, 0, "recovery_gap", "off"),
        ({"replay": False, "checkpoint_every": 4}, 6, (6, 4), 2, 0, "all_kept", "off"),
        ({"replay": False, "checkpoint_every": 5}, 6, (0, 0), 2, 0, "recovery_gap", "off"),
        ({"compensate": True}, 6, (4, 5), 2, 0, "all_kept", "applied"),
        ({"compensate": True, "replay": False}, 6, (4, 3), 2, 0, "recovery_gap", "refused"),
        ({"compensate": True, "history": False}, 6, (4, 3), 2, 0, "recovery_gap", "refused"),
        ({"compensate": True, **LAST_WRITE}, 4, (3, 5), 0, 2, "updates_lost", "applied"),
    ],
)
def test_the_default_schedule(params, committed, final, conflicts, lost, verdict, compensation):
    assert play(counter(**params)).outcome == (
        verdict,
        {
            "intended": 12 if "delta_a" in params else 6,
            "committed_value": committed,
            "final_value": final[0],
            "final_revision": final[1],
            "conflicts": conflicts,
            "increments_lost": lost,
            "revisions_lost": 4 - final[1] if verdict == "recovery_gap" else 0,
            "compensation": compensation,
        },
    )


@pytest.mark.parametrize(
    ("params", "schedules", "losing"),
    [
        (LAST_WRITE, 70, 64),
        ({}, 226, 0),
        ({"retry": False}, 70, 64),
        (ATOMIC, 70, 0),
        ({**LAST_WRITE, "workers": 3, "rounds": 3}, 17_153_136, 17_151_456),
        ({"workers": 3, "rounds": 3}, 298_336_028_518_200, 0),
    ],
)
def test_every_schedule(params, schedules, losing):
    found = explore(counter(**params))
    assert (found.schedules, found.verdicts.get("updates_lost", 0)) == (schedules, losing)
    assert found.states < 52_000


def test_the_values_that_last_write_wins_can_commit():
    values = Counter()
    for ending in explore(counter(**LAST_WRITE)).outcomes:
        values[ending.metrics["committed_value"]] += ending.schedules
    assert values == {2: 12, 3: 8, 4: 28, 5: 16, 6: 6}


@pytest.mark.parametrize(
    ("params", "prefix", "schedule"),
    [
        ({}, "", "ababbb" * 2),
        (LAST_WRITE, "", "abab" * 2),
        ({"workers": 3, "rounds": 1}, "", "abcabbbccc"),
        ({}, "b", "baabbb" + "ababbb"),
        ({}, "aaa", "aaa" + "bb" + "baaabbb"),
        ({}, "abb", "abbaaa" + "ababbb"),
    ],
)
def test_the_lowest_round_moves_first_and_reads_come_before_commits(params, prefix, schedule):
    assert "".join(play(counter(crash=False, **params), prefix).schedule) == schedule


def test_the_default_run_checkpoints_crashes_and_replays():
    run = play(counter())
    assert actions(run, "system") == ["crash", "restore", "replay"]
    crashed, restored, replayed = (run.lab.snapshot(state) for state in run.states[-3:])
    assert (crashed["store"], crashed["drafts"]) == (None, {"a": None, "b": None})
    assert restored["store"] == restored["checkpoint"] == {"value": 4, "revision": 3}
    assert replayed["store"] == {"value": 6, "revision": 4}


def test_the_log_holds_the_change_in_the_store_and_not_the_intent():
    run = play(counter(**LAST_WRITE))
    event = {"kind": "commit", "actor": "b", "value": 2, "revision": 2, "delta": 1}
    assert run.lab.snapshot(run.states[-1])["log"][1] == event


def test_a_loss_is_found_even_when_the_sums_agree():
    verdict, metrics = play(counter(**LAST_WRITE, delta_a=0)).outcome
    assert (verdict, metrics["committed_value"]) == ("updates_lost", metrics["intended"])


def test_a_run_can_have_both_faults():
    run = play(counter(**LAST_WRITE, replay=False))
    harms = [str(harm) for harm in run.lab.faults(run.outcome).values()]
    assert (run.outcome.verdict, harms) == (
        "updates_lost",
        ["lost 2 increments", "lost 1 revision"],
    )


@given(runs("counter", **ATOMIC) | runs("counter", policy="compare_and_swap", retry=True))
def test_atomic_increment_and_compare_and_swap_with_retry_never_lose(run):
    metrics = run.outcome.metrics
    assert (metrics["increments_lost"], metrics["committed_value"]) == (0, metrics["intended"])


@given(runs("counter", policy="compare_and_swap", retry=False))
def test_without_retry_each_conflict_drops_one_increment(run):
    assert run.outcome.metrics["increments_lost"] == run.outcome.metrics["conflicts"]


@given(runs("counter", **LAST_WRITE, delta_a=1, delta_b=1, delta_c=1, delta_d=1))
def test_when_each_adds_one_the_shortfall_is_the_number_lost(run):
    metrics = run.outcome.metrics
    assert metrics["increments_lost"] == metrics["intended"] - metrics["committed_value"]


@given(runs("counter", crash=True, history=True, replay=True, compensate=False))
def test_replay_restores_the_state_from_before_the_crash(run):
    crash = next(step for step in run.steps if step.action == "crash")
    assert run.lab.snapshot(run.states[-1]) == run.lab.snapshot(run.before(crash))
    assert {step.actor for step in run.steps[crash.number :]} == {"system"}


@given(runs("counter", crash=True, replay=False, checkpoint_every=st.integers(1, 6)))
def test_without_replay_all_since_the_checkpoint_is_lost(run):
    crash = next(step for step in run.steps if step.action == "crash")
    since = run.before(crash).store.revision % run.lab.params.checkpoint_every
    assert run.outcome.metrics["revisions_lost"] == since


@given(runs("counter", history=True))
def test_the_log_only_grows_and_its_deltas_add_up_to_its_values(run):
    for step in run.steps:
        assert run.after(step).log[: len(run.before(step).log)] == run.before(step).log
    value = 0
    for revision, event in enumerate(run.states[-1].log, 1):
        value += event.delta
        assert (event.value, event.revision) == (value, revision)


@given(runs("counter", history=True, replay=True, compensate=True))
def test_compensation_appends_the_opposite_of_the_last_commit(run):
    *_, commit, undo = run.states[-1].log
    assert (undo.kind, undo.delta) == ("compensation", -commit.delta)
    assert run.outcome.metrics["final_value"] == commit.value - commit.delta


@given(runs("counter"))
def test_deltas_never_change_the_order_of_steps(run):
    usual = {name: value for name, value in run.lab.params if not name.startswith("delta")}
    assert play(counter(**usual), run.schedule).schedule == run.schedule
    assert play(counter(**usual)).schedule == play(run.lab).schedule

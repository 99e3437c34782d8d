import json
import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statelab.api import compare, run
from statelab.core.errors import StatelabError
from statelab.draw.recorded import RecordedView
from statelab.programs.loading import load_program
from statelab.replays.format import record
from statelab.replays.labels import Labels
from tests import strategies
from tests.saving import REWRITES, changed

COUNTER = run("counter").to_json()
LOSSY = run("counter", {"policy": "last_write_wins"}).to_json()


def alone(comparison):
    """The steps of each run that have no partner."""
    rows = comparison.rows
    return [r.baseline for r in rows if not r.other], [r.other for r in rows if not r.baseline]


def with_steps(actors):
    step = {"action": "move", "text": "", "state": {}}
    text = changed(changed(COUNTER, "lab", "long"), "schedule", list(actors))
    return changed(text, "steps", [{"actor": actor, **step} for actor in actors])


def test_the_report_on_a_change_of_policy():
    report = json.loads(compare(COUNTER, LOSSY).to_json())
    assert report["same"] is False
    assert report["summary"] == "Last-write-wins lost 2 increments that the baseline kept."
    assert report["other"] == {"status": "verified", "verdict": "updates_lost", "steps": 11}
    assert report["params"] == [
        {"name": "policy", "baseline": "compare_and_swap", "other": "last_write_wins"}
    ]
    assert report["parting"] == {"step": 4, "field": "state.store.value", "baseline": 1, "other": 2}
    assert {"name": "final_value", "baseline": 6, "other": 4} in report["metrics"]
    assert report["rows"][6] == {"actor": "a", "action": "read", "baseline": 7, "other": 5}


def test_wording_and_saving_make_no_difference():
    reworded = REWRITES["extra keys"](changed(COUNTER, "steps.0.text", "Another way."))
    comparison = compare(run("counter"), reworded.encode("utf-16"))
    assert comparison.same
    assert (comparison.parting, comparison.summary) == (None, "The two runs are the same.")


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("steps.2.state.store.value", True),
        ("outcome.metrics.revisions_lost", False),
        ("outcome.metrics.increments_lost", "many"),
        ("outcome.metrics", {}),
        ("outcome.verdict", "unheard_of"),
        ("params.delta_d", 9),
        ("params.policy", ["x"]),
        ("schedule.0", "b"),
        ("steps", []),
        ("lab_version", 2),
        ("custom_policy", "mine"),
    ],
)
def test_any_change_of_data_is_a_difference(path, value):
    other = changed(COUNTER, path, value)
    for pair in ((COUNTER, other), (other, COUNTER)):
        assert json.loads(compare(*pair).to_json())["same"] is False


def test_different_labs_are_refused():
    with pytest.raises(StatelabError, match="different labs, 'counter' and 'trip'"):
        compare(COUNTER, run("trip"))


def test_retries_stand_alone():
    assert alone(compare(COUNTER, LOSSY)) == ([5, 6, 11, 12], [])
    assert alone(compare(run("counter", {"policy": "atomic_increment"}), COUNTER)) == (
        [],
        [5, 6, 11, 12],
    )


def test_a_new_edit_stands_alone_even_beside_an_old_one():
    old = {"after": 7, "action": "set", "path": "/title", "value": "Porto"}
    new = {"after": 7, "action": "set", "path": "/budget", "value": 5}
    baseline = run("trip", {"edits": [old]})
    assert alone(compare(baseline, run("trip", {"edits": [new, old]}))) == ([], [8])
    assert alone(compare(baseline, run("trip", {"edits": [old, new]}))) == ([], [9])


def test_the_longest_files_line_up_after_an_early_extra_step():
    assert alone(compare(with_steps("abc" * 333), with_steps("x" + "abc" * 333))) == ([], [1])


@pytest.mark.parametrize("lab", strategies.LAB_IDS)
@settings(max_examples=10)
@given(data=st.data())
def test_rows_hold_every_step_in_order_and_pair_as_many_as_can_be(lab, data):
    replays = [record(data.draw(strategies.runs(lab))) for _ in range(2)]
    comparison = compare(*replays)
    left, right = ([(step.actor, step.action) for step in r.steps] for r in replays)
    for side, moves in (("baseline", left), ("other", right)):
        rows = [(getattr(r, side), r[:2]) for r in comparison.rows if getattr(r, side)]
        assert rows == list(enumerate(moves, 1))

    @cache
    def most(i, j):
        if i == len(left) or j == len(right):
            return 0
        return (
            1 + most(i + 1, j + 1) if left[i] == right[j] else max(most(i + 1, j), most(i, j + 1))
        )

    assert len(comparison.rows) == len(left) + len(right) - most(0, 0)
    assert comparison.summary.endswith(".")


@pytest.mark.parametrize(
    ("lab", "before", "after", "sentence"),
    [
        ("trip", {}, {"strategy": "ownership"}, "Ownership kept 2 edits that the baseline lost."),
        (
            "counter",
            {},
            {"policy": "last_write_wins", "retry": False},
            "Last-write-wins lost 2 increments that the baseline kept.",
        ),
        (
            "counter",
            {},
            {"replay": False},
            "With “Replay events after checkpoint” off, "
            "the run lost 1 revision that the baseline kept.",
        ),
        (
            "counter",
            {},
            {"policy": "atomic_increment"},
            "Atomic increment ended in “All updates kept”, as the baseline did, "
            "but “Conflicts” went from 2 to 0.",
        ),
        (
            "researchers",
            {},
            {"merge": "reject"},
            "With “How the framework merges” set to Reject, "
            "the run ended in “Run rejected”, where the baseline lost 3 findings.",
        ),
        (
            "researchers",
            {},
            {"merge": "reducer", "write": "append", "execution": "sequential"},
            "With 3 settings changed, "
            "the run duplicated 3 findings, where the baseline lost 3 findings.",
        ),
        (
            "researchers",
            {},
            {"write": "append"},
            "With “How a branch writes” set to Append, "
            "the run lost 3 findings, as the baseline did, by the very same steps.",
        ),
    ],
)
def test_the_sentence(lab, before, after, sentence):
    assert compare(run(lab, before), run(lab, after)).summary == sentence


def test_the_sentence_does_not_credit_a_policy_for_a_change_of_schedule():
    in_turn = run("counter", {"policy": "last_write_wins"}, "a,a,b,b,a,a,b,b")
    assert compare(LOSSY, in_turn).summary == (
        "With another schedule, the run kept 2 increments that the baseline lost."
    )
    assert "Last-write-wins and another schedule" in compare(COUNTER, in_turn).summary


def test_the_sentence_says_when_it_rests_on_a_file_alone():
    assert compare(COUNTER, changed(LOSSY, "custom_policy", "mine")).summary == (
        "As recorded: The custom policy mine lost 2 increments that the baseline kept."
    )
    old = (changed(text, "lab", "gone") for text in (COUNTER, LOSSY))
    assert compare(*old).summary == (
        "As recorded: With “Policy” set to last_write_wins, "
        "the run ended in “Updates lost”, where the baseline ended in “All kept”."
    )


def test_a_failed_check_is_never_worded_as_if_it_held():
    def ending_in(verdict):
        program = changed(changed(COUNTER, "lab", "program"), "program", "async def add(): ...")
        return changed(program, "outcome.verdict", verdict)

    comparison = compare(ending_in("ok"), ending_in("keeps_every_update"))
    assert comparison.summary == (
        "As recorded: The run failed the check keeps_every_update, "
        "where the baseline ended in “Passes”."
    )
    assert comparison.results[0][1][1:] == ("Passes", "Fails keeps_every_update")


def test_a_plain_programs_file_is_given_the_verdicts_that_its_check_gave():
    lab = load_program(
        "import asyncio\nasync def main(): await asyncio.gather(asyncio.sleep(0))\n"
        "asyncio.run(main())"
    )
    for name, verdict in lab.verdicts.items():
        assert Labels(None, is_program=True).verdict(name) == verdict.label


@pytest.mark.parametrize(
    ("file", "verdict", "label"),
    [(LOSSY, "all_kept", "All updates kept"), (COUNTER, "updates_lost", "Updates lost")],
)
def test_a_file_with_an_altered_verdict_is_shown_with_that_verdict(file, verdict, label):
    comparison = compare(file, changed(file, "outcome.verdict", verdict))
    assert comparison.summary.startswith(f"As recorded: The run ended in “{label}”")
    assert RecordedView(comparison.other, {}).timeline.result.verdict == label


LAST_WRITE_WINS = {"policy": "last_write_wins"}
NO_RETRY = "“Write policy” set to Compare-and-swap and “Re-read and retry after a conflict” off"


@pytest.mark.parametrize("baseline", [LAST_WRITE_WINS, LAST_WRITE_WINS | {"retry": False}])
def test_the_sentence_names_a_setting_that_has_only_now_taken_effect(baseline):
    summary = compare(run("counter", baseline), run("counter", {"retry": False})).summary
    assert summary.startswith(f"With {NO_RETRY}, the run lost 2 increments, as the baseline did")


def test_the_sentence_does_not_say_that_a_smaller_run_kept_what_a_larger_one_lost():
    large = run("counter", LAST_WRITE_WINS | {"workers": 4, "rounds": 4})
    assert compare(COUNTER, large).summary == (
        "With 3 settings changed, "
        "the run lost 12 increments, where the baseline ended in “All updates kept”."
    )
    assert compare(large, COUNTER).summary.endswith(
        "the run ended in “All updates kept”, where the baseline lost 12 increments."
    )


def test_a_custom_policy_is_not_the_only_cause_if_a_setting_changed_too():
    custom = changed(
        run("counter", LAST_WRITE_WINS | {"rounds": 3}).to_json(), "custom_policy", "x"
    )
    assert "“Rounds” set to 3 and “Custom policy” set to x" in compare(COUNTER, custom).summary


@st.composite
def near_pairs(draw, lab_id):
    """Two runs that differ in at most two settings, so that the sentence can name them all."""
    short = {"workers": st.integers(2, 3), "rounds": st.integers(1, 2)}  # Long runs are slow.
    params = strategies.params(lab_id, **(short if lab_id == "counter" else {}))
    one, two = draw(params), draw(params)
    names = draw(st.sets(st.sampled_from(list(one)), min_size=1, max_size=2))
    return run(lab_id, one), run(lab_id, one | {name: two[name] for name in names})


def kept(replay):
    """How many of each thing a run made and did not lose, worked out without `Lab.faults`."""
    metrics, params = replay.outcome.metrics, replay.params
    if replay.lab == "researchers":
        return {"finding": metrics["kept"]}
    return {
        "increment": params["workers"] * params["rounds"] - metrics["increments_lost"],
        "revision": metrics["final_revision"] - (metrics["compensation"] == "applied"),
    }


@pytest.mark.parametrize("lab", ["counter", "researchers"])
@settings(max_examples=100)
@given(data=st.data())
def test_the_sentence_says_kept_only_of_what_was_made_and_kept(lab, data):
    baseline, other = data.draw(near_pairs(lab))
    for one, two in ((baseline, other), (other, baseline)):
        summary = compare(one, two).summary
        if claim := re.search(r"(lost|kept) (\d.*) that the baseline", summary):
            keeper, loser = (one, two) if claim[1] == "lost" else (two, one)
            for amount, noun in re.findall(r"(\d+) (\w+?)s?\b", claim[2]):
                assert kept(keeper)[noun] - kept(loser)[noun] >= int(amount), summary


@pytest.mark.parametrize("lab", strategies.LAB_IDS)
@settings(max_examples=40)
@given(data=st.data())
@pytest.mark.thorough
def test_the_settings_that_the_sentence_names_are_enough_to_give_the_other_outcome(lab, data):
    baseline, other = data.draw(near_pairs(lab))
    comparison = compare(baseline, other)
    labels, summary = comparison.labels, comparison.summary
    named = {
        name: value
        for name, value in other.params.items()
        if f"“{labels.parameter(name)}”" in summary
        or summary.startswith(f"{labels.value(name, value)} ")
        or "settings changed" in summary
    }
    assert run(lab, baseline.params | named).outcome == other.outcome, summary

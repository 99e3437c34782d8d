import pytest
from hypothesis import given

from statelab import StatelabError
from statelab.authoring.catalog import BUILT_IN
from statelab.core.explorer import explore
from statelab.core.runner import play, set_up
from tests.strategies import runs

APPEND_IN_TURN = {"write": "append", "execution": "sequential"}


def researchers(**params):
    return set_up(BUILT_IN.lab("researchers"), params)


@pytest.mark.parametrize(
    ("params", "lengths", "verdict", "every_schedule"),
    [
        ({}, (2, 3), "findings_lost", {"findings_lost": 6}),
        ({"write": "append"}, (2, 3), "findings_lost", {"findings_lost": 4, "all_kept": 2}),
        ({"execution": "sequential"}, (2, 3), "findings_lost", {"findings_lost": 1}),
        (APPEND_IN_TURN, (5, 5), "all_kept", {"all_kept": 1}),
        ({"keys": "distinct"}, (5, 5), "all_kept", {"all_kept": 6}),
        ({"merge": "reject"}, (0, 0), "run_rejected", {"run_rejected": 6}),
        ({"merge": "reducer"}, (5, 5), "all_kept", {"all_kept": 6}),
        (
            {"merge": "reducer", **APPEND_IN_TURN},
            (8, 7),
            "findings_duplicated",
            {"findings_duplicated": 1},
        ),
    ],
)
def test_results(params, lengths, verdict, every_schedule):
    for first, length in zip("ab", lengths, strict=True):
        lab = researchers(first=first, **params)
        outcome = play(lab).outcome
        assert (outcome.verdict, len(outcome.metrics["report"])) == (verdict, length)
        assert explore(lab).verdicts == every_schedule


@pytest.mark.parametrize(
    ("params", "prefix", "branches"),
    [
        ({}, "", "abab"),
        ({"first": "b"}, "", "abba"),
        ({}, "b", "baab"),
        ({"first": "b"}, "aa", "aabb"),
        ({"execution": "sequential"}, "", "aabb"),
        ({"execution": "sequential", "first": "b"}, "", "bbaa"),
    ],
)
def test_both_read_before_the_first_writes(params, prefix, branches):
    run = play(researchers(**params), ["workflow", *prefix])
    assert run.schedule == ("workflow", *branches, "workflow", "workflow")
    assert [s.action for s in run.steps if s.actor == "workflow"] == ["start", "merge", "report"]


def test_the_default_run_succeeds_with_two_findings_of_five():
    run = play(researchers())
    assert run.lab.snapshot(run.states[-1])["status"] == "succeeded"
    assert run.outcome.metrics == {"found": 5, "kept": 2, "duplicates": 0, "report": ["B1", "B2"]}


def test_a_rejected_run_ends_at_the_merge():
    run = play(researchers(merge="reject"))
    assert (len(run.steps), run.steps[-1].action) == (6, "merge")
    assert run.lab.snapshot(run.states[-1])["status"] == "failed"


def test_in_sequence_the_second_branch_must_wait():
    with pytest.raises(StatelabError, match=r"Step 3 .* Only a can"):
        play(researchers(execution="sequential"), ["workflow", "a", "b"])


@given(
    runs("researchers", keys="distinct")
    | runs("researchers", merge="reducer", execution="parallel")
)
def test_distinct_keys_or_a_parallel_reducer_report_all_of_a_then_all_of_b(run):
    params = run.lab.params
    expected = [f"A{n + 1}" for n in range(params.findings_a)]
    expected += [f"B{n + 1}" for n in range(params.findings_b)]
    assert (run.outcome.verdict, run.outcome.metrics["report"]) == ("all_kept", expected)


@given(runs("researchers", keys="shared", merge="overwrite", write="append"))
def test_appending_loses_exactly_when_the_branches_overlap(run):
    first, second, *_ = (actor for actor in run.schedule if actor != "workflow")
    assert run.outcome.verdict == ("all_kept" if first == second else "findings_lost")


@given(runs("researchers", merge="reject", execution="sequential"))
def test_in_sequence_reject_acts_as_overwrite(run):
    twin = researchers(**{**run.lab.params.model_dump(), "merge": "overwrite"})
    assert play(twin, run.schedule).outcome == run.outcome


@given(runs("researchers", merge="reducer", execution="parallel"))
def test_held_writes_leave_both_branches_reading_the_empty_list(run):
    branches = run.lab.snapshot(run.states[-1])["branches"]
    assert branches["a"]["read"] == branches["b"]["read"] == []


@given(runs("researchers"))
def test_the_report_is_what_was_kept_and_its_duplicates(run):
    metrics = run.outcome.metrics
    assert metrics["kept"] == len(set(metrics["report"])) <= metrics["found"]
    assert metrics["kept"] + metrics["duplicates"] == len(metrics["report"])

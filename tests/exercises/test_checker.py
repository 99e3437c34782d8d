"""Right functions pass, and each wrong one fails for its own reason."""

import inspect
import json

import pytest

from statelab import api
from statelab.browser import answer
from statelab.core.explorer import explore
from statelab.replays.format import record
from tests.exercises.checking import EXERCISES, checked, returning

RIGHT = [
    ("counter", "store.value + delta"),
    ("counter", "draft.value + delta if store.revision == draft.revision else None"),
    ("counter", "draft.value + delta if store.value == draft.value else None"),
    ("counter", "None if store.revision - draft.revision > 1 else store.value + delta"),
    ("researchers", "stored + [f for f in written if f not in stored]"),
    ("researchers", "sorted({*stored, *written}, reverse=True)"),
    ("researchers", "list(set(stored) | set(written))"),
    ("trip", "Defer.CONFLICT if patch.edited else patch.planned"),
    ("trip", "Defer.CONFLICT if patch.edited and patch.kind == 'title' else patch.replanned"),
    (
        "trip",
        "f'{patch.text} ({patch.current})' if patch.kind == 'note' else "
        "Defer.SUGGESTION if patch.edited else patch.text",
    ),
]
WRONG = [
    ("counter", "None", "endless_retry", "refused again"),
    ("counter", "store.value + delta if delta else None", "endless_retry", "up to date"),
    ("counter", "store.value + delta or None", "endless_retry", "up to date"),
    ("counter", "6", "wrong_value", "made up"),
    ("counter", "store.value", "wrong_value", "made up"),
    ("counter", "store.value + abs(delta)", "wrong_value", "made up"),
    ("counter", "max(store.value, draft.value) + delta", "updates_lost", "stale draft"),
    (
        "counter",
        "None if 0 < store.revision - draft.revision < 4 else draft.value + delta",
        "updates_lost",
        "4 newer commits",
    ),
    ("researchers", "[]", "findings_lost", "leaves out A1, A2 and A3"),
    ("researchers", "stored", "findings_lost", "leaves out"),
    ("researchers", "['A1', 'A2', 'A3', 'B1', 'B2']", "findings_invented", "makes up B1 and B2"),
    ("researchers", "sorted({*stored, *written, '<b>'})", "findings_invented", "makes up <b>"),
    ("researchers", "sorted({*stored, *written})[:5]", "findings_lost", "leaves out B5 and B6"),
    (
        "researchers",
        "written if len(written) > 4 else stored + written",
        "findings_lost",
        "leaves out",
    ),
    ("trip", "Defer.SUGGESTION", "work_withheld", "never edited"),
    ("trip", "patch.current", "work_dropped", "is dropped"),
    ("trip", "patch.current if patch.edited else patch.planned", "work_dropped", "is dropped"),
    ("trip", "'Lisbon'", "work_dropped", "is dropped"),
    ("trip", "patch.replanned", "edits_lost", "replaces the person's title"),
    ("trip", "Defer.CONFLICT if patch.edited else patch.text + ' too'", "text_invented", "more"),
    (
        "trip",
        "Defer.CONFLICT if patch.current in ('Our anniversary trip', 'Bring jackets') "
        "else patch.planned",
        "text_invented",
        "Buy tickets",
    ),
]


@pytest.mark.parametrize(("lab", "expression"), RIGHT)
def test_a_right_function_holds_in_every_trial(lab, expression):
    report = checked(lab, returning(lab, expression))
    assert report.failure is None
    assert [tally.trial for tally in report.tallies] == list(EXERCISES[lab].trials)
    assert all(tally.schedules > 1 and not tally.failing for tally in report.tallies)


@pytest.mark.parametrize(("lab", "expression", "verdict", "words"), WRONG)
def test_a_cheat_fails_with_its_reason_and_a_run_to_watch(lab, expression, verdict, words):
    body = json.dumps({"lab": lab, "code": returning(lab, expression)})
    result = json.loads(answer("exercise", body, [], print))["result"]
    assert result["status"] == "failed"
    assert words in result["mistake"]["message"]
    assert result["mistake"]["line"] == 2
    assert json.loads(result["run"]["replay"])["outcome"]["verdict"] == verdict
    scene = result["run"]["scene"]
    assert "verdict good" not in scene["banner"]
    assert 0 < result["run"]["step"] < len(scene["frames"])


@pytest.mark.parametrize(
    ("lab", "failing", "schedules", "verdict", "step"),
    [
        ("counter", 64, 70, "updates_lost", 4),
        ("researchers", 6, 6, "findings_lost", 5),
        ("trip", 109, 165, "edits_lost", 6),
    ],
)
def test_the_starter_is_wrong(lab, failing, schedules, verdict, step):
    report = checked(lab, EXERCISES[lab].starter)
    assert report.tallies[-1][1:] == (schedules, failing)
    assert (report.failure.outcome.verdict, report.failure.turning_point) == (verdict, step)


@pytest.mark.parametrize(
    ("lab", "parameter"), [("counter", "policy"), ("trip", "strategy"), ("researchers", "merge")]
)
def test_a_built_in_policy_pasted_in_fares_as_it_does_in_the_lab(lab, parameter):
    for policy in EXERCISES[lab].built_in:
        report = checked(lab, inspect.getsource(policy))
        found = api.explore(lab, {parameter: policy.__name__})
        harmful = found.schedules - found.verdicts.get("all_kept", 0)
        assert report.name == policy.__name__
        assert report.tallies[0][1:] == (found.schedules, harmful)


@pytest.mark.parametrize(("lab", "expression"), RIGHT)
def test_the_labs_own_metrics_agree_that_a_right_function_loses_nothing(lab, expression):
    exercise = EXERCISES[lab]
    scope = dict(exercise.names)
    exec(returning(lab, expression), scope)
    for trial in exercise.trials[:2]:
        found = explore(exercise.lab(trial.params, scope[exercise.function]))
        assert set(found.verdicts) == {"all_kept"}


def test_the_counter_counts_what_a_custom_rule_lost():
    run = checked("counter", EXERCISES["counter"].starter).failure
    built_in = api.run("counter", {"policy": "last_write_wins", "crash": False})
    assert record(run).steps == built_in.steps
    assert record(run).outcome == built_in.outcome


def test_an_endless_retry_is_shown_twice_and_then_ended():
    run = checked("counter", returning("counter", "None")).failure
    of_a = [step for step in run.steps if step.actor == "a"]
    assert [step.action for step in of_a[:4]] == ["read", "commit", "read", "commit"]
    assert "as it always will be" in of_a[3].text


@pytest.mark.parametrize("lab", EXERCISES)
def test_a_failing_runs_replay_is_marked_and_holds_no_code(lab):
    text = record(checked(lab, EXERCISES[lab].starter).failure).to_json()
    assert api.load(text).custom_policy == EXERCISES[lab].function
    assert "return" not in text

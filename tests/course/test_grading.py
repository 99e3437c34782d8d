import json
from functools import partial

import pytest

from statelab.browser import answer as ask_worker
from statelab.core.errors import StatelabError
from statelab.core.explorer import explore
from statelab.course.challenges import read_challenge
from statelab.course.grading import judge, solutions
from tests.course.built_in import CHALLENGES, CONTENT, LABS, ends


def judged(key, answer):
    return judge(*CHALLENGES[key], answer)


@pytest.mark.parametrize("name", LABS)
def test_each_lab_has_every_kind_from_easy_to_hard(name):
    challenges = CONTENT[name].challenges
    levels = [["easy", "medium", "hard"].index(challenge.level) for challenge in challenges]
    assert len(challenges) >= 4
    assert (levels, levels[0], levels[-1]) == (sorted(levels), 0, 2)
    assert {challenge.kind for challenge in challenges} >= {"predict", "schedule", "settings"}
    assert all(len(challenge.hints) >= 2 for challenge in challenges)


def test_settings_challenges_have_only_the_solutions_that_they_explain():
    def values(key, *names):
        return {tuple(answer[name] for name in names) for answer in solutions(*CHALLENGES[key])}

    assert values("researchers/stay-parallel", "keys") == {("distinct",)}
    assert values("researchers/news-first", "keys", "execution", "first") == {
        ("shared", "sequential", "b")
    }
    assert values("researchers/news-first", "write", "merge") == {
        ("append", "overwrite"),
        ("append", "reject"),
        ("replace", "reducer"),
    }
    assert values("counter/no-log", "policy", "checkpoint_every") == {("atomic_increment", 6)}
    assert values("trip/never-lose", "strategy") == {("ownership",)}


@pytest.mark.parametrize("typed", [2, "2", " 2 ", "+2", "2.0"])
def test_a_prediction_is_read_as_typed(typed):
    assert judged("counter/three-writers", typed).text == "Final value: 2, as you predicted."


def test_a_wrong_prediction_does_not_give_the_answer_away():
    assert judged("counter/three-writers", "14") == (False, "The run ends another way.", None)


def test_a_verdict_is_predicted_by_name_or_label():
    words = {"id": "c", "title": "T", "goal": "G", "explanation": "E"}
    challenge = read_challenge({**words, "kind": "predict", "ask": "verdict"})
    answers = ["all_kept", "All updates kept", "updates_lost", None]
    solved = [judge(challenge, LABS["counter"], answer).solved for answer in answers]
    assert solved == [True, True, False, False]


def test_a_wrong_schedule_is_told_what_it_missed():
    assert judged("counter/end-at-two", []).text == "Final value: 4 (the goal is 2)."
    assert "the goal is at least 5" in judged("counter/starve-a-worker", "a,a").text


def test_settings_that_pass_one_run_fail_with_a_counterexample():
    assert ends("trip", strategy="rebase")["verdict"] == "all_kept"
    solved, text, schedule = judged("trip/never-lose", {"strategy": "rebase"})
    assert (solved, "109 of 165 schedules" in text) == (False, True)
    assert ends("trip", schedule, strategy="rebase")["verdict"] == "edits_lost"


def test_safe_settings_outside_the_limits_fail():
    judgement = judged("counter/no-log", {"policy": "atomic_increment", "checkpoint_every": 1})
    assert judgement[:2] == (False, "Checkpoint every N commits must be at least 4.")


def test_an_unfinished_check_passes_nothing():
    search = partial(explore, max_states=5)
    judgement = judge(*CHALLENGES["trip/never-lose"], {"strategy": "ownership"}, search)
    assert (judgement.solved, "too many schedules" in judgement.text) == (False, True)


@pytest.mark.parametrize(
    ("key", "answer", "message"),
    [
        ("counter/no-log", {"policy": "atomic_increment", "crash": False}, "but not 'crash'"),
        ("counter/no-log", {"Workers": 2}, "but not 'Workers'"),
        ("researchers/stay-parallel", {"execution": "sequential"}, "but not 'execution'"),
        ("trip/never-lose", {"edits": []}, "but not 'edits'"),
        ("trip/never-lose", {"strategy": "mine"}, "strategy cannot be 'mine'"),
        ("trip/never-lose", ["ownership"], "settings by name"),
        ("trip/beat-rebase", ["agent", "you"], "'you', who cannot move"),
        ("counter/end-at-two", {"params": {"delta_b": 1}}, "a list of actors"),
        ("counter/end-at-two", ["a"] * 5, "Step 5"),
        ("counter/three-writers", [1, 2, 3], "a whole number"),
        ("counter/three-writers", True, "a whole number"),
    ],
)
def test_an_answer_cannot_change_what_the_challenge_fixes(key, answer, message):
    with pytest.raises(StatelabError, match=message):
        judged(key, answer)


@pytest.mark.parametrize("key", ["counter/end-at-two", "counter/three-writers", "counter/no-log"])
def test_the_worker_judges_a_challenge_that_it_is_sent(key):
    challenge, lab = CHALLENGES[key]
    body = {
        "lab": lab.id,
        "challenge": challenge.model_dump(mode="json"),
        "answer": next(solutions(challenge, lab)),
    }
    assert json.loads(ask_worker("challenge.judge", json.dumps(body), [], print))["result"][
        "solved"
    ]


def test_an_edition_changes_with_the_rules_but_not_the_wording():
    challenge, _ = CHALLENGES["counter/end-at-two"]
    assert challenge.model_copy(update={"goal": "Other words"}).edition == challenge.edition
    assert challenge.model_copy(update={"target": {"final_value": 3}}).edition != challenge.edition


def test_large_settings_fail_as_soon_as_a_counterexample_is_known():
    challenge, lab = CHALLENGES["counter/no-log"]
    params = challenge.params | {"workers": 4, "rounds": 4}
    large, reports = challenge.model_copy(update={"params": params}), []
    solved, text, schedule = judge(large, lab, {}, partial(explore, report=reports.append))
    assert (solved, "under some schedules" in text) == (False, True)
    assert ends("counter", schedule, **params)["verdict"] == "updates_lost"
    assert reports[-1].states == 5000


def test_the_worker_reports_on_a_check_of_settings_and_stops_at_its_time_limit():
    def ask(key, answer, **more):
        challenge, lab = CHALLENGES[key]
        body = {"lab": lab.id, "challenge": challenge.model_dump(mode="json"), "answer": answer}
        reports = []
        reply = ask_worker("challenge.judge", json.dumps(body | more), [], reports.append)
        return json.loads(reply)["result"], [json.loads(report) for report in reports]

    assert ask("counter/no-log", {}, timeLimit=0) == (None, [])
    result, reports = ask("counter/no-log", {})
    assert result["solved"] is False
    assert reports[0] == {"text": "Checking: 0 states so far", "fraction": 0, "reached": ""}
    assert ask("counter/three-writers", 2, timeLimit=0)[0]["solved"]

import json

import pytest

from statelab.api import load, run
from statelab.authoring.catalog import BUILT_IN
from statelab.replays.verification import open_replay
from tests.saving import REWRITES, changed

COUNTER = run("counter").to_json()


def check(path, value, text=COUNTER):
    return open_replay(changed(text, path, value), BUILT_IN)


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("steps.2.state.store.value", 9, "step 3, state.store.value is 9 in the file, but the lab"),
        ("steps.2.state.store.value", True, "step 3, state.store.value is true"),
        ("steps.2.state.store.value", "1", 'step 3, state.store.value is "1"'),
        ("steps.2.state.drafts.a", ..., "step 3, state.drafts.a is absent"),
        ("steps.0.state.log", [{}], "step 1, state.log[0] is {} in the file, but the lab has no"),
        ("steps.1.actor", "a", "step 2, actor is"),
        ("steps.1.action", "write", "step 2, action is"),
        ("steps.14", ..., "step 15, steps has ended"),
        ("schedule.14", ..., "step 15, schedule has ended"),
        ("schedule.1", "system", 'step 2, schedule names "system"; only a or b can move'),
        ("schedule.1", "a", 'step 2, actor is "b"'),
        ("initial.store.value", False, "step 0, initial.store.value is false"),
        ("params.policy", "last_write_wins", "step 4, state.store.value is 1"),
        ("params.crash", False, "step 13, steps goes on"),
        ("params.crash", 1, "params.crash is 1 in the file, but the lab gives true"),
        ("params.workers", 99, "refuses its settings: workers cannot be 99"),
        ("outcome.verdict", "updates_lost", "outcome.verdict is"),
        ("outcome.metrics.increments_lost", False, "outcome.metrics.increments_lost is false"),
    ],
)
def test_an_altered_replay_names_the_step_and_field_and_stays_whole(path, value, reason):
    checked = check(path, value)
    assert (checked.status, checked.run) == ("altered", None)
    assert reason in checked.reason
    assert json.dumps(checked.replay.to_data()) == changed(COUNTER, path, value)


def test_the_earliest_of_several_alterations_is_named():
    late = changed(changed(COUNTER, "outcome.verdict", "x"), "schedule.9", "system")
    assert check("steps.5.state.store.revision", 0, late).step == 6


def test_wording_is_ignored_and_kept():
    checked = check("steps.0.text", "Said another way.")
    assert checked.status == "verified"
    assert checked.replay.steps[0].text == "Said another way."


def test_a_file_from_before_a_parameter_existed_still_verifies():
    assert check("params.compensate", ...).status == "verified"


def test_a_bad_edit_is_named_by_its_place():
    edit = {"after": 1, "action": "set", "path": "/nowhere", "value": "x"}
    checked = check("params.edits", [edit], run("trip").to_json())
    assert "edits, item 1, path: The plan has no field '/nowhere'" in checked.reason


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("lab", "email", "no lab 'email'"),
        ("lab_version", 7, "version 7 of counter"),
        ("custom_policy", "my_rule", "custom policy, 'my_rule'"),
    ],
)
@pytest.mark.parametrize("stored", [1, 99], ids=["like the lab's", "unlike the lab's"])
def test_what_cannot_be_recomputed_is_unverified_and_whole(path, value, reason, stored):
    text = changed(changed(COUNTER, "steps.2.state.store.value", stored), path, value)
    checked = open_replay(text, BUILT_IN)
    assert (checked.status, checked.run) == ("unverified", None)
    assert reason in checked.reason
    assert checked.replay.to_data() == json.loads(text)


def test_a_custom_policy_is_written_only_if_the_file_had_one():
    assert "custom_policy" not in COUNTER
    exported = load(changed(COUNTER, "custom_policy", "always_seven")).to_json()
    assert load(exported).custom_policy == "always_seven"
    assert load(REWRITES["keys sorted"](exported)).to_json() == exported

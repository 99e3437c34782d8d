"""What typing and clicking in the trip's form do to the run."""

import json

import pytest
from hypothesis import given

import statelab
from statelab.browser import answer
from tests.strategies import runs

TITLE = "/title"


def after(*inputs, strategy="ownership"):
    """The edits and the refusals, once the form has sent (mark, action, field, value)."""
    names = ("mark", "action", "field", "value", "continues")
    sent = [{"value": ""} | dict(zip(names, each, strict=False)) for each in inputs]
    body = {"lab": "trip", "params": {"strategy": strategy}, "inputs": sent}
    result = json.loads(answer("lab.scene", json.dumps(body), [], print))["result"]
    return json.loads(result["scene"]["values"]["edits"]), result["refused"]


@pytest.mark.parametrize(
    ("typed", "budget"),
    [("1,200", 1200), ("1 200", 1200), ("1\u202f200", 1200), ("1’200", 1200), ("2,000,000", 2e6)],
)
def test_a_budget_may_set_its_thousands_apart(typed, budget):
    (edit,), _ = after((12, "set", "/budget", typed))
    assert edit["value"] == budget


@pytest.mark.parametrize("typed", ["1,20", "1,2000", "0,500", "1.200", "1.000", "12x", ""])
def test_a_doubtful_budget_is_refused_with_all_that_led_up_to_it(typed):
    edits, refused = after((12, "set", "/budget", "1"), (12, "set", "/budget", typed, True))
    assert (edits, list(refused)) == ([], ["/budget"])


def test_only_a_keystroke_that_continues_replaces_an_edit():
    edits, _ = after((3, "set", TITLE, "a"), (3, "set", TITLE, "ab", True), (3, "set", TITLE, "c"))
    assert [edit["value"] for edit in edits] == ["ab", "c"]


@pytest.mark.parametrize("older_mark", [6, 9, 12])
def test_a_new_answer_replaces_the_older_wherever_it_was_given(older_mark):
    edits, _ = after((older_mark, "accept", TITLE), (9, "dismiss", TITLE))
    assert edits == [{"after": 9, "action": "dismiss", "path": TITLE}]


def test_a_new_answer_does_not_overwrite_what_was_typed_after_the_older():
    edits, _ = after((12, "dismiss", TITLE), (12, "set", TITLE, "Porto"), (12, "accept", TITLE))
    assert [edit["action"] for edit in edits] == ["accept", "set"]


def test_undo_takes_out_one_edit_by_its_place_in_the_run():
    edits, _ = after((9, "set", TITLE, "late"), (2, "set", TITLE, "early"), (12, "undo", "0"))
    assert [edit["value"] for edit in edits] == ["late"]


def test_typing_claims_its_field_and_an_edit_without_a_claim_does_not():
    (typed,), _ = after((2, "set", TITLE, "Porto"))
    unclaimed = {name: value for name, value in typed.items() if name != "claim"}
    titles = [
        statelab.run("trip", {"strategy": "ownership", "edits": [edit]}).outcome.metrics["title"]
        for edit in (typed, unclaimed)
    ]
    assert titles == ["Porto", "Our anniversary trip"]


@given(runs("trip"))
def test_the_person_never_changes_a_claimed_field(run):
    for step in run.steps:
        if step.actor == "person":
            claimed = {e.path for e in run.lab.edits[: run.before(step).your_moves] if e.claim}
            assert all(run.after(step).plan.get(p) == run.before(step).plan.get(p) for p in claimed)

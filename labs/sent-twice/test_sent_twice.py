import json

import pytest

import statelab
from statelab.authoring.catalog import BUILT_IN
from statelab.core.runner import play, set_up
from statelab.course.content import read_content
from statelab.course.grading import judge
from tests.brute_force import last_states
from tests.course.built_in import (
    CONTENT,
    LABS,
    asked_figures,
    ends,
    every,
    lesson_figures,
    run,
)
from tests.released.frozen import FIXTURES, read

LAB = "sent-twice"
RELEASED = FIXTURES / "labs" / LAB
KEYED = {"design": "idempotency_key"}
FIRST_DESIGNS = [{}, {"design": "checkpoint_before"}, KEYED, KEYED | {"key": "per_attempt"}]


@pytest.fixture(scope="module")
def released():
    return statelab.open_lab(RELEASED)


@pytest.mark.parametrize(
    ("params", "verdicts"),
    [
        ({}, {"sent_once": 4, "sent_twice": 1}),
        ({"design": "checkpoint_before"}, {"sent_once": 4, "never_sent": 1}),
        (KEYED, {"sent_once": 5}),
        (KEYED | {"draft": "rewritten"}, {"sent_once": 4, "raised": 1}),
        (KEYED | {"draft": "saved"}, {"sent_once": 7}),
        (KEYED | {"key": "per_attempt"}, {"sent_once": 4, "sent_twice": 1}),
        ({"interrupt": "after_send"}, {"sent_twice": 10}),
        ({"interrupt": "after_send", "crashes": 0}, {"sent_twice": 1}),
        ({"interrupt": "before_send"}, {"sent_once": 8, "sent_twice": 1}),
    ],
)
def test_every_schedule_of_each_design(params, verdicts):
    assert every(LAB, **params).verdicts == verdicts


@pytest.mark.parametrize(
    ("design", "faults"),
    [
        ("checkpoint_after", {"sent_twice"}),
        ("checkpoint_before", {"never_sent"}),
        ("idempotency_key", set()),
    ],
)
def test_each_design_keeps_its_promise_under_the_heaviest_load(design, faults):
    found = every(LAB, design=design, emails=3, crashes=3)
    assert found.complete
    assert set(found.verdicts) == {"sent_once", *faults}


@pytest.mark.parametrize("design", ["checkpoint_before", "idempotency_key"])
def test_a_disabled_interrupt_changes_nothing(design):
    assert run(LAB, design=design, interrupt="after_send").steps == run(LAB, design=design).steps


def test_the_figures_in_the_lesson():
    conflict, hours = 409, 24  # Both are from Resend's guide.
    assert lesson_figures(LAB) == [conflict, hours]
    assert not asked_figures(LAB)


@pytest.mark.parametrize("draft", ["rewritten", "saved"])
def test_with_a_key_no_email_is_repeated_and_only_a_saved_draft_always_ends_well(draft):
    found = every(LAB, **KEYED, draft=draft, emails=2, crashes=3)
    assert {ending.metrics["repeats"] for ending in found.outcomes} == {0}
    assert set(found.verdicts) - {"sent_once"} == ({"raised"} if draft == "rewritten" else set())


def test_a_resume_with_a_saved_draft_does_not_ask_the_model_again():
    played = run(LAB, **KEYED, draft="saved")
    actions = "look draft keep send crash resume look resend save finish"
    assert [step.action for step in played.steps] == actions.split()
    assert played.steps[-1].snapshot["calls"] == 1


def test_the_lessons_link_crashes_after_an_approved_send():
    assert ends(LAB, ["agent"] * 6 + ["crash"], interrupt="before_send")["delivered"] == 2


@pytest.mark.parametrize("design", FIRST_DESIGNS, ids=str)
def test_a_link_to_version_1_names_the_same_run(released, design):
    old, new = (set_up(lab, design | {"emails": 2, "crashes": 2}) for lab in (released, LABS[LAB]))
    assert play(new).schedule == play(old).schedule
    for schedule, _ in last_states(old):
        then, now = play(old, schedule), play(new, schedule)
        assert now.chosen == then.chosen
        assert json.dumps(now.outcome) == json.dumps(then.outcome)
        assert [step.action for step in now.steps] == [step.action for step in then.steps]


def test_a_challenge_that_was_solved_in_version_1_is_still_solved(released):
    answers = [5, ["agent"] * 5 + ["crash"] + ["agent"] * 5, KEYED | {"key": "per_email"}]
    old = read_content(RELEASED, released).challenges
    for then, now, answer in zip(old, CONTENT[LAB].challenges, answers, strict=False):
        assert (now.id, now.edition) == (then.id, then.edition)
        assert judge(then, released, answer).solved
        assert judge(now, LABS[LAB], answer).solved


def test_a_replay_of_version_1_opens_as_recorded_and_verifies_with_its_own_lab(released):
    text = read(f"replays/{LAB}.json")
    assert json.loads(statelab.load(text).to_json()) == json.loads(text)
    for lab, status in ((None, "unverified"), (released, "verified")):
        compared = json.loads(statelab.compare(text, text, lab=lab).to_json())
        assert compared["baseline"]["status"] == status


@pytest.mark.parametrize(
    ("design", "shown"),
    [("checkpoint_after", ([], ["receipt"])), ("checkpoint_before", (["receipt"], []))],
)
def test_the_picture_shows_the_checkpoint_and_the_inbox_disagree_at_the_resume(design, shown):
    cards = BUILT_IN.view(LAB)(run(LAB, design=design)).diagram().cards
    chips = {card.lane: [chip.text for chip in card.chips] for card in cards if card.step == 4}
    assert (chips["/checkpoint"], chips["/inbox"]) == shown


def test_the_picture_shows_each_sends_key_and_counts_a_long_inbox():
    def cards(lane, **params):
        return [c for c in BUILT_IN.view(LAB)(run(LAB, **params)).diagram().cards if c.lane == lane]

    sends = cards("agent", **KEYED, key="per_attempt")
    assert [card.text for card in sends if card.caption] == ["call-1", "call-2"]
    last = max(cards("/inbox", emails=2, crashes=3), key=lambda card: card.step)
    assert (last.caption, last.chips[0].text) == ("5 arrived", "…")

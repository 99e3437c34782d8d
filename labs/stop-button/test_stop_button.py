import pytest

from statelab.authoring.catalog import BUILT_IN
from statelab.site.lessons.timed import Durations, play_timed
from tests.course.built_in import asked_figures, every, explained_figures, lesson_figures, run

LAB = "stop-button"
SECONDS = {"call": 2, "book": 2, "result": 2, "reply": 2, "ask_again": 0.5}


def endings(**params):
    found = every(LAB, **params)
    return {
        (end.verdict, *map(end.metrics.get, ("tables", "result", "reply")))
        for end in found.outcomes
    }


def stopped_at(second, design):
    return play_timed(run(LAB, design=design).lab, Durations(SECONDS | {"stop": second}, {}))


@pytest.mark.parametrize("stop", ["button", "timeout"])
@pytest.mark.parametrize(
    ("design", "others"),
    [
        ("except_exception", {("no_result", n, "None", "Refused") for n in (0, 1)}),
        (
            "record_cancelled",
            {("ok", 0, "Cancelled", "No"), ("wrong_result", 1, "Cancelled", "No")},
        ),
        ("shield_only", {("late_result", 1, "Booked", "Refused")}),
        ("finish_first", set()),
    ],
)
def test_how_every_schedule_ends(design, others, stop):
    before_and_after_the_call = {("ok", 0, "None", "No"), ("ok", 1, "Booked", "Yes")}
    assert endings(design=design, stop=stop) == before_and_after_the_call | others


@pytest.mark.parametrize(
    ("design", "verdicts"),
    [
        ("except_exception", ["ok", "no_result", "no_result", "ok", "ok"]),
        ("record_cancelled", ["ok", "ok", "wrong_result", "ok", "ok"]),
        ("shield_only", ["ok", "late_result", "late_result", "ok", "ok"]),
        ("finish_first", ["ok"] * 5),
    ],
)
def test_the_moment_of_the_stop_decides(design, verdicts):
    runs = [stopped_at(second, design).run for second in (1, 3, 5, 7, 9)]
    assert [played.outcome.verdict for played in runs] == verdicts
    for played in runs:
        assert [step.action for step in played.steps].count("stop") == 1


@pytest.mark.parametrize(("design", "second"), [("record_cancelled", 3), ("finish_first", 6)])
def test_finishing_first_makes_stop_wait_for_the_result(design, second):
    [typing] = (wait for wait in stopped_at(3, design).waits if wait.action == "ask_again")
    assert typing.start == second


def test_a_shielded_booking_keeps_its_time_while_the_agent_is_cancelled():
    waits = stopped_at(3, "shield_only").waits
    booking = [(w.start, w.end, w.is_cut) for w in waits if w.actor == "run_tool"]
    assert booking == [(2, 4, False), (4, 6, False)]


def test_the_diagram_has_no_lane_for_the_checks_and_shows_only_new_messages():
    diagram = BUILT_IN.view(LAB)(run(LAB)).diagram()
    assert {lane.label for lane in diagram.lanes} == {"User", "Agent", "chat", "tables"}
    assert [len(card.chips) for card in diagram.cards if card.lane == "/chat"] == [0, 1, 1, 2]


def test_the_texts_state_no_figures():
    assert [*lesson_figures(LAB), *asked_figures(LAB), *explained_figures(LAB)] == []

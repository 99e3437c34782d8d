import pytest

from statelab.authoring.catalog import BUILT_IN
from statelab.course.grading import solutions
from tests.course.built_in import (
    CHALLENGES,
    asked_figures,
    ends,
    every,
    explained_figures,
    lesson_figures,
    run,
    share,
)

LAB = "tool-calls"
FLIGHT, HOTEL, BUDGET, PLENTY, BOOKING = 70, 60, 100, 150, 3


@pytest.mark.parametrize(
    ("settings", "verdicts"),
    [
        ({"design": "check_then_spend"}, {"overspent": 18, "ok": 2}),
        ({"design": "reserve_first"}, {"ok": 16}),
        ({"design": "one_lock"}, {"ok": 2}),
        ({"design": "two_locks"}, {"deadlock": 2, "ok": 4}),
        ({"design": "two_locks", "lock_order": "same"}, {"ok": 2}),
    ],
)
def test_how_every_schedule_ends(settings, verdicts):
    found = every(LAB, **settings)
    assert (found.complete, dict(found.verdicts)) == (True, verdicts)


@pytest.mark.parametrize("design", ["reserve_first", "one_lock"])
@pytest.mark.parametrize(
    ("budget", "bookings"), [(0, 0), (59, 0), (60, 1), (70, 1), (129, 1), (130, 2), (200, 2)]
)
def test_a_fix_books_all_that_the_budget_allows_and_no_more(design, budget, bookings):
    endings = every(LAB, design=design, budget=budget).outcomes
    assert {(end.verdict, end.metrics["bookings"]) for end in endings} == {("ok", bookings)}


@pytest.mark.parametrize(
    ("design", "seconds"), [("reserve_first", {3, 6}), ("one_lock", {6}), ("two_locks", {0, 6})]
)
def test_bookings_never_overlap_under_a_lock(design, seconds):
    endings = every(LAB, design=design, budget=PLENTY).outcomes
    assert {end.metrics["seconds"] for end in endings} == seconds


@pytest.mark.parametrize(
    ("design", "overlap", "note"),
    [("reserve_first", True, "both at once"), ("one_lock", False, "idle")],
)
def test_the_bars_show_whether_the_bookings_overlap(design, overlap, note):
    bars = BUILT_IN.view(LAB)(run(LAB, design=design, budget=PLENTY)).diagram().bars
    flight, hotel = (bar for bar in bars if bar.label.startswith("booking"))
    assert (hotel.start < flight.end) == overlap
    assert {bar.label for bar in bars} & {"both at once", "idle"} == {note}


def test_the_figures_in_the_lesson():
    assert lesson_figures(LAB) == [
        BUDGET,
        -ends(LAB)["left"],
        *reversed(share(LAB, "overspent")),
        ends(LAB, design="one_lock", budget=PLENTY)["seconds"],
        ends(LAB, design="reserve_first", budget=PLENTY)["seconds"],
        -ends(LAB)["left"],
    ]
    assert asked_figures(LAB) == [FLIGHT, HOTEL, PLENTY, BOOKING]
    assert ends(LAB)["left"] == BUDGET - FLIGHT - HOTEL
    assert ends(LAB, "flight,flight,flight")["left"] == BUDGET - FLIGHT


def test_the_figures_in_the_explanations():
    blind = sorted(answer["budget"] for answer in solutions(*CHALLENGES[f"{LAB}/blind-test"]))
    assert blind == list(range(HOTEL, FLIGHT))
    assert explained_figures(LAB) == {
        "hotel-first": [
            ends(LAB, "flight,hotel,hotel", design="reserve_first", budget=120)["left"]
        ],
        "blind-test": [blind[0], blind[-1]],
    }

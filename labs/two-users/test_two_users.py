import pytest

from statelab.site.lessons.timed import Durations, play_timed
from tests.course.built_in import (
    asked_figures,
    ends,
    every,
    explained_figures,
    lesson_figures,
    run,
    share,
)

LAB = "two-users"


def ben_asks_at(second, design):
    seconds = {"ana.arrive": 3, "ben.arrive": second, "answer": 2}
    return play_timed(run(LAB, design=design).lab, Durations(seconds, {}))


@pytest.mark.parametrize(
    ("design", "alone", "with_a_worker"),
    [
        ("on_the_agent", {"leaked": 4, "ok": 2}, {"leaked", "ok"}),
        ("shallow_copy", {"leaked": 4, "ok": 2}, {"leaked", "ok"}),
        ("one_lock", {"ok": 4}, {"ok"}),
        ("per_request", {"ok": 6}, {"ok"}),
        ("context_variable", {"ok": 6}, {"leaked"}),
    ],
)
def test_how_every_schedule_ends(design, alone, with_a_worker):
    assert every(LAB, design=design).verdicts == alone
    assert set(every(LAB, design=design, worker=True).verdicts) == with_a_worker


@pytest.mark.parametrize(
    ("second", "seen"),
    [
        (0, ("a lamp", "a bicycle")),
        (2, ("a lamp", "a lamp")),
        (4, ("a bicycle", "a bicycle")),
        (6, ("a lamp", "a bicycle")),
    ],
)
def test_in_an_overlap_the_first_user_sees_the_order_of_the_second(second, seen):
    metrics = ben_asks_at(second, "on_the_agent").run.outcome.metrics
    assert (metrics["ana"], metrics["ben"]) == seen


@pytest.mark.parametrize(("design", "second"), [("per_request", 6), ("one_lock", 7)])
def test_the_lock_makes_ben_wait_for_ana(design, second):
    assert ben_asks_at(4, design).waits[-1].end == second


def test_the_worker_stays_the_user_who_started_it():
    ben_first = "server,ana,ben,ben,ben"
    assert ends(LAB, design="context_variable", worker=True)["ben"] == "a lamp"
    assert ends(LAB, ben_first, design="context_variable", worker=True)["ana"] == "a bicycle"


def test_the_figures_in_the_texts():
    assert lesson_figures(LAB) == [*share(LAB, "leaked")]
    assert [*asked_figures(LAB), *explained_figures(LAB)] == []

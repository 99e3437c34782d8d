import pytest

from statelab.course.conditions import worded
from statelab.draw.markup import html
from statelab.draw.outcomes import outcomes
from tests.course.built_in import (
    LABS,
    asked_figures,
    ends,
    every,
    explained_figures,
    lesson_figures,
    run,
    share,
)

LAB = "one-thread"
PLAIN = {"summariser": True}
CONDITIONAL = {"summariser": True, "conditional": True}
UNDONE = "first,first,first,first,first,summariser,summariser,second,second,summariser"


@pytest.mark.parametrize(
    ("design", "summariser", "verdicts"),
    [
        ("unguarded", {}, {"messages_lost": 18, "ok": 2}),
        ("unguarded", PLAIN, {"messages_lost": 210, "ok": 28}),
        ("unguarded", CONDITIONAL, {"messages_lost": 192, "ok": 46}),
        ("reject", {}, {"user_refused": 28, "ok": 2}),
        ("reject", PLAIN, {"messages_lost": 90, "user_refused": 396, "ok": 86}),
        ("reject", CONDITIONAL, {"user_refused": 396, "ok": 176}),
        ("enqueue", {}, {"ok": 2}),
        ("enqueue", PLAIN, {"messages_lost": 90, "ok": 86}),
        ("enqueue", CONDITIONAL, {"ok": 176}),
    ],
)
def test_how_every_schedule_ends(design, summariser, verdicts):
    found = every(LAB, design=design, **summariser)
    assert found.verdicts == verdicts
    for ending in found.outcomes:
        kept, lost, refused = map(ending.metrics.get, ("messages_kept", "messages_lost", "refused"))
        assert kept + lost + 2 * refused == 4
        assert ending.metrics["thread"] in LABS[LAB].value_labels


@pytest.mark.parametrize("design", ["unguarded", "reject", "enqueue"])
def test_by_default_the_summariser_erases_the_second_run(design):
    assert ends(LAB, design=design, **PLAIN)["thread"] == "[Q1 A1]"


def erasures(played):
    return [step for step in played.timeline().steps if any(step.touches.erased.values())]


def test_the_save_that_loses_messages_names_them():
    [step] = erasures(run(LAB))
    assert step.actor == "second"
    assert "never saw the messages about the hotel" in step.text


def test_an_overwritten_summary_is_told_but_not_drawn_as_a_loss():
    played = run(LAB, UNDONE, design="enqueue", **CONDITIONAL)
    assert not erasures(played)
    assert "undoes the summary" in played.timeline().steps[12].text


def test_a_reader_sees_the_storys_words_and_a_file_keeps_the_short_names():
    played = run(LAB)
    assert played.outcome.metrics["thread"] == "Q2 A2"
    assert ("The thread holds", "only the train") in played.timeline().result.metrics
    assert worded(played.lab, "thread", "Q1 A1") == "only the hotel"
    chart = html(outcomes(played.lab, every(LAB)))
    assert "only the train" in chart
    assert "Q2" not in chart


def test_the_figures_in_the_texts():
    def counts(numbers):
        return [number for number in numbers if number > 2]  # 1 and 2 name the runs.

    assert counts(lesson_figures(LAB)) == [*reversed(share(LAB, "messages_lost"))]
    assert every(LAB, design="enqueue").schedules == 2
    assert not counts(asked_figures(LAB))
    assert not any(map(counts, explained_figures(LAB).values()))

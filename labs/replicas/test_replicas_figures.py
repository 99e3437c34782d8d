"""Each figure in the lab's texts, in the order of the text, computed from the model."""

from tests.course.built_in import (
    asked_figures,
    ends,
    every,
    explained_figures,
    lesson_figures,
    run,
    share,
)


def in_thousands(number):
    return divmod(number, 1000)


def test_the_lesson():
    agree, schedules = share("replicas", "all_kept")
    assert lesson_figures("replicas") == [agree, *in_thousands(schedules)]
    assert share("replicas", "all_kept", design="crdt") == (schedules, schedules)
    stove = run("replicas").lab.start.index("stove")
    assert set(asked_figures("replicas")) == {stove}


def test_the_explanations():
    found = every("replicas")
    three_lists = sum(
        ending.schedules
        for ending in found.outcomes
        if (ending.metrics["different_lists"], ending.metrics["wrong_removals"]) == (3, 0)
    )
    assert explained_figures("replicas") == {
        "all-offline": [ends("replicas", "ana,agent,ben", design="whole_document")["edits_lost"]],
        "three-lists": [three_lists, *in_thousands(found.schedules)],
    }

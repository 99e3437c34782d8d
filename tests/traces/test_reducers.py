"""What the effect of a LangGraph step shows of its reducer, and of what it may hide."""

import pytest

from tests.traces.dumps import inspected, verdict


def step(before, sent, after):
    """The history of one step of Sends, which land in order."""
    tasks = [{"id": f"t{n}", "name": "work", "result": {"k": v}} for n, v in enumerate(sent)]
    first = {"values": {"k": before}, "next": ["work"], "tasks": tasks}
    return inspected([{"values": {"k": after}, "next": [], "metadata": {"step": 1}}, first])


def draft(score):
    return {"score": score, "text": f"Draft {score}"}


@pytest.mark.parametrize(
    ("before", "sent", "after", "expected"),
    [
        (0, [3, 7, 5], 7, "warning"),
        (0, [3, 5, 7], 7, "warning"),
        ({}, [draft(1), draft(9), draft(5)], draft(9), "warning"),
        ({}, [draft(9), draft(1)], draft(9), "warning"),
        (draft(9), [draft(1), draft(5)], draft(9), "inconclusive"),
        ({}, [{"in": 0, "out": 0}, {"in": 3, "out": 1}], {"in": 3, "out": 1}, "warning"),
        ({"x": 0}, [{"x": 2, "y": 2}, {"x": 1}, {"x": 2}], {"x": 2, "y": 2}, "warning"),
        ([], [[draft(1)], [draft(2)]], [draft(2)], "warning"),
        (
            [],
            [[{"hotel": "A", "eur": 1}], [{"hotel": "B", "eur": 2}]],
            [{"hotel": "B", "eur": 2}],
            "warning",
        ),
        ({}, [{"text": "Short"}, {"text": "Much longer"}], {"text": "Much longer"}, "warning"),
        (1, [3, 5], 9, "green"),
        (1, [3, 5], 4, "inconclusive"),
        ({"y": "Y"}, [{"x": ["A"]}, {"x": ["B"]}], {"x": ["B"], "y": "Y"}, "warning"),
        ({"y": "Y"}, [{"x": "2026-01"}, {"x": "2026-02"}], {"x": "2026-02", "y": "Y"}, "warning"),
        ({"y": "Y"}, [{"x": "A"}, {"x": "B"}], {"x": "B", "y": "Y"}, "error"),
    ],
)
def test_a_reducer_that_keeps_one_value(before, sent, after, expected):
    assert verdict(step(before, sent, after)) == expected


@pytest.mark.parametrize(
    ("held", "sent", "expected"),
    [
        (["a"], ["a", "b"], "error"),
        (["a"], ["a", "a"], "warning"),
        (["a", "b"], ["b", "a", "c"], "warning"),
        ([3], [3, 5], "warning"),
        (["a", "b"], ["b", "c"], "green"),
    ],
)
def test_a_reducer_that_appends_what_the_list_held(held, sent, expected):
    assert verdict(step(held, [sent], held + sent)) == expected

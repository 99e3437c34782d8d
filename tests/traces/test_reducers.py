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
        (0, [3, 7, 5], 7, "green"),
        (0, [3, 5, 7], 7, "inconclusive"),
        ({}, [draft(1), draft(9), draft(5)], draft(9), "green"),
        ({}, [draft(9), draft(1)], draft(9), "warning"),
        (draft(9), [draft(1), draft(5)], draft(9), "green"),
        ({}, [{"in": 0, "out": 0}, {"in": 3, "out": 1}], {"in": 3, "out": 1}, "green"),
        ({"x": 0}, [{"x": 2, "y": 2}, {"x": 1}, {"x": 2}], {"x": 2, "y": 2}, "warning"),
        ([], [[draft(1)], [draft(2)]], [draft(2)], "warning"),
        (
            [],
            [[{"hotel": "A", "eur": 1}], [{"hotel": "B", "eur": 2}]],
            [{"hotel": "B", "eur": 2}],
            "error",
        ),
    ],
)
def test_a_reducer_that_keeps_one_value(before, sent, after, expected):
    assert verdict(step(before, sent, after)) == expected


def stream(state, *updates):
    yield ["values", state]
    for update in updates:
        yield ["updates", {"work": update}]
        yield ["values", state := state | update]


def test_a_node_that_returns_the_whole_state_may_be_a_subgraph():
    state = {"question": "Why?", "answer": ""}
    whole = list(stream(state, state | {"answer": "So."}))
    assert "subgraphs=True" in inspected(whole).doubts[0].advice
    assert verdict(inspected([[[], *item] for item in whole])) == "green"
    part = inspected(list(stream(state, {"answer": "So."})))
    assert verdict(part) == "green"
    assert "subgraphs" in part.assurance.partition("Not checked")[2]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["a"], ["b"], "inconclusive"),
        (["a"], ["a", "b"], "green"),
        (["a", "b"], ["c", "d"], "green"),
    ],
)
def test_a_node_that_writes_its_own_list_again(first, second, expected):
    assert verdict(inspected(list(stream({"k": []}, {"k": first}, {"k": second})))) == expected

"""The thing itself, for timelines that no built-in lab makes."""

import pytest

from statelab import Chat, Document, Item, ItemList, Number, StatelabError
from statelab.core.lab import Touches
from statelab.core.timeline import Result, Step, Timeline
from statelab.draw.deadlock import circle_of_waiting
from statelab.draw.markup import html
from statelab.draw.timeline_view import TimelineView
from statelab.draw.timing import freeze


def view_of(thing, first, *moves, fails=True):
    """Each move is an actor, the value of the key "k" after it, and what it touched."""
    steps = [Step(0, snapshot={"k": first})]
    for actor, value, touches in moves:
        steps.append(Step(len(steps), actor, "move", "", {"k": value}, Touches(**touches)))
    result = Result("", [None] * fails)
    return TimelineView(Timeline("toy", {"a": "A", "b": "B"}, steps, result, things=[thing]))


def rows(view, step=None):
    still = freeze(view.things(), view.last_step if step is None else step)
    return [" | ".join(row.itertext()) for row in still.iter("li")]


READ, WRITE = {"read": ["k"]}, {"wrote": ["k"]}
ERASE = {"wrote": ["k"], "erased": {"k": 1}}


def test_an_erased_item_stays_in_its_place_and_one_that_was_taken_out_does_not():
    view = view_of(ItemList("k"), ["old"], ("a", ["old", "x"], WRITE), ("b", ["y"], ERASE))
    assert rows(view, 1) == ["old", "x"]
    assert rows(view) == ["y", "x | lost"]


def test_a_step_that_loses_another_key_loses_nothing_here():
    both, other = {"wrote": ["k", "j"]}, {"wrote": ["j"], "erased": {"j": 1}}
    moves = ("a", ["x"], both), ("b", ["x"], other), ("a", ["y"], WRITE)
    assert rows(view_of(ItemList("k"), [], *moves)) == ["y"]


def test_a_lost_item_that_comes_back_is_shown_once():
    moves = ("a", ["x"], WRITE), ("b", ["y"], ERASE), ("a", ["x", "z"], ERASE)
    assert sorted(rows(view_of(ItemList("k"), [], *moves))) == ["x", "y | lost", "z"]


def test_a_fields_lost_text_stands_below_the_field():
    moves = ("a", {"p": "mine", "q": "1"}, WRITE), ("b", {"p": "theirs", "q": "1"}, ERASE)
    view = view_of(Document("k"), {"p": "", "q": "1"}, *moves)
    assert rows(view) == ["p | theirs", "p | mine | lost", "q | 1"]


def test_a_number_that_is_erased_by_an_equal_one_is_still_lost():
    assert rows(view_of(Number("k"), 0, ("a", 1, WRITE), ("b", 1, ERASE))) == ["1", "1 | lost"]


@pytest.mark.parametrize(
    ("thing", "value", "guilty", "innocent"),
    [
        (ItemList("k"), ["x", "x"], ["x", "x | duplicate"], ["x", "x"]),
        (Number("k", currency="€"), -5, ["−€5 | below zero"], ["−€5"]),
    ],
)
def test_a_value_looks_guilty_only_in_a_run_with_a_fault(thing, value, guilty, innocent):
    assert rows(view_of(thing, None, ("a", value, WRITE))) == guilty
    assert rows(view_of(thing, None, ("a", value, WRITE), fails=False)) == innocent


def test_a_copy_turns_stale_by_anothers_write_and_not_by_its_own():
    moves = ("a", 0, READ), ("b", 0, READ), ("a", 1, WRITE), ("b", 2, ERASE), ("b", 2, READ)
    a, b = (view_of(Number("k", seen_by=actor), 0, *moves) for actor in "ab")
    assert [rows(a, step)[0] for step in range(6)] == ["–", "0", "0", "0", "0", "0"]
    assert [rows(b, step)[0] for step in range(6)] == ["–", "–", "0", "0 | stale", "0 | stale", "2"]


def test_a_chat_pairs_each_call_with_its_result():
    calls = [{"id": n, "function": {"name": n, "arguments": "2"}} for n in ("book", "pay")]
    asked = [("human", "A table"), {"role": "assistant", "content": None, "tool_calls": calls}]
    paid = [*asked, {"role": "tool", "tool_call_id": "pay", "content": "paid"}]
    view = view_of(Chat("k"), asked, ("a", paid, WRITE), ("b", [*paid, ("user", "Well?")], WRITE))
    assert rows(view, 1)[1:3] == ["Tool call | book(2) | running", "Tool call | pay(2)"]
    assert rows(view) == [
        "User | A table",
        "Tool call | book(2) | no result",
        "Tool call | pay(2)",
        "Tool result | paid",
        "User | Well?",
    ]


def test_a_long_list_keeps_its_marked_items_and_its_end():
    shown = rows(view_of(ItemList("k"), [0, *range(30)]))
    assert shown[:3] == ["and 19 others", "0 | duplicate", "19"]


def test_text_stays_text():
    assert "<img" not in html(view_of(Chat("k", "<img>"), [("<img>", "<img>")]).things())


@pytest.mark.parametrize(
    ("adjusted", "cause"), [(None, "Give Items"), ([Item("x", mark="lots")], "no mark 'lots'")]
)
def test_a_wrong_adjustment_is_named(adjusted, cause):
    with pytest.raises(StatelabError, match=cause):
        view_of(ItemList("k", adjust=lambda items, now: adjusted), []).things()


@pytest.mark.parametrize(
    ("waits", "holds", "said"),
    [
        (
            {"a": "y", "b": "x"},
            {"x": "a", "y": "b"},
            "A waits for y held by B waits for x held by A",
        ),
        ({"a": "b", "b": "a"}, {}, "A waits for B waits for A"),
        ({"a": "x", "b": "x"}, {"x": "b"}, "B waits for x held by B"),
        ({"a": "x", "b": ""}, {"x": "b"}, None),
    ],
)
def test_a_circle_of_waiting_holds_only_those_who_wait_for_one_another(waits, holds, said):
    view = view_of(Number("k"), 0, ("a", 0, {"holds": holds}))
    circle = circle_of_waiting(view.timeline, {a: ["", w] for a, w in waits.items()}, view.tone)
    if said is None:
        assert circle is None
    else:
        assert circle.find("svg").get("aria-label") == f"At the end, {said}."
        assert "waits for" in html(circle)
        assert "waits for" not in list(freeze(circle, 0).itertext())

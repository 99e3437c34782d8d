"""What the picture derives from the touches of each step."""

from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from statelab import Move
from statelab.core.runner import play, set_up
from statelab.core.timeline import Step, Timeline
from statelab.draw.diagram import Thread
from statelab.draw.layout import Layout
from statelab.draw.markup import tag
from statelab.draw.swimlane import Swimlane
from statelab.draw.timeline_view import TimelineView
from statelab.draw.timing import Span, freeze
from statelab.draw.view import View
from tests.contract.every_lab import CATALOG, EVERY_LAB
from tests.strategies import runs

ACTORS = {"a": "Ann", "b": "Bo", "c": "Cy"}
COUNTER = CATALOG.lab("counter")


def story(*moves):
    """Each move is an actor, the entries that it sets, and what it says it touched."""
    steps = [Step(0, snapshot={"x": 0, "y": 0, "z": 0})]
    for number, (actor, entries, touched) in enumerate(moves, 1):
        touches = Move("move", "", **touched).touches
        steps.append(Step(number, actor, "move", "", steps[-1].snapshot | entries, touches))
    return TimelineView(Timeline("story", ACTORS, steps)).diagram()


def struck(diagram):
    """When each card, or any item on it, is struck out."""
    spans = {c[:2]: c.lost or [s for chip in c.chips for s in chip.lost][:1] for c in diagram.cards}
    return {place: lost for place, lost in spans.items() if lost}


def test_the_general_view_shows_why_the_counter_loses_updates():
    run = play(set_up(COUNTER, {"policy": "last_write_wins"}))
    drawn = View(run).diagram()
    assert drawn.threads == [("a", 1, 3, None), ("b", 2, 4, 3), ("a", 5, 7, None), ("b", 6, 8, 7)]
    assert struck(drawn) == {
        **{(lane, 3): [Span(4)] for lane in ("a", "/store")},
        **{(lane, 7): [Span(8)] for lane in ("a", "/store")},
    }


def test_a_lost_write_comes_back_with_a_draft_that_was_read_from_it():
    run = play(set_up(COUNTER, {"policy": "last_write_wins", "crash": False}), "abaabbba")
    assert struck(View(run).diagram())["a", 3] == [Span(5, 8)]


def test_a_step_that_names_no_key_wrote_what_it_changed():
    drawn = story(("a", {}, {"read": "x"}), ("b", {"x": 1}, {}), ("a", {"x": 2}, {}))
    assert drawn.threads == [Thread("a", 1, 3, stale_at=2)]
    assert [a[:3] for a in drawn.arrows] == [(1, "/x", "a"), (2, "b", "/x"), (3, "a", "/x")]


@pytest.mark.parametrize(
    ("later", "ends"),
    [
        ([{"wrote": "y"}, {"wrote": "x"}], [3]),
        ([{"wrote": "y"}, {"wrote": "z"}], [2]),
        ([{}, {"refused": "x"}], [3]),
        ([{"sent": "note"}], [2]),
        ([{"read": "x"}, {"wrote": "x"}], []),
        ([{"read": "x", "wrote": "x"}], [2]),
        ([{}], []),
    ],
)
def test_a_thread_ends_at_the_write_that_uses_the_read(later, ends):
    drawn = story(*(("a", {}, touched) for touched in [{"read": "x"}, *later]))
    assert [thread.end for thread in drawn.threads if thread.start == 1] == ends


def test_only_the_part_that_was_read_can_go_stale():
    drawn = story(
        ("b", {"x": {"p": [0], "q": 0}}, {}),
        ("a", {}, {"read": "x/p/0"}),
        ("b", {"x": {"p": [0], "q": 1}}, {}),
        ("b", {"x": {"p": [1], "q": 1}}, {}),
        ("a", {}, {"refused": "x/p/0"}),
    )
    assert drawn.threads == [Thread("a", 2, 5, stale_at=4)]
    assert [card.step for card in drawn.cards if card.dashed] == [5]


def test_an_entry_with_a_slash_in_its_name_keeps_its_own_lane():
    assert [arrow.target for arrow in story(("a", {"x/p": 1}, {})).arrows] == ["/x/p"]


def test_of_a_list_only_the_items_that_are_gone_are_struck_out():
    drawn = story(("a", {"x": ["p", "q"]}, {}), ("b", {"x": ["q"]}, {"wrote": "x", "erased": "x"}))
    (card,) = (card for card in drawn.cards if card[:2] == ("/x", 1))
    assert [(chip.text, chip.lost) for chip in card.chips] == [("p", [Span(2)]), ("q", ())]


def test_each_message_joins_its_own_two_steps_in_any_order():
    drawn = story(
        ("a", {}, {"sent": "first"}),
        ("a", {}, {"sent": "second"}),
        ("b", {}, {"received": "second"}),
        ("c", {}, {"received": ["first", "never sent"]}),
    )
    arrows = [(arrow.source, arrow.start, arrow.target, arrow.step) for arrow in drawn.arrows]
    assert arrows == [("a", 2, "b", 3), ("a", 1, "c", 4)]


def test_a_message_is_dashed_while_it_is_on_its_way():
    drawn = story(("a", {}, {"sent": "note"}), ("c", {}, {}), ("b", {}, {"received": "note"}))

    def dashed(step):
        still = freeze(tag("g", Swimlane(drawn).body()), step)
        return sum("dashed" in path.get("class") for path in still.iter("path"))

    assert [dashed(step) for step in range(4)] == [0, 1, 1, 0]


def test_a_lock_has_a_bar_for_each_holder_whoever_takes_it_away():
    moves = [("a", "a"), ("a", "a"), ("c", None), ("b", "b"), ("b", "b")]
    drawn = story(*((actor, {}, {"holds": holder and {"door": holder}}) for actor, holder in moves))
    assert [(bar.start, bar.end, bar.tone) for bar in drawn.bars] == [
        (1, 3, "blue"),
        (4, 5, "amber"),
    ]
    assert [card.text for card in drawn.cards if card.lane == "#door"] == ["Ann", "nobody", "Bo"]


def assert_arrows_are_clear(diagram):
    """Of cards, and of each other: only arrows from one card may share a line."""
    layout = Layout(diagram)
    boxes = [layout.box(card.lane, card.step) for card in diagram.cards]
    level = [
        ((arrow.source, arrow.start), y, *sorted((x, next_x)))
        for arrow in diagram.arrows
        for (x, y), (next_x, next_y) in pairwise(layout.route(arrow))
        if y == next_y
    ]
    for (origin, y, left, right), other in combinations(level, 2):
        assert origin == other[0] or y != other[1] or right <= other[2] or other[3] <= left
    for arrow in diagram.arrows:
        corners = layout.route(arrow)
        ends = layout.box(arrow.source, arrow.start), layout.box(arrow.target, arrow.step)
        for (x, y), end in zip((corners[0], corners[-1]), ends, strict=True):
            assert abs(y - end.y) == pytest.approx(end.height / 2)
            assert end.left < x < end.right or not end.width
        for stretch in pairwise(corners):
            (left, right), (top, bottom) = map(sorted, zip(*stretch, strict=True))
            assert not [
                box
                for box in boxes
                if left < box.right and right > box.left and top < box.bottom and bottom > box.top
            ]


@pytest.mark.parametrize("lab", EVERY_LAB)
@given(data=st.data())
def test_no_arrow_passes_through_a_card_in_a_lab(lab, data):
    run = data.draw(runs(lab))
    assert_arrows_are_clear(CATALOG.view(lab)(run).diagram())
    assert_arrows_are_clear(View(run).diagram())


_keys, _actors = st.sampled_from("xyz"), st.sampled_from(list(ACTORS))
_touched = st.fixed_dictionaries(
    {
        **dict.fromkeys(("read", "wrote", "refused"), st.lists(_keys, max_size=2)),
        **dict.fromkeys(("sent", "received"), st.lists(st.sampled_from("mn"), max_size=2)),
        "erased": st.dictionaries(_keys, st.integers(0, 3), max_size=1),
        "holds": st.dictionaries(st.sampled_from("kl"), _actors),
    }
)
_entries = st.dictionaries(_keys, st.integers(0, 99) | st.lists(st.integers(0, 9), max_size=6))


@given(st.lists(st.tuples(_actors, _entries, _touched), max_size=8))
def test_no_arrow_passes_through_a_card_whatever_the_steps_touch(moves):
    assert_arrows_are_clear(story(*moves))

from itertools import accumulate

import pytest

from statelab.draw.diagram import Card, Diagram, Lane, Thread
from statelab.draw.swimlane import Swimlane


def swimlane(steps):
    cards = [Card("a", step, f"write {step}") for step in range(steps)]
    thread = Thread("a", 10, 20)
    return Swimlane(Diagram(range(steps), [Lane("a", "A", "blue")], cards, threads=[thread]))


def test_a_short_run_is_one_picture():
    assert len(swimlane(64).pictures()) == 1


def test_the_tiles_of_a_long_run_meet_and_hold_each_card_once():
    drawn = swimlane(70)
    tiles = drawn.pictures()
    lefts, _, widths, _ = zip(*(map(float, t.get("viewBox").split()) for t in tiles), strict=True)
    assert len(tiles) == 5
    assert list(accumulate(widths)) == pytest.approx([*lefts[1:], drawn.layout.width], abs=0.3)
    cards = [card.get("data-at") for tile in tiles for card in tile.findall("g[@class='card']")]
    assert cards == [str(step) for step in range(70)]


def test_a_thread_is_drawn_in_every_tile_that_it_crosses():
    found = [
        tile.findall("g[@class='tone-blue'][@data-at='10']") for tile in swimlane(70).pictures()
    ]
    assert list(map(len, found)) == [1, 1, 0, 0, 0]


def test_two_stale_threads_in_one_lane_say_so_once():
    threads = [Thread("a", 0, 4, stale_at=3), Thread("a", 1, 4, stale_at=2)]
    drawn = Swimlane(Diagram(range(5), [Lane("a", "A", "blue")], threads=threads))
    [word] = (text for text in drawn.figure().iter("text") if text.text == "stale")
    assert float(word.get("x")) == pytest.approx(drawn.layout.columns[2].x, abs=0.1)

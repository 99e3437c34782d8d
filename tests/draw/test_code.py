"""The code panel, and what the general picture says of a program."""

from urllib.parse import parse_qs

import pytest

from statelab import Params
from statelab.core.runner import play, set_up
from statelab.draw.markup import html
from statelab.draw.timing import exists
from statelab.draw.view import View
from statelab.programs.loading import load_program
from tests.contract.every_lab import CATALOG
from tests.programs.written import EXAMPLES, program


def view_of(text, *schedule):
    text = (EXAMPLES / text).read_text("utf-8") if text.endswith(".py") else text
    return View(play(load_program(text)(Params()), schedule))


def counter(**params):
    return CATALOG.view("counter")(play(set_up(CATALOG.lab("counter"), params)))


def text_of(element):
    return "".join(element.itertext()).strip()


def lit(view, step):
    """The line that each marker is on."""
    return {
        marker.text: text_of(line.find("code"))
        for line in view.code().iterfind(".//ol/li")
        for marker in line.iterfind(".//mark")
        if exists(marker, step)
    }


def card(view, actor, step):
    parts = view.code().iterfind(f".//li[@data-actor='{actor}']/div/p[1]/*")
    return [text_of(part) for part in parts if exists(part, step)]


def test_actors_share_a_listing_and_each_has_a_marker_on_its_next_line():
    view = view_of("lost_update.py")
    assert html(view.code()).count("async def worker") == 1
    read, write = 'seen = await world.get("total")', 'await world.put("total", seen + delta)'
    assert [lit(view, step) for step in (0, 1, 8)] == [
        {"A": read, "B": read},
        {"A": write, "B": read},
        {},
    ]
    assert card(view, "b", 2) == [f"runs line 11 next: {write}", "delta = 2", "seen = 0"]
    assert card(view, "b", 8) == ["has finished"]


def test_a_deadlock_says_who_waits_for_what_in_the_code_and_in_the_diagram():
    view = view_of("lock_order.py")
    assert card(view, "a", 2)[0].startswith("waits for the lock calendar, which B holds: ")
    cards = {(card.lane, card.step): card for card in view.diagram().cards}
    assert (cards["a", 2].caption, cards["a", 2].text) == ("waits for", "calendar")
    assert cards["b", 2].caption == "Lock calendar"
    assert [chip.text for chip in cards["b", 2].chips] == ["waits for budget"]


def test_the_line_that_raised_is_marked_and_the_code_stays_text():
    view = view_of(program('await world.think("<b>")\n1 / 0  # <i>', actors="a"))
    assert lit(view, 1) == {"A": "1 / 0  # <i>"}
    assert card(view, "a", 1)[0].startswith("raised ZeroDivisionError")
    assert '"&lt;b&gt;"' in html(view.code())


def test_a_crash_is_a_card_in_the_lane_of_its_actor_and_ends_what_it_had_read():
    drawn = view_of("resend.py").diagram()
    assert [lane.id for lane in drawn.lanes] == ["agent", "/sent", "/inbox"]
    assert [(card.lane, card.step) for card in drawn.cards if card.text == "Crash"] == [
        ("agent", 4)
    ]
    assert [(thread.start, thread.end) for thread in drawn.threads] == [(1, 3), (5, 8)]


@pytest.mark.parametrize(
    ("actors", "letters"),
    [
        (["flight", "hotel"], ["F", "H"]),
        (["planner", "worker1", "worker2"], ["P", "1", "2"]),
        (["ana", "agent"], ["An", "Ag"]),
        (["writer", "wrapper"], ["1", "2"]),
    ],
)
def test_markers_tell_the_actors_apart(actors, letters):
    assert list(lit(view_of(program("await world.think()", actors=actors)), 0)) == letters


def test_a_lab_links_to_its_whole_program_and_a_program_does_not():
    view = counter(policy="atomic_increment", rounds=3)
    page, _, fragment = view.code(with_link=True).find(".//a").get("href").partition("#")
    assert (page, parse_qs(fragment)["program"]) == ("workbench.html", [view.listing().program])
    assert view_of("lost_update_fixed.py").code(with_link=True).find(".//a") is None

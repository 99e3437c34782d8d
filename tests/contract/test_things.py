"""What a person would see in each lab, and each lab's picture on the home page."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statelab.core.runner import play, set_up
from statelab.draw.markup import html
from statelab.draw.teaser import WIDTH, teaser
from statelab.draw.things import Things
from statelab.draw.timing import freeze
from tests.contract.every_lab import CATALOG, EVERY_LAB
from tests.strategies import runs


def view_of(name, **params):
    return CATALOG.view(name)(play(set_up(CATALOG.lab(name), params)))


def marked(view, *marks):
    """The words of each row that has one of these marks at the end of the run."""
    rows = freeze(view.things(), view.last_step).iter("li")
    wanted = {f"is-{mark}" for mark in marks}
    return [" ".join(row.itertext()) for row in rows if wanted & {*row.get("class", "").split()}]


@pytest.mark.parametrize("name", EVERY_LAB)
@settings(max_examples=20)
@given(data=st.data())
def test_the_thing_agrees_with_the_verdict_in_the_storys_words(name, data):
    view = CATALOG.view(name)(data.draw(runs(name)))
    # An "id A1" is a CRDT's own name for an item, and so a part of the story.
    assert not re.search(r"(?<!id )\b[QAB]\d\b| @ ", " ".join(view.things().itertext()))
    if view.timeline.result.faults:
        assert marked(view, "lost", "wrong")
    else:
        assert not marked(view, "lost")


@pytest.mark.parametrize(("name", "short"), [("one-thread", "A1"), ("subagents", "old+A")])
def test_the_legend_explains_the_short_names_in_the_snapshot(name, short):
    assert any(short in key.meaning for key in view_of(name).diagram().legend)


@pytest.mark.parametrize(
    ("name", "params", "guilty"),
    [
        ("counter", {"policy": "last_write_wins"}, "4 should be 6"),
        ("researchers", {}, "The auditor resigned lost"),
        ("trip", {}, "Our anniversary trip person's words, lost"),
        ("tool-calls", {}, "−€30 below zero"),
        ("subagents", {}, "app port = 443 lost"),
        ("stop-button", {}, "Tool call book_table() no result"),
        ("stop-button", {"design": "record_cancelled"}, "Tool result Cancelled not true"),
        ("stop-button", {"design": "shield_only"}, "Tool result Booked too late"),
        ("two-users", {}, "Agent You ordered a bicycle Ben's order"),
        (
            "two-users",
            {"design": "context_variable", "worker": True},
            "in the worker Ana copied at its start",
        ),
        ("sent-twice", {}, "The shop Your receipt for order 42 duplicate"),
        ("one-thread", {}, "Agent Which hotel? it forgot"),
        ("replicas", {}, "tent lost"),
        (
            "trip",
            {"edits": [{"after": 5, "action": "set", "path": "/title", "value": "Porto"}] * 2},
            "Porto your words, lost",
        ),
    ],
)
def test_the_fault_is_seen(name, params, guilty):
    assert guilty in marked(view_of(name, **params), "lost", "wrong")


@pytest.mark.parametrize("name", EVERY_LAB)
def test_the_home_page_shows_nothing_of_the_end(name):
    view = view_of(name)
    assert not re.search("is-(lost|wrong|stale)", html(Things(view.timeline, view.tone).teaser()))


def test_a_lab_with_no_thing_shows_its_first_steps_on_the_home_page():
    picture = teaser(view_of("lease").diagram(), "")
    assert float(picture.get("viewBox").split()[2]) <= WIDTH * 1.1
    assert "tone-loss" not in html(picture)
    assert ">expired<" in html(picture), "The opening column makes room for a second actor."


def test_the_stop_buttons_lanes_show_each_message_whole():
    chips = [chip.text for card in view_of("stop-button").diagram().cards for chip in card.chips]
    assert chips == ["Book a table", "book_table()", "Is it booked?", "Refused", "Table for two"]

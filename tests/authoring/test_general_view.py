"""The diagram that a lab gets with no view of its own."""

from statelab.authoring.folders import open_catalog
from statelab.core.lab import Touches
from statelab.core.runner import play, set_up
from statelab.core.timeline import Step, Timeline
from statelab.draw.timeline_view import TimelineView
from statelab.draw.view import View
from tests.authoring.folders import SENT_TWICE

LAB = open_catalog([SENT_TWICE]).lab("sent-twice")


def diagram_of(**params):
    return View(play(set_up(LAB, params))).diagram()


def written(*snapshots):
    steps = [Step(n, "a", "write", "", snapshot) for n, snapshot in enumerate(snapshots)]
    return TimelineView(Timeline("test", {"a": "A"}, steps)).diagram()


def test_the_actors_stand_around_the_state_even_where_it_never_changes():
    lanes = diagram_of(design="checkpoint_before").lanes
    assert [lane.label for lane in lanes] == ["Agent", "Inbox", "Checkpoint", "Crash"]
    assert [lane.label for lane in diagram_of(crashes=0).lanes] == ["Agent", "Inbox", "Checkpoint"]


def test_only_a_new_item_comes_from_the_actor():
    (card,) = (card for card in diagram_of().cards if card[:2] == ("/inbox", 6))
    assert [(chip.text, chip.tone, chip.source) for chip in card.chips] == [
        ("receipt", "plain", None),
        ("receipt", "blue", ("agent", 6)),
    ]


def test_the_last_column_shows_how_each_entry_ends():
    cards = [card for card in diagram_of(design="checkpoint_before").cards if card.step == 5]
    assert [card.text for card in cards] == ["Finish", "empty", "1 sent"]


def test_a_late_result_is_blank_until_its_step():
    inbox = [(card.step, card.secret) for card in diagram_of().cards if card.lane == "/inbox"]
    assert inbox == [(0, False), (2, False), (6, True), (8, True)]


def test_no_last_card_stands_in_an_arrows_way():
    write = Step(1, "a", "write", "", {"near": 0, "far": 1, "beyond": 0}, Touches(wrote=["far"]))
    start = Step(0, "", "", "", dict.fromkeys(write.snapshot, 0))
    cards = TimelineView(Timeline("test", {"a": "A"}, [start, write])).diagram().cards
    assert [card.lane for card in cards if card.step] == ["a", "/far", "/beyond"]


def test_arrows_lead_through_all_that_a_step_changed():
    arrows = [arrow[:3] for arrow in diagram_of(design="idempotency_key").arrows]
    assert arrows == [
        (2, "agent", "/known_keys"),
        (2, "/known_keys", "/inbox"),
        (7, "agent", "/checkpoint"),
    ]


def test_a_long_list_keeps_its_newest_item():
    card = written({"n": [1, 2, 3, 4, 5]}, {"n": [0, 1, 2, 3, 4, 5]}).cards[-1]
    assert (card.caption, [chip.text for chip in card.chips]) == ("4 of 6 items", list("0345"))


def test_every_kind_of_value_is_worded():
    values = [None, 0, False, "", "x" * 99, {"a": True}]
    cards = [card for card in written(*({"v": v} for v in values)).cards if card.lane == "/v"]
    assert [card.text for card in cards] == ["none", "0", "no", "empty", "x" * 17 + "…", ""]
    assert cards[-1].chips[0].text == "a: yes"


def test_entries_that_change_win_the_lanes():
    still = dict.fromkeys("bcdefgh", 0)
    drawn = written(still | {"z": 0}, still | {"z": 1})
    assert [lane.label for lane in drawn.lanes] == list("ABCDEFZ")
    assert drawn.legend[-1].text == "+2"

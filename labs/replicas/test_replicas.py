from ast import literal_eval

import pytest
from hypothesis import given, settings

import statelab
from labs.replicas.listing import listing_for
from labs.replicas.view import ReplicasView
from statelab.draw.items import items_over_time
from tests.course.built_in import ends, every, run
from tests.strategies import runs

EVERY = 13_440


@pytest.mark.parametrize(
    ("design", "edits", "verdicts"),
    [
        ("index_patches", "items", {"wrong_item": 12_264, "copies_differ": 1038, "all_kept": 138}),
        ("index_patches", "one_field", {"copies_differ": 11_088, "all_kept": 2352}),
        ("whole_document", "items", {"edit_lost": 12_960, "all_kept": 480}),
        ("whole_document", "one_field", {"edit_lost": 12_960, "all_kept": 480}),
        ("crdt", "items", {"all_kept": EVERY}),
        ("crdt", "one_field", {"edit_lost": 10_080, "all_kept": 3360}),
    ],
)
def test_how_every_schedule_ends(design, edits, verdicts):
    found = every("replicas", design=design, edits=edits)
    assert (found.complete, found.schedules, dict(found.verdicts)) == (True, EVERY, verdicts)
    assert found.states < 3000
    always_agree = {ending.metrics["different_lists"] for ending in found.outcomes} == {1}
    assert always_agree == (design != "index_patches")


def test_it_opens_on_the_fault():
    assert statelab.run("replicas").steps[-1].state == {
        "ana": ["map", "hat", "stove"],
        "ben": ["map", "hat", "tent"],
        "agent": ["map", "hat", "tent"],
        "on_the_way": [],
    }


def test_to_replace_a_number_that_you_have_seen_is_no_loss():
    ended = ends("replicas", "ben,ben_to_ana,ana", design="crdt", edits="one_field", copies=2)
    assert (ended["verdict"], ended["anas_list"]) == ("all_kept", "tent, stove, socks: 2")


SOCKS = {"design": "crdt", "edits": "one_field"}
EARLY = "ana,ana_to_agent,agent,agent_to_ben"
EARLY_SOCKS = "ana,ana_to_ben,ben,ben_to_agent"


@pytest.mark.parametrize(
    ("params", "schedule", "action", "words"),
    [
        ({}, "ana,ben,ben_to_ana", "apply", "that is the tent. The wrong item goes."),
        ({}, "ana,ana_to_ben,ben,ben_to_agent", "fail", "the stove stays."),
        ({"design": "whole_document"}, "ana,ben,ben_to_ana", "apply", "undoes Ana's hat."),
        ({"design": "whole_document"}, "ana,ana_to_ben", "apply", "replaces the list there."),
        ({"design": "whole_document"}, "ben,ana,ana_to_ben", "apply", "removal of the stove."),
        ({"design": "whole_document"}, "ana,ben,ana_to_ben", "ignore", "so it is ignored."),
        ({"design": "crdt"}, EARLY, "hold", "it waits."),
        ({"design": "crdt"}, f"{EARLY},ana_to_ben", "apply", "is applied too."),
        ({"design": "crdt"}, "ana,agent,agent_to_ana", "apply", "lower client goes first."),
        (SOCKS, "ana,ben,ben_to_ana", "apply", "2 is dropped."),
        (SOCKS, "ana,ben,ana_to_ben", "ignore", "4 stays."),
        (SOCKS, EARLY_SOCKS, "hold", "it waits."),
        (SOCKS, f"{EARLY_SOCKS},ana_to_agent", "apply", "is applied too."),
    ],
)
def test_a_delivery_says_what_became_of_it(params, schedule, action, words):
    step = run("replicas", schedule, **params).steps[schedule.count(",")]
    assert step.action == action
    assert step.text.endswith(words)


def diagram(schedule=None, **params):
    return ReplicasView(run("replicas", schedule, **params)).diagram()


def test_each_change_is_an_arrow_to_each_other_copy():
    arrows = [(a.source, a.start, a.target, a.step) for a in diagram().arrows]
    assert arrows == [
        *[("/ben", 2, "/ana", 3), ("/ana", 1, "/ben", 4)],
        *[("/ben", 2, "/agent", 5), ("/ana", 1, "/agent", 6)],
        *[("/agent", 7, "/ben", 8), ("/agent", 7, "/ana", 9)],
    ]


@pytest.mark.parametrize(
    ("params", "struck"),
    [
        ({}, [(3, "[1] tent"), (9, "tent")]),
        ({"design": "whole_document", "copies": 2}, [(3, "hat"), (4, "hat"), (4, "hat")]),
        ({"design": "crdt"}, []),
    ],
)
def test_only_what_is_lost_is_red(params, struck):
    cards = diagram(**params).cards
    assert [(card.step, chip.text) for card in cards for chip in card.chips if chip.lost] == struck


@settings(max_examples=25)
@given(runs("replicas"))
def test_the_code_beside_the_picture_holds_the_labs_lists(played):
    cursors = listing_for(played.lab, played.schedule, played.states[-1]).cursors
    for state, by_owner in zip(played.states, cursors, strict=True):
        copies = zip(by_owner.values(), played.lab.lists(state), state.histories, strict=True)
        for cursor, copy, history in copies:
            if len(history) == len(by_owner):
                assert cursor.status == "finished"
            else:
                assert tuple(literal_eval(cursor.variables["doc"])) == copy


def test_lists_that_differ_only_in_order_say_so():
    order = "ana,agent,ana_to_ben,ana_to_agent,agent_to_ana,agent_to_ben,ben"
    played = run("replicas", order, design="index_patches", copies=3)
    for rows in items_over_time(played.timeline()):
        assert {row.text for row in rows[-1] if row.mark == "wrong"} == {"hat", "map"}

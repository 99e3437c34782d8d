"""Yjs and fast-json-patch hold the replicas lab's lists, at every step of every schedule."""

from itertools import product

import pytest

from labs.replicas.model import EDITS, Replicas
from statelab.core.runner import set_up
from tests.conformance.lesson_code import node


def every_run(lab, state, steps, held):
    """Each schedule as senders and receivers, and who changed each copy, to what, in order."""
    actors = lab.enabled(state)
    if not actors:
        yield held, steps
    for actor in actors:
        after, (sender, receiver) = lab.step(state, actor), lab.routes[actor]
        own = (*held[receiver], (sender, lab.list_after(after.histories[receiver])))
        now_held = (*held[:receiver], own, *held[receiver + 1 :])
        yield from every_run(lab, after, (*steps, (sender, receiver)), now_held)


@pytest.mark.parametrize("design", ["crdt", "index_patches"])
def test_real_copies_agree_with_the_lab_in_every_schedule(design):
    expected, given = [], []
    for edits, (copies, schedules) in product(EDITS, [(2, 6), (3, 13_440)]):
        lab = set_up(Replicas, {"design": design, "edits": edits, "copies": copies})
        runs = list(every_run(lab, lab.initial(), (), ((),) * copies))
        assert len(runs) == schedules
        real_edits = [(verb, value.removeprefix("socks: ")) for verb, value in EDITS[edits]]
        untouched = ["socks: 1"] * (edits == "items")  # The lab leaves that row out.
        # A copy knows only the order of its own steps, so schedules that share those run once.
        for held, steps in dict(runs).items():
            expected.append([[[*copy, *untouched] for _, copy in own] for own in held])
            given.append([design, real_edits[:copies], steps])
    script = 'const { play } = await import("./copies.mjs"); return given.map((g) => play(...g));'
    assert node(script, given) == expected


def test_the_lessons_patches_remove_the_wrong_item_and_a_test_only_refuses():
    crossed, guarded = node("""
        const { crossingPatches, guardedPatch } = await import("./json_patch_list.mjs");
        return [crossingPatches(), guardedPatch()];
    """)
    assert crossed == [["hat", "stove"], ["hat", "tent"]]
    assert guarded == ["TEST_OPERATION_FAILED", ["hat", "tent", "stove"]]


def test_the_lessons_claims_about_yjs():
    crossed, both_add, repeated = node("""
        const Y = await import("yjs");
        const { copies, crossingUpdates } = await import("./yjs_list.mjs");
        const [ana, ben] = copies(2);
        for (const doc of [ana, ben]) doc.getArray("items").insert(0, ["hat"]);
        const deliver = () => {
          Y.applyUpdate(ana, Y.encodeStateAsUpdate(ben));
          return ana.getArray("items").toArray();
        };
        return [crossingUpdates(...copies(2)), deliver(), deliver()];
    """)
    assert crossed == [["hat", "tent"]] * 2
    assert both_add == repeated == ["hat", "hat", "tent", "stove"]

"""Edits that an AG-UI stream erases, and streams that only look as if they did."""

import pytest

from tests.traces.dumps import delta, inspected, op, snapshot, verdict

PLAN = {"title": "Spring", "version": 1, "seeds": [{"name": "kale", "note": ""}]}
FINISH = {"type": "RUN_FINISHED"}


def start(state=None):
    return {"type": "RUN_STARTED", "threadId": "t", "input": {"state": state}}


def by(author, *operations):
    return delta(*operations) | {"metadata": {"author": author}}


def call(number):
    return {"type": "TOOL_CALL_START", "toolCallId": str(number), "toolCallName": "sow"}


def result(number, *seeds):
    return [
        {"type": "TOOL_CALL_RESULT", "toolCallId": str(number)},
        snapshot(PLAN | {"seeds": seeds}),
    ]


RETITLE, MINE = op("replace", "/title", "Beds"), op("replace", "/title", "Mine")
EDITED = PLAN | {"title": "Mine"}
RAISE = [op("test", "/version", 1), op("replace", "/version", 2)]
NOTE = by("person", op("replace", "/seeds/0/note", "Net it"))
SHIFT = delta(op("add", "/seeds/0", {"name": "pea", "note": ""}))
STREAMS = {
    "untested replace": ([by("person", MINE), delta(RETITLE)], "warning"),
    "untested add over it": ([by("person", MINE), delta(op("add", "/title", "Beds"))], "warning"),
    "replace of its parent": ([NOTE, delta(op("replace", "/seeds", PLAN["seeds"]))], "warning"),
    "after it moved": ([NOTE, SHIFT, delta(op("replace", "/seeds/1/note", "No"))], "warning"),
    "beside it": ([NOTE, SHIFT, delta(op("replace", "/seeds/0/note", "No"))], "green"),
    "extended": ([by("person", MINE), delta(op("replace", "/title", "Mine · Beds"))], "green"),
    "negated": ([by("person", MINE), delta(op("replace", "/title", "Not Mine"))], "warning"),
    "untested removal": ([NOTE, delta(op("remove", "/seeds"))], "warning"),
    "removal of its item": ([NOTE, delta(op("remove", "/seeds/0"))], "warning"),
    "moved": ([NOTE, delta({"op": "move", "from": "/seeds", "path": "/sown"})], "green"),
    "misspelt type": ([delta(RETITLE), {"type": "STATE_DELTAS"}], "inconclusive"),
    "by a person": ([delta(RETITLE), by("person", MINE)], "green"),
    "tested": ([by("scout", MINE), delta(op("test", "/title", "Mine"), RETITLE)], "green"),
    "versioned": ([by("scout", MINE), delta(*RAISE, RETITLE)], "green"),
    "guard held": ([by("person", MINE), delta(op("test", "/title", "Spring"), RETITLE)], "warning"),
    "guard with no edit": ([delta(op("test", "/title", "Autumn"), RETITLE)], "error"),
    "snapshot over an edit": ([by("person", MINE), snapshot(PLAN)], "warning"),
    "snapshot with the edit": ([by("person", MINE), snapshot(EDITED)], "green"),
    "snapshot undoes a delta": ([delta(RETITLE), snapshot(PLAN)], "warning"),
    "snapshot undoes a removal": ([delta(op("remove", "/seeds/0")), snapshot(PLAN)], "warning"),
    "snapshot undoes a new key": ([delta(op("add", "/bed", "A")), snapshot(PLAN)], "warning"),
    "snapshot moves on": ([delta(RETITLE), snapshot(EDITED)], "green"),
    "next run undoes an edit": ([FINISH, start(EDITED), snapshot(PLAN)], "warning"),
    "next run keeps it": ([FINISH, start(EDITED), snapshot(EDITED | {"bed": 1})], "green"),
    "next run has no input": ([FINISH, start(), snapshot(PLAN)], "inconclusive"),
    "parallel tools": ([call(1), call(2), *result(1, "a"), *result(2, "b")], "warning"),
    "parallel tools agree": (
        [call(1), call(2), *result(1, "a"), *result(2, "a", "b")],
        "inconclusive",
    ),
    "tools in turn": ([call(1), *result(1, "a"), call(2), *result(2, "b")], "green"),
    "sent again": ([delta(*RAISE), delta(*RAISE)], "warning"),
    "next run works first": (
        [delta(MINE), FINISH, start(EDITED), call(1), result(1)[0], snapshot(PLAN)],
        "green",
    ),
    "nothing to check": ([], "inconclusive"),
}


@pytest.mark.parametrize("name", STREAMS)
def test_the_verdict(name):
    events, expected = STREAMS[name]
    assert verdict(inspected([start(), snapshot(PLAN), *events, FINISH])) == expected

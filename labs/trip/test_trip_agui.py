import json

import pytest

from labs.trip.agui import agui_events
from labs.trip.model import Trip
from statelab.core.runner import play, set_up
from statelab.traces import inspect

EDITS = [
    {"after": 1, "action": "set", "path": "/activities/2/note", "value": "Too soon"},
    {"after": 3, "action": "set", "path": "/activities/0/name", "value": "Two\n\nlines"},
    {"after": 6, "action": "accept", "path": "/title"},
]


def events(**params):
    stream = agui_events(play(set_up(Trip, params)))
    return [json.loads(frame.removeprefix("data: ")) for frame in stream.split("\n\n")[:-1]]


def authors(**params):
    return [e["metadata"]["author"] for e in events(**params) if e["type"] == "STATE_DELTA"]


def test_a_run_is_twelve_steps_between_its_start_and_its_finish():
    kinds = [event["type"] for event in events()]
    assert kinds[:4] == ["RUN_STARTED", "STEP_STARTED", "STATE_SNAPSHOT", "STEP_FINISHED"]
    assert (kinds.count("STEP_FINISHED"), kinds[-1]) == (12, "RUN_FINISHED")


def test_held_patches_are_left_out():
    assert authors(strategy="ownership") == ["agent", "person", "person", "person", "agent"]


def test_only_the_readers_moves_that_change_something_are_sent():
    assert authors(strategy="last_writer_wins", edits=EDITS).count("you") == 1
    assert authors(strategy="ownership", edits=EDITS).count("you") == 2


@pytest.mark.parametrize("strategy", ["last_writer_wins", "ownership", "rebase"])
def test_the_stream_folds_to_the_labs_plan(strategy):
    run = play(set_up(Trip, {"strategy": strategy, "edits": EDITS}))
    inspection = inspect(agui_events(run))
    assert inspection.final_state == run.states[-1].plan.document
    kinds, metrics = [finding.kind for finding in inspection.findings], run.outcome.metrics
    assert kinds.count("patch_failed") == metrics["writes_rejected"]
    assert kinds.count("overwritten") == metrics["edits_lost"]

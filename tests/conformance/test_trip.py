"""The real AG-UI client, fed the trip lab's stream, holds the lab's plan at every step."""

import pytest
from ag_ui.core import EventType

from labs.trip.agui import agui_events
from labs.trip.model import Trip
from statelab.core.runner import set_up
from statelab.traces import inspect
from tests.conformance.lesson_code import node
from tests.conformance.schedules import schedules
from tests.conformance.trip import trip_run

EDITS = [
    {"after": 1, "action": "set", "path": "/activities/2/note", "value": "Too soon"},
    {"after": 2, "action": "set", "path": "/activities/0/note", "value": 'Café "A"\n\u2028<b>🚋'},
    {"after": 6, "action": "accept", "path": "/title"},
    {"after": 9, "action": "dismiss", "path": "/activities/1/note"},
    {"after": 10, "action": "accept", "path": "/activities/0/note"},
    {"after": 12, "action": "set", "path": "/activities/2/time", "value": "22:00"},
    {"after": 12, "action": "set", "path": "/budget", "value": 0},
]


@pytest.mark.parametrize("edits", [[], EDITS], ids=["scripted", "with reader edits"])
@pytest.mark.parametrize("strategy", ["last_writer_wins", "ownership", "rebase"])
def test_the_client_agrees_at_every_step_of_every_schedule(strategy, edits):
    params = {"strategy": strategy, "edits": edits}
    runs = [trip_run(params, schedule) for schedule in schedules(set_up(Trip, params))]
    streams = [agui_events(run) for run in runs]
    followed = node(
        """
        const { follow } = await import("./client.mjs");
        const results = [];
        for (const stream of given) results.push(await follow(stream));
        return results;
        """,
        streams,
    )
    assert len(runs) == 165
    for run, stream, client in zip(runs, streams, followed, strict=True):
        assert client["states"] == [run.after(step).plan.document for step in run.steps]
        assert client["dropped"] == run.outcome.metrics["writes_rejected"]
        inspection = inspect(stream)
        assert inspection.final_state == client["final"]
        kinds = [found.kind for found in inspection.findings]
        assert kinds.count("patch_failed") == client["dropped"]


def test_the_inspector_knows_every_event_type_of_the_protocol():
    stream = "".join(f'data: {{"type": "{kind.value}"}}\n\n' for kind in EventType)
    assert not [note for note in inspect(stream).notes if "unknown type" in note]

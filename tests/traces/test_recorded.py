"""What the inspector finds in traces that the real frameworks wrote."""

import json

import pytest

from statelab.traces import inspect, samples
from tests.traces.dumps import RECORDED, found, has_note, recorded

RACE = ("overwritten", "/findings", 3, "researcher_a", "researcher_b")
DOUBLED = ("duplicated", "/findings", 3, "researcher_a", "researcher_b")
FAULTY = {
    "adk-shared-key.json": [RACE],
    "adk-parallel-agent.json": [RACE],
    "adk-snake-case.json": [RACE],
    "adk-nested.json": [("overwritten", "/draft", 5, "left", "right")],
    "adk-loop.json": [("overwritten", "/pick", 3, "a", "b"), ("overwritten", "/pick", 4, "b", "a")],
    "adk-parallel-worker.json": [("overwritten", "/summary", 4, "work", "work")],
    "adk-overlapping-invocations.json": [("overwritten", "/counter", 4, "adder", "adder")],
    "langgraph-replaced-list.json": [("dropped", "/findings", 3, "researcher_a", "researcher_b")],
    "langgraph-duplicated.json": [DOUBLED],
    "langgraph-debug.json": [DOUBLED],
    "langgraph-updates-and-values.json": [(*DOUBLED[:2], 2, *DOUBLED[3:])],
    "langgraph-debug-subgraph.json": [("duplicated", "/items", 5, "plan", "research")],
    "langgraph-v2-subgraph.json": [("duplicated", "/items", 3, "plan", "research")],
    "langgraph-last-write-reducer.json": [
        ("overwritten", key, 4, "a", "b") for key in ("/best", "/items")
    ],
    "agui-subagent.sse": [("dropped", "/sources", 4, "scout", "agent")],
    "agui-failed-tests.sse": [
        ("patch_failed", "/title", 5, "agent"),
        ("patch_failed", "/activities/1/note", 7, "agent"),
    ],
}


@pytest.mark.parametrize("name", sorted(RECORDED))
def test_it_finds_the_faults_and_nothing_else(name):
    inspection = inspect(recorded(name))
    assert inspection.source == name.split("-")[0]
    assert found(inspection) == FAULTY.get(name, [])
    assert inspection.state_at(len(inspection.steps)) == inspection.final_state
    assert not has_note(inspection, "could not be read")


def test_the_json_of_an_inspection():
    report = json.loads(inspect(recorded("adk-shared-key.json")).to_json())
    assert list(report) == [
        "source",
        "steps",
        "final_state",
        "findings",
        "notes",
        "conclusive",
        "doubts",
        "writes_checked",
    ]
    assert (report["steps"], report["final_state"]["report"]) == (5, ["B1", "B2"])
    [finding] = report["findings"]
    assert '["A1", "A2", "A3"]' in finding.pop("text")
    assert finding == {
        "kind": "overwritten",
        "path": "/findings",
        "step": 3,
        "actors": ["researcher_a", "researcher_b"],
        "lost": ["A1", "A2", "A3"],
        "explained_by": "researchers.html#keys=shared",
        "fixed_by": "researchers.html#keys=distinct",
        "severity": "error",
    }
    assert "not reads" in report["notes"][0]


@pytest.mark.parametrize("name", ["langgraph-updates.json", "langgraph-debug-no-checkpointer.json"])
def test_a_stream_without_state_does_not_guess(name):
    inspection = inspect(recorded(name))
    assert inspection.final_state is None
    assert has_note(inspection, "no reducers")
    assert all(step.writes and not step.changes for step in inspection.steps)


def test_a_rejected_step_is_pointed_out():
    assert has_note(inspect(recorded("langgraph-rejected.json")), "InvalidUpdateError")


@pytest.mark.parametrize(
    ("name", "actions"),
    [
        ("adk-rewind.json", "message write message write rewind"),
        ("langgraph-reducer.json", "input write write merge write"),
        ("langgraph-debug-interrupt.json", "input interrupt write write merge"),
        ("langgraph-values-interrupt.json", "interrupt write write write merge"),
        (
            "langgraph-time-travel.json",
            "input write write rewind fork write rewind update write input write write",
        ),
    ],
)
def test_the_steps_tell_the_run(name, actions):
    assert [step.action for step in inspect(recorded(name)).steps] == actions.split()


def test_each_sample_is_of_the_framework_that_the_index_says():
    for sample in samples.SAMPLES:
        assert inspect(recorded(sample.file)).source == sample.framework

import copy

import jsonpatch
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonpointer import JsonPointerException

from statelab import StatelabError
from statelab.traces.values import fingerprint
from tests.traces.dumps import delta, found, has_note, inspected, op, snapshot

START = {"type": "RUN_STARTED", "threadId": "t", "runId": "r"}
FINISH = {"type": "RUN_FINISHED", "threadId": "t", "runId": "r"}


def test_a_failed_delta_is_dropped_whole_and_the_run_goes_on():
    failing = delta(op("replace", "/a", 2), op("add", "/list/0", 0), op("test", "/b", True))
    inspection = inspected(
        [snapshot({"a": 1, "b": 1, "list": []}), failing, delta(op("add", "/c"))]
    )
    assert found(inspection) == [("patch_failed", "/b", 2, "agent")]
    assert inspection.findings[0].lost == failing["delta"]
    assert "expected true at /b and found 1" in inspection.findings[0].text
    assert inspection.final_state == {"a": 1, "b": 1, "list": [], "c": None}


def test_a_delta_before_any_snapshot_is_no_finding():
    blind = delta(op("replace", "/a", 2))
    inspection = inspected([START, blind])
    assert (inspection.findings, inspection.final_state) == ([], None)
    assert has_note(inspection, "before any snapshot")
    assert inspected([START, blind, snapshot({"a": 3})]).final_state == {"a": 3}


def test_a_later_run_goes_on_from_the_state_and_may_replace_lists():
    first = [START, snapshot({"list": [1]}) | {"metadata": {"author": "scout"}}, FINISH]
    inspection = inspected([*first, START, delta(op("replace", "/list", [2])), FINISH])
    assert (inspection.findings, inspection.final_state) == ([], {"list": [2]})


def test_another_thread_does_not_inherit_the_state():
    events = [
        START,
        snapshot({"a": 1}),
        FINISH,
        START | {"threadId": "u"},
        delta(op("remove", "/b")),
    ]
    assert inspected(events).findings == []


def test_a_snapshot_that_loses_what_the_client_sent():
    inspection = inspected([START | {"input": {"state": {"list": [1]}}}, snapshot({"list": [2]})])
    assert found(inspection) == [("dropped", "/list", 2, "client", "agent")]


def test_appending_a_whole_list_again():
    again = delta(op("add", "/list/-", "a"), op("add", "/list/-", "b"))
    assert found(inspected([snapshot({"list": ["a", "b"]}), again])) == [
        ("duplicated", "/list", 2, "agent")
    ]


def test_a_list_is_not_doubled_unseen_by_a_mixed_delta_or_an_input():
    first = [START, snapshot({"list": ["a"], "n": 0})]
    mixed = delta(op("replace", "/n", 1), op("add", "/list/-", "a"))
    assert found(inspected([*first, mixed, FINISH])) == [("duplicated", "/list", 3, "agent")]
    again = START | {"input": {"state": {"list": ["a", "a"], "n": 0}}}
    [finding] = inspected([*first, FINISH, again, FINISH]).findings
    assert (finding.kind, finding.step, finding.actors) == ("duplicated", 4, ("agent", "client"))


def test_unknown_events_are_counted_and_named():
    inspection = inspected([START, {"type": "NOVEL"}, {"type": "NOVEL"}, 7, FINISH])
    assert len(inspection.steps) == 2
    assert has_note(inspection, "3 events of unknown type")
    assert has_note(inspection, "NOVEL")


def test_deltas_cannot_build_an_enormous_state():
    doubling = [{"op": "copy", "from": "", "path": f"/{n}"} for n in range(60)]
    with pytest.raises(StatelabError, match="20 MB"):
        inspected([snapshot({"text": "x" * 100_000}), delta(*doubling)])


def test_deltas_cannot_nest_without_end():
    with pytest.raises(StatelabError, match="100 levels"):
        inspected([snapshot({}), *(delta(op("add", "/a" * n, {})) for n in range(1, 200))])


values = st.recursive(
    st.sampled_from([0, 1, True, "", "ab", None]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab0"), inner),
    max_leaves=4,
)
pointers = st.sampled_from(
    [
        "/a",
        "/a",
        "/a/0",
        "/a/0",
        "/a/1",
        "/a/2",
        "/a/-",
        "/a/01",
        "/a/1/a",
        "/b",
        "/b",
        "/b/a",
        "/b/0",
        "/b/a/0",
        "/c",
        "/~1",
        "a",
    ]
)
operations = st.fixed_dictionaries(
    {
        "op": st.sampled_from(["add", "add", "remove", "replace", "move", "copy", "test"]),
        "path": pointers,
        "from": pointers,
        "value": values,
    }
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.lists(operations, max_size=3), max_size=5))
def test_every_state_is_the_one_that_the_jsonpatch_library_gives(patches):
    states, failed = [{"a": [1, {"a": True}], "b": {"a": "ab"}}], []
    for number, patch in enumerate(patches, start=2):
        try:
            states.append(jsonpatch.apply_patch(states[-1], copy.deepcopy(patch)))
        except (jsonpatch.JsonPatchException, JsonPointerException):
            states.append(states[-1])
            failed.append(number)
    inspection = inspected([snapshot(states[0]), *(delta(*patch) for patch in patches)])
    assert [f.step for f in inspection.findings if f.kind == "patch_failed"] == failed
    replayed = [inspection.state_at(number + 1) for number in range(len(states))]
    assert fingerprint(replayed) == fingerprint(states)

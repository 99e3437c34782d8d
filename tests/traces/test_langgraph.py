import json

import pytest

from statelab import StatelabError
from statelab.traces import inspect
from tests.traces.dumps import found, has_note, inspected, recorded, verdict

HISTORY = json.loads(recorded("langgraph-duplicated.json"))
FIELDS = ("values", "next", "config", "metadata", "createdAt", "parentConfig", "tasks")


def test_a_history_reads_the_same_reversed_or_as_objects():
    expected = inspected(HISTORY).to_json()
    assert inspected(HISTORY[::-1]).to_json() == expected
    assert inspected([dict(zip(FIELDS, s, strict=False)) for s in HISTORY]).to_json() == expected


def test_a_history_with_a_limit_starts_from_its_oldest_state():
    inspection = inspected(HISTORY[:3])
    assert inspection.state_at(0) == {"findings": ["A1", "A2", "A3"]}
    assert found(inspection) == [("duplicated", "/findings", 1, "researcher_b")]
    assert has_note(inspection, "part of the way")


def test_a_history_that_is_cut_off_is_refused():
    with pytest.raises(StatelabError, match="cut off"):
        inspect(recorded("langgraph-duplicated.json")[:-40])


def test_the_writes_of_one_step_land_at_its_merge():
    inspection = inspect(recorded("langgraph-reducer.json"))
    assert inspection.state_at(3) == {"findings": []}
    assert inspection.steps[2].writes[0].value == ["B1", "B2"]
    assert inspection.state_at(4) == {"findings": ["A1", "A2", "A3", "B1", "B2"]}


@pytest.mark.parametrize(
    "wrap",
    [
        lambda item: ["debug", item],
        lambda item: [[], item],
        lambda item: [[], "debug", item],
        lambda item: {"type": "debug", "ns": [], "data": item},
        lambda item: ["checkpoints" if item["type"] == "checkpoint" else "tasks", item["payload"]],
    ],
)
def test_stream_items_may_carry_their_mode_and_namespace(wrap):
    items = json.loads(recorded("langgraph-debug.json"))
    assert inspected(list(map(wrap, items))).to_json() == inspected(items).to_json()


def test_results_may_be_pairs():
    items = json.loads(recorded("langgraph-debug.json"))
    expected = inspected(items).to_json()
    for item in items:
        if item["type"] == "task_result":
            item["payload"]["result"] = list(item["payload"]["result"].items())
    assert inspected(items).to_json() == expected


def test_other_stream_modes_are_counted():
    inspection = inspected([["messages", [{}, {}]], ["updates", {"a": {"k": 1}}], ["custom", 1]])
    assert len(inspection.steps) == 1
    assert has_note(inspection, "2 items")


STREAM = [["values", {"k": 0}], ["updates", {"a": {"k": 1}}], ["values", {"k": 1}]]


@pytest.mark.parametrize(
    "item",
    [
        ["update", {}],
        [[], "Updates", {}],
        {"type": "updtaes", "ns": [], "data": {}},
        {"event": "update|sub:1", "data": {}},
    ],
)
def test_a_misspelt_mode_is_refused(item):
    with pytest.raises(StatelabError, match=r"Item 4 has the mode .* Did you mean updates"):
        inspected([*STREAM, item])


@pytest.mark.parametrize(
    ("item", "expected"),
    [(["updates", "text"], "inconclusive"), (7, "inconclusive"), (["lifecycle", {}], "green")],
)
def test_an_unreadable_item_may_hide_a_write(item, expected):
    assert verdict(inspected([*STREAM, item])) == expected


def test_a_write_that_changes_nothing_is_not_mixed_into_the_next_step():
    stream = [
        ["values", {"status": "busy"}],
        ["updates", {"a": {"status": "busy"}}],
        ["values", {"status": "busy"}],
        ["updates", {"b": {"status": "done"}}],
        ["values", {"status": "done"}],
    ]
    assert inspected(stream).findings == []


def test_a_failed_task_says_why():
    stream = [{"id": "1", "name": "a", "error": "Boom.", "result": {}, "interrupts": []}]
    assert [step.text for step in inspected(stream).steps] == ["a fails: Boom."]


@pytest.mark.parametrize(
    "frame",
    [
        lambda event, data: f"event: {event}\r\ndata: {json.dumps(data)}\r\nid: 1-0\r\n\r\n",
        lambda event, data: json.dumps([event, data, None]) + "\n",
        lambda event, data: json.dumps([event, data]) + "\n",
        lambda event, data: json.dumps({"event": event, "data": data, "id": None}) + "\n",
    ],
)
def test_the_servers_events_carry_their_mode_and_namespace(frame):
    parts = json.loads(recorded("langgraph-v2-subgraph.json"))
    stream = "".join(frame("|".join([part["type"], *part["ns"]]), part["data"]) for part in parts)
    assert inspect(stream).to_json() == inspected(parts).to_json()


def test_a_server_stream_that_ends_in_an_error_is_inconclusive():
    stream = [["values", {"k": 0}, None], ["error", {"error": "InvalidUpdateError"}, None]]
    assert "InvalidUpdateError" in inspected(stream).doubts[0].why


def test_a_lost_message_is_named_by_its_place_and_its_words():
    chat = [{"id": "0", "content": "Hi"}, {"id": "1", "content": "Draft"}]
    a, b = ([chat[1] | {"content": text}] for text in "AB")
    update = {"a": {"k": a}, "b": {"k": b}}
    stream = [["values", {"k": chat}], ["updates", update], ["values", {"k": chat[:1] + b}]]
    [finding] = inspected(stream).findings
    assert finding.text == (
        "a and b both wrote /k/1/content in the same step, and only the value from b was kept. "
        'Lost: "A".'
    )


def test_one_update_may_hold_several_nodes():
    update = {"a": {"k": {"x": "A"}}, "b": {"k": {"x": "B"}}}
    stream = [["values", {"k": {}}], ["updates", update], ["values", {"k": {"x": "B"}}]]
    assert found(inspected(stream)) == [("overwritten", "/k", 3, "a", "b")]

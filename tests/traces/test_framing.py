"""However a trace was saved, it reads the same or is refused with the cause."""

import json
import re

import pytest

from statelab import StatelabError
from statelab.traces import inspect
from tests.traces.dumps import delta, has_note, op, recorded, snapshot, sse

EVENTS = [snapshot({"title": "Café\u2028```", "n": 4}), delta(op("test", "/n", 5))]
STREAM = sse(EVENTS)
LINES = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in EVENTS)
INDENTED = [json.dumps(item, indent=2) for item in EVENTS]
SAVED = {
    "array": json.dumps(EVENTS, indent=1, sort_keys=True),
    "wrapped": json.dumps({"events": EVENTS}),
    "lines": LINES,
    "blank lines": LINES.replace("\n", "\n\n"),
    "printed": "\n".join(INDENTED),
    "BOM": LINES.encode("utf-8-sig"),
    "UTF-16 and CRLF": STREAM.replace("\n", "\r\n").encode("utf-16"),
    "fenced": f"Here it is:\n```text\n{STREAM}```\n",
    "4.0": STREAM.replace("4", "4.0"),
    "comments and fields": STREAM.replace("data: ", ": ping\n\nevent: message\nid: 1\ndata:"),
    "multi-line data": "".join("data: " + t.replace("\n", "\ndata: ") + "\n\n" for t in INDENTED),
    "no blank lines": STREAM.replace("\n\n", "\n"),
    "pings": STREAM.replace("data: ", "data: ping\n\nevent: ping\ndata: keep-alive\n\ndata: "),
    "no last newline": STREAM.rstrip(),
    "curl -i": f"HTTP/1.1 200 OK\ncontent-type: text/event-stream\n\n{STREAM}data: [DONE]\n\n",
}


@pytest.mark.parametrize("how", SAVED)
def test_it_reads_the_same(how):
    assert json.loads(inspect(SAVED[how]).to_json()) == json.loads(inspect(STREAM).to_json())


@pytest.mark.parametrize("whole", [STREAM, LINES, json.dumps(EVENTS)])
def test_a_capture_cut_anywhere_in_its_last_event_gives_the_events_before(whole):
    start = whole.index('{"type": "STATE_DELTA"')
    for end in range(start + 1, whole.rindex("}")):
        inspection = inspect(whole[:end])
        assert [step.action for step in inspection.steps] == ["snapshot"]
        assert has_note(inspection, "cut off")


@pytest.mark.parametrize("tail", ["da", "data:", "data: "])
def test_a_cut_inside_a_field_name_is_noted(tail):
    assert has_note(inspect(STREAM + tail), "cut off")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("hello", "not JSON.*ADK.*LangGraph.*AG-UI"),
        ("[]", "ADK.*LangGraph.*AG-UI"),
        ('{"compilerOptions": {"strict": true}}', "not a trace"),
        ('[{"name": "x", "size": 1}]', "not a trace"),
        ('{"format": "statelab.replay"}', "a replay"),
        (recorded("adk-shared-key.json")[:-90], "cut off"),
        ('data: {"type": "RUN_ST', "cut off"),
        (STREAM + "data: {oops}\n\n" + STREAM, "line 5"),
        (STREAM + 'data: {"a": \n\n' + STREAM, "line 5"),
        (LINES + '{"a": 1,, }\n' + LINES, "line 3"),
        (LINES + "Done in 2 s\n", "Line 3 is not JSON: 'Done in 2 s'"),
        (STREAM + "\x1b[32m" + STREAM, 'Line 5 has .* before its "data:"'),
        ("{'node': {'items': []}}", "Python's printed form"),
        ("[StateSnapshot(values={}, next=())]", "Python's printed form"),
        (LINES + '{"a": 1, "a": 2}', "duplicate key"),
        (STREAM + "data: " + "[" * 5000, "100 levels"),
        (LINES + "[" * 5000, "100 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(StatelabError, match=cause):
        inspect(text)


def test_a_file_over_the_limit_names_the_way_out():
    with pytest.raises(StatelabError, match=r"1 MB.*`statelab inspect` reads up to 200 MB.*limit="):
        inspect(STREAM + ":" * 1_000_000, limit=1_000_000)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('{"eval_set_id": "a", "eval_cases": []}', "ADK eval set.*model_dump_json"),
        ('{"evalSetId": "a", "evalCases": []}', "ADK eval set"),
        ('{"resourceSpans": []}', "OpenTelemetry.*get_state_history"),
        ('{"name": "a", "context": {}, "start_time": "1", "attributes": {}}', "OpenTelemetry"),
        ('{"messages": [], "files": {}}', "result of invoke.*updates"),
        ('{"plan": {"a": 1}}\n{"plan": {"a": 2}}', "values"),
        ('event: events\ndata: {"event": "on_chain_start", "data": {}}\n\n', "astream_events"),
        ("('updates', {'a': {}})", "printed"),
        ("StreamPart(event='values', data={})", "printed"),
    ],
)
def test_another_kind_of_file_is_named(text, name):
    try:
        said = inspect(text).notes[0]
    except StatelabError as refusal:
        said = str(refusal)
    assert re.search(name, said)

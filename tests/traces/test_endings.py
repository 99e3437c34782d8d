"""Tool calls with no result, and runs that end badly or not at all."""

import pytest

from statelab.traces.inspection import CHECK_THE_CODE
from statelab.traces.view import overview
from statelab.traces.view.findings import page
from statelab.traces.view.selection import Selection
from tests.traces.dumps import delta, event, inspected, op, snapshot, verdict

FINISH = {"type": "RUN_FINISHED", "threadId": "t", "runId": "r"}
CALL = {"type": "TOOL_CALL_START", "toolCallId": "c", "toolCallName": "book"}
RESULT = {"type": "TOOL_CALL_RESULT", "toolCallId": "c"}
ASKED = {"role": "assistant", "toolCalls": [{"id": "c", "function": {"name": "book"}}]}
ANSWER = {"role": "tool", "toolCallId": "c"}
OPENING = {"log": [], "draft": "Old"}
FILLED, EMPTIED = snapshot(OPENING | {"log": ["dug"]}), snapshot(OPENING)


def start(**given):
    return FINISH | {"type": "RUN_STARTED", "input": {"state": OPENING, **given}}


def finish(kind, **more):
    return FINISH | {"outcome": {"type": kind, **more}}


def reported(records):
    inspection = inspected(records)
    unended = ["never finished" for doubt in inspection.doubts if "never finished" in doubt.why]
    assert inspection.ok
    return [finding.kind for finding in inspection.findings] + unended


PENDING = finish("success", pendingToolCallIds=["c"])
STREAMS = {
    "answered": ([CALL, RESULT, FINISH], []),
    "unanswered": ([CALL, FINISH], ["unanswered"]),
    "answered in messages": (
        [CALL, {"type": "MESSAGES_SNAPSHOT", "messages": [ANSWER]}, FINISH],
        [],
    ),
    "left to the client": ([CALL, PENDING], []),
    "a tool of the client": ([FINISH, start(tools=[{"name": "book"}]), CALL, FINISH], []),
    "paused": ([CALL, finish("interrupt")], []),
    "the client answers": ([CALL, PENDING, start(messages=[ASKED, ANSWER]), FINISH], []),
    "the client goes on": ([CALL, PENDING, start(messages=[ASKED]), FINISH], ["unanswered"]),
    "a broken history": ([FINISH, start(messages=[ASKED]), FINISH], ["unanswered"]),
    "no end": ([], ["never finished"]),
    "started again": ([start(), FINISH], ["unfinished"]),
    "error": ([{"type": "RUN_ERROR", "message": "Boom"}], ["unfinished"]),
    "cancelled": ([CALL, finish("cancelled")], ["unanswered", "unfinished"]),
    "another run id": ([FINISH | {"runId": "s"}], ["mixed_runs"]),
    "another thread id": ([FINISH | {"threadId": "u"}], ["mixed_runs"]),
    "emptied": ([FILLED, EMPTIED, FINISH], ["dropped"]),
    "emptied twice": ([FILLED, EMPTIED, EMPTIED, FINISH], ["dropped"]),
    "left out": ([FILLED, snapshot({"draft": "Old"}), FINISH], ["dropped"]),
    "a delta emptied": ([delta(op("add", "/log/-", "dug")), EMPTIED, FINISH], ["dropped"]),
    "filled again": ([FILLED, EMPTIED, FILLED, FINISH], []),
    "emptied before more work": ([FILLED, EMPTIED, CALL, RESULT, FINISH], []),
    "the input emptied": ([snapshot(OPENING | {"draft": ""}), FINISH], []),
}


@pytest.mark.parametrize("name", STREAMS)
def test_an_agui_run(name):
    events, expected = STREAMS[name]
    assert reported([start(), *events]) == expected


def tool(kind, **more):
    return event("a", {}) | {"content": {"parts": [{kind: {"id": "c", "name": "book"}}]}} | more


ADK_CALL, ADK_RESULT = tool("functionCall"), tool("functionResponse")
ABORTED = tool("functionResponse", errorCode="INVOCATION_ABORTED")
NEXT_TURN = [event("user", {}, invocation="2"), event("a", {"k": 1}, invocation="2")]
SESSIONS = {
    "answered": ([ADK_CALL, ADK_RESULT, event("a", {})], []),
    "unanswered": ([ADK_CALL, *NEXT_TURN], ["unanswered"]),
    "one id twice": ([ADK_CALL, ADK_CALL, ADK_RESULT, event("a", {})], ["unanswered"]),
    "long-running": ([tool("functionCall", longRunningToolIds=["c"])], []),
    "rewound": ([ADK_CALL, event("user", {}, None, "2", rewindBeforeInvocationId="1")], []),
    "no reply": ([ADK_CALL, ADK_RESULT], ["never finished"]),
    "half a reply": ([event("a", {}) | {"partial": True}], ["never finished"]),
    "aborted": ([ADK_CALL, ABORTED], ["unfinished"]),
    "aborted with a result": ([ADK_CALL, ABORTED, *NEXT_TURN], []),
    "failed": ([event("a", {}) | {"errorCode": "SAFETY"}, *NEXT_TURN], ["unfinished"]),
    "failed and tried again": ([event("a", {}) | {"errorCode": "503"}, event("a", {})], []),
}


@pytest.mark.parametrize("name", SESSIONS)
def test_an_adk_invocation(name):
    events, expected = SESSIONS[name]
    assert reported([event("user", {}), *events]) == expected


@pytest.mark.parametrize("ask", [ASKED, {"kwargs": {"tool_calls": [{"id": "c", "name": "book"}]}}])
def test_a_langgraph_state_alone_shows_a_call_with_no_result(ask):
    [finding] = inspected([{"values": {"chat": [ask]}, "next": []}]).findings
    assert (finding.kind, finding.path) == ("unanswered", "/chat")
    assert "book" in finding.text


def test_a_langgraph_result_answers_only_one_call_with_its_id():
    assert reported([{"values": {"chat": [ASKED, ASKED, ANSWER]}, "next": []}]) == ["unanswered"]
    assert reported([{"values": {"copy": [ASKED], "chat": [ASKED, ANSWER]}, "next": []}]) == []


@pytest.mark.parametrize("ending", [[], [CALL, FINISH], [FINISH]])
def test_only_an_amber_answer_points_to_checking_the_code(ending):
    inspection = inspected([start(), FILLED, *ending])
    amber = verdict(inspection) != "green"
    assert amber == (ending != [FINISH]) == (CHECK_THE_CODE in inspection.notes)
    assert amber == ("statelab check agent.py" in overview(Selection(inspection))["doubts"])
    assert inspection.assurance.count(".") == 1


def test_a_writer_that_drops_its_own_item_is_named_once():
    inspection = inspected([start(), *STREAMS["a delta emptied"][0]])
    assert page(Selection(inspection), 0)["markup"].count("<bdi") == 1


def test_a_langgraph_step_that_was_never_saved():
    task = {"id": "1", "name": "work", "result": {"k": 1}}
    assert reported([{"values": {"k": 0}, "next": [], "tasks": [task]}]) == ["never finished"]

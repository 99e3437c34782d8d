"""Faults that people report on ADK, and correct agents that look like them."""

import asyncio
import copy
import json
from contextlib import suppress

import pytest
from google.adk import Context, Event, Workflow
from google.adk.agents import BaseAgent, LlmAgent, LoopAgent
from google.adk.tools import FunctionTool, LongRunningFunctionTool
from google.adk.workflow import START, JoinNode, node
from google.genai import types

from tests.conformance.adk import Session
from tests.conformance.one_turn import ScriptedModel
from tests.conformance.recordings.adk_sessions import dump, parallel, sequence, step, writer
from tests.conformance.researchers import adk_event
from tests.conformance.turns import Turns
from tests.traces.dumps import inspected, verdict


def editor(name, edit, turns):
    class Editor(BaseAgent):
        async def _run_async_impl(self, ctx):
            async with turns.of(name):
                read = copy.deepcopy(ctx.session.state["k"])
            async with turns.of(name):
                yield adk_event(self, ctx, {"k": edit(read, name)})

    return Editor(name=name)


def two_branches(start, edit, schedule, *, logged):
    turns = Turns(schedule)
    both = parallel("both", editor("a", edit, turns), editor("b", edit, turns))
    root = sequence("root", writer("plan", k=start), both) if logged else both
    return verdict(inspected(dump(Session(root, None if logged else {"k": start}).run())))


def tick(tasks, name):
    return [task | {"done": task["done"] or task["task"] == name} for task in tasks]


TASKS = [{"task": name, "done": False} for name in "abc"]
#: The opening value, each branch's edit, and the verdicts on a fresh and a stale read.
EDITS = {
    "count": (0, lambda n, _: n + 1, "warning", "inconclusive"),
    "spend": (100, lambda n, name: n - {"a": 30, "b": 50}[name], "warning", "warning"),
    "append": (["seed"], lambda items, name: [*items, name], "green", "error"),
    "log": ("Go.", lambda text, name: f"{text}\n{name} is done", "green", "error"),
    "tick a list": (TASKS, tick, "warning", "warning"),
    "tick a dict": (dict.fromkeys("abc", "todo"), lambda d, n: d | {n: "done"}, "green", "warning"),
    "take": (["x", "y", "z"], lambda items, _: items[1:], "green", "inconclusive"),
}


@pytest.mark.parametrize("name", EDITS)
def test_two_branches_edit_one_key(name):
    start, edit, fresh, stale = EDITS[name]
    assert two_branches(start, edit, "aabb", logged=True) == fresh
    assert two_branches(start, edit, "abab", logged=True) == stale
    # With no record of the opening value, a fresh read cannot always be cleared.
    assert two_branches(start, edit, "aabb", logged=False) in (fresh, "warning")
    # Nor is a stale read proved, because the later branch may have edited what it read.
    assert two_branches(start, edit, "abab", logged=False) == stale.replace("error", "warning")


@pytest.mark.parametrize("at_once", [True, False])
def test_sub_branches_look_the_same_in_sequence_and_at_once(at_once):
    @node(rerun_on_resume=True)
    async def driver(ctx: Context):
        runs = [ctx.run_node(step(name, draft=name), use_sub_branch=True) for name in "ab"]
        await asyncio.gather(*runs) if at_once else [await run for run in runs]

    session = Session(Workflow(name="flow", edges=[(START, driver)])).run()
    assert verdict(inspected(dump(session))) == "warning"


@pytest.mark.parametrize(
    ("start", "edit"),
    [
        ({"n": 0, "by": ""}, lambda seen, name: {"n": seen["n"] + 1, "by": name}),
        (dict.fromkeys("abc", 1), lambda seen, name: {k: 1 for k in seen if k != name}),
        (["x", "y"], lambda seen, name: [*seen[1:], name]),
        ("0", lambda seen, _: str(int(seen) + 1)),
        ("[]", lambda seen, name: json.dumps([*json.loads(seen), name])),
        (1, lambda seen, _: seen - 1),
    ],
)
@pytest.mark.parametrize("logged", [True, False])
def test_a_fresh_read_is_no_error_and_a_stale_one_is_not_green(start, edit, logged):
    assert two_branches(start, edit, "aabb", logged=logged) != "error"
    assert two_branches(start, edit, "abab", logged=logged) != "green"


@pytest.mark.parametrize("first", ["aside", "after"])
def test_a_lane_that_the_join_does_not_wait_for(first):
    def waits(name, **state):
        async def work():
            async with turns.of(name):
                return Event(state=state)

        return node(work, name=name)

    turns = Turns(["aside", "a", "after"] if first == "aside" else ["a", "after", "aside"])
    joined = (
        START,
        (waits("a", x=1), step("b", y=1)),
        JoinNode(name="join"),
        waits("after", k="Z"),
    )
    flow = Workflow(name="flow", edges=[joined, (START, waits("aside", k="C"))])
    assert verdict(inspected(dump(Session(flow).run()))) == "warning"


def test_a_loop_and_a_later_turn_log_the_same_words():
    log = editor("a", lambda items, _: [*items, "think", "act"], Turns("a" * 8))
    session = Session(LoopAgent(name="loop", max_iterations=2, sub_agents=[log]), {"k": []})
    assert verdict(inspected(dump(session.run("one", "two")))) == "warning"


@pytest.mark.parametrize(
    ("how", "expected"),
    [
        ("answer", []),
        ("wait", []),
        ("confirm", []),
        ("cancel", ["unfinished"]),
        ("raise", ["unanswered", "unfinished"]),
    ],
)
def test_a_run_that_stops_inside_a_tool(how, expected):
    async def book():
        if how == "cancel":
            running[0].cancel()
            await asyncio.Event().wait()
        if how == "raise":
            raise LookupError("No table")
        return None if how == "wait" else "booked"

    async def run():
        running.append(asyncio.current_task())
        await session.invoke()

    tool = FunctionTool(book, require_confirmation=how == "confirm")
    model = ScriptedModel(calls=[types.Part.from_function_call(name="book", args={})])
    tools = [LongRunningFunctionTool(book) if how == "wait" else tool]
    session, running = Session(LlmAgent(name="host", model=model, tools=tools)), []
    with suppress(asyncio.CancelledError, LookupError):
        asyncio.run(run())
    inspection = inspected(dump(session))
    assert [finding.kind for finding in inspection.findings] == expected
    assert not any("never finished" in doubt.why for doubt in inspection.doubts)

"""Losses that the real AG-UI client lets happen, captured with the documented recipe."""

from functools import cache

import pytest
from ag_ui import core

from statelab.traces import inspect
from tests.conformance.lesson_code import node
from tests.conformance.recordings.agui_streams import RUN, encoded
from tests.traces.dumps import op, verdict

PLAN = {"title": "Spring", "note": "Net it", "seeds": ["kale", "leek"]}
RETITLE = op("replace", "/title", "Beds")


def snapshot(by=None, **changed):
    return core.StateSnapshotEvent(snapshot=PLAN | changed, subagent_run_id=by)


def delta(*operations, by=None):
    return core.StateDeltaEvent(delta=list(operations), subagent_run_id=by)


def calls(*numbers):
    return [
        event
        for n in numbers
        for event in (
            core.ToolCallStartEvent(tool_call_id=n, tool_call_name="sow"),
            core.ToolCallEndEvent(tool_call_id=n),
        )
    ]


def result(number):
    return core.ToolCallResultEvent(tool_call_id=number, message_id=f"m{number}", content="ok")


def two_scouts(*events):
    started = [core.SubagentStartedEvent(subagent_run_id=n, name="scout") for n in "12"]
    return [*started, *events, *(core.SubagentFinishedEvent(subagent_run_id=n) for n in "12")]


PEA, BEAN = (snapshot(seeds=[*PLAN["seeds"], seed]) for seed in ("pea", "bean"))
BOTH = snapshot(seeds=[*PLAN["seeds"], "pea", "bean"])
#: The person's edit after a first run, the events of the second, and the verdict.
PROGRAMS = {
    "edit undone": ({"title": "Mine"}, [snapshot()], "warning"),
    "edit kept": ({"title": "Mine"}, [snapshot(title="Mine", bed=1)], "green"),
    "edit replaced": ({"title": "Mine"}, [delta(RETITLE)], "warning"),
    "edit tested": ({"title": "Mine"}, [delta(op("test", "/title", "Mine"), RETITLE)], "green"),
    "guard held": ({"title": "Mine"}, [delta(op("test", "/title", "Spring"), RETITLE)], "warning"),
    "cleared text filled": ({"note": ""}, [delta(op("replace", "/note", "No"))], "warning"),
    "order undone": ({"seeds": ["leek", "kale"]}, [snapshot()], "warning"),
    "deltas undone": ({}, [delta(RETITLE), delta(RETITLE | {"value": "B"}), snapshot()], "warning"),
    "parallel tools": ({}, [*calls("1", "2"), result("1"), PEA, result("2"), BEAN], "warning"),
    "tools agree": ({}, [*calls("1", "2"), result("1"), PEA, result("2"), BOTH], "inconclusive"),
    "state before result": ({}, [*calls("1", "2"), PEA, result("1"), BEAN, result("2")], "warning"),
    "tools merged": ({}, [*calls("1", "2"), result("1"), result("2"), BEAN], "inconclusive"),
    "subagents": ({}, two_scouts(snapshot("1", title="A"), snapshot("2", title="B")), "warning"),
}


@cache
def captured():
    def run(*events):
        return encoded(core.RunStartedEvent(**RUN), *events, core.RunFinishedEvent(**RUN))

    return node(
        """
        const { dump } = await import("./dump_agui.mjs");
        const { client } = await import("./client.mjs");
        console.warn = () => {};
        const captures = {};
        for (const [name, [first, edit, second]] of Object.entries(given)) {
          const before = client(first);
          const opening = await dump(before);
          const after = client(second, { ...before.state, ...edit });
          captures[name] = `${opening}\\n${await dump(after)}`;
        }
        return captures;
        """,
        {
            name: (run(snapshot()), edit, run(*events))
            for name, (edit, events, _) in PROGRAMS.items()
        },
    )


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_verdict(name):
    assert verdict(inspect(captured()[name])) == PROGRAMS[name][2]

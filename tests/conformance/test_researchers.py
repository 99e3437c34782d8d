"""Under every choice, the real frameworks report what the researchers lab reports."""

import asyncio
from dataclasses import asdict, replace
from itertools import product

import pytest
from langgraph.errors import InvalidUpdateError
from pydantic_core import to_json

import statelab
from labs.researchers.model import Researchers
from statelab.core.runner import set_up
from statelab.traces import inspect
from tests.conformance.adk import Session
from tests.conformance.researchers import (
    Research,
    adk_parallel_agent,
    adk_workflow,
    langgraph_graph,
)
from tests.conformance.schedules import schedules

CHOICES = [
    Research(*choice)
    for choice in product(
        ["shared", "distinct"], ["replace", "append"], ["parallel", "sequential"], "ab"
    )
]
# Each branch takes each of its sizes once.
SIZES = [(3, 2), (1, 1), (2, 6), (4, 5), (5, 3), (6, 4)]

each_choice = pytest.mark.parametrize(
    "choice", CHOICES, ids=lambda choice: "-".join(list(asdict(choice).values())[:4])
)
each_engine = pytest.mark.parametrize("engine", [adk_workflow, adk_parallel_agent])


def expected_findings(choice, verdict):
    if verdict == "findings_lost":
        return ["overwritten" if choice.execution == "parallel" else "dropped"]
    return ["duplicated"] if verdict == "findings_duplicated" else []


def check_adk(engine, choice, schedule=None):
    replay = statelab.run("researchers", asdict(choice), schedule)
    turns = [actor for actor in replay.schedule if actor != "workflow"]
    stored = Session(engine(choice, turns)).run().stored
    expected = replay.steps[-1].state["state"] | {"report": replay.outcome.metrics["report"]}
    assert stored.state == expected
    found = [finding.kind for finding in inspect(stored.model_dump_json()).findings]
    assert found == expected_findings(choice, replay.outcome.verdict)


@each_choice
@each_engine
def test_adk_agrees_for_every_number_of_findings(engine, choice):
    for a, b in SIZES:
        check_adk(engine, replace(choice, findings_a=a, findings_b=b))


@each_choice
@each_engine
def test_adk_agrees_under_every_schedule(engine, choice):
    every = list(schedules(set_up(Researchers, asdict(choice))))
    assert len(every) == (6 if choice.execution == "parallel" else 1)
    for schedule in every:
        check_adk(engine, choice, schedule)


@each_choice
@pytest.mark.parametrize("merge", ["reject", "reducer"])
def test_langgraph_agrees_for_every_number_of_findings(merge, choice):
    thread = {"configurable": {"thread_id": "thread"}}
    for a, b in SIZES:
        sized = replace(choice, merge=merge, findings_a=a, findings_b=b)
        replay, graph = statelab.run("researchers", asdict(sized)), langgraph_graph(sized)
        if replay.outcome.verdict == "run_rejected":
            with pytest.raises(InvalidUpdateError):
                asyncio.run(graph.ainvoke({}, thread))
        else:
            report = {"report": replay.outcome.metrics["report"]}
            assert (
                asyncio.run(graph.ainvoke({}, thread)) == replay.steps[-1].state["state"] | report
            )
        trace = to_json(list(graph.get_state_history(thread)), fallback=str)
        found = [finding.kind for finding in inspect(trace).findings]
        assert found == expected_findings(sized, replay.outcome.verdict)


def test_adk_deprecates_its_parallel_and_sequential_agents():
    with pytest.warns(DeprecationWarning, match="Workflow") as warnings:
        adk_parallel_agent(Research())
    assert {str(warning.message).split()[0] for warning in warnings} >= {
        "ParallelAgent",
        "SequentialAgent",
    }

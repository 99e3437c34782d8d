"""Concurrent `ainvoke` calls on one LangGraph thread, on every schedule, against the lab."""

import asyncio
from functools import cache

import pytest
from langchain_core.messages import AIMessage
from pydantic_core import to_json

import statelab
from statelab.authoring.catalog import BUILT_IN
from statelab.core.runner import play, set_up
from tests.conformance.lesson_code import load
from tests.conformance.schedules import schedules
from tests.conformance.scripts import check, verdicts
from tests.conformance.tally import check_inspector

code = load("labs/one-thread/code/langgraph_thread.py")
DESIGNS = ("unguarded", "reject", "enqueue")
SUMMARISERS = {
    "": {},
    "plain": {"summariser": True},
    "conditional": {"summariser": True, "conditional": True},
}


def thread_of(graph):
    return tuple(message.content for message in graph.get_state(code.THREAD).values["messages"])


@cache
def endings(design, summariser, durability):
    """A graph for each way that the thread and the refused questions can end."""
    settings = {"design": design, "summariser": summariser, "durability": durability}
    found, kept = check("thread_in_langgraph", "(graph, refused)", **settings)
    assert found.complete
    return {(thread_of(graph), tuple(refused)): graph for graph, refused in kept}


@pytest.mark.parametrize("summariser", SUMMARISERS)
@pytest.mark.parametrize("design", DESIGNS)
def test_a_graph_that_saves_on_exit_ends_with_exactly_the_labs_threads(design, summariser):
    lab = set_up(BUILT_IN.lab("one-thread"), {"design": design, **SUMMARISERS[summariser]})
    ends = [lab.snapshot(play(lab, schedule).states[-1]) for schedule in schedules(lab)]
    expected = {(tuple(end["thread"]), tuple(end.get("refused", ()))) for end in ends}
    assert set(endings(design, summariser, "exit")) == expected


@pytest.mark.parametrize("summariser", SUMMARISERS)
@pytest.mark.parametrize("design", DESIGNS)
def test_a_graph_that_saves_every_step_has_the_labs_verdicts(design, summariser):
    lab = statelab.explore("one-thread", {"design": design, **SUMMARISERS[summariser]})
    assert verdicts("thread_in_langgraph", design=design, summariser=summariser) == {*lab.verdicts}


def test_it_can_then_keep_a_question_and_lose_only_the_answer():
    assert (("Q1", "Q2", "A2"), ()) in endings("unguarded", "", "async")


def test_two_calls_at_once_fork_the_thread_and_the_history_has_both_branches():
    async def answer(messages):
        await asyncio.sleep(0.01)
        return AIMessage({"Hotel?": "Sol", "Train?": "9:05"}[messages[-1].content])

    graph = code.build(answer)
    asyncio.run(code.two_at_once(graph))
    assert thread_of(graph) in (("Hotel?", "Sol"), ("Train?", "9:05"))
    history = graph.get_state_history(code.THREAD)
    assert {m.content for past in history for m in past.values["messages"]} >= {"Sol", "9:05"}


def test_the_inspector_gives_no_false_verdict():
    runs = [
        (
            to_json(list(graph.get_state_history(code.THREAD)), fallback=str),
            len(thread) + 2 * len(refused) < 4,
        )
        for design in DESIGNS
        for durability in ("exit", "async")
        for (thread, refused), graph in endings(design, "", durability).items()
    ]
    check_inspector("One thread, LangGraph", runs)

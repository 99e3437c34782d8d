"""LangGraph's subgraphs hand back what the lab's subagents do, in every design and schedule."""

import asyncio
import operator
from functools import cache
from itertools import product
from typing import Annotated, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from pydantic_core import to_json

from labs.subagents.model import EDITS, Subagents
from statelab.core.runner import play, set_up
from tests.conformance.lesson_code import load
from tests.conformance.schedules import schedules
from tests.conformance.tally import check_inspector

code = load("labs/subagents/code/langgraph_subagents.py")
FILES = {"app": "old", "docs": "old"}


class Notes(TypedDict):
    notes: Annotated[list[str], operator.add]


def one_node(schema, node):
    return StateGraph(schema).add_node("work", node).add_edge(START, "work").compile()


def node_for(design, work, name):
    if work == "list":
        graph = one_node(Notes, lambda _: {"notes": [name.upper()]})
        if design == "whole_state":
            return graph
        return lambda state: {"notes": graph.invoke(state)["notes"][len(state["notes"]) :]}
    graph = code.subagent("docs" if (work, name) == ("two_files", "b") else "app", EDITS[name])
    wrap = {"changes_only": code.changes_only, "three_way": code.proposing}.get(design)
    return wrap(graph) if wrap else graph


@cache
def real_run(design, work, order, overlap):
    """The parent's final state, and a dump. `order` is that in which the subagents hand back."""
    merges = design == "three_way" and work != "list"
    parent = StateGraph(Notes if work == "list" else code.Merging if merges else code.State)
    # Parallel results are merged in the order of the nodes' names.
    nodes = {f"{rank}_{name}": node_for(design, work, name) for rank, name in enumerate(order)}
    before = [START]
    for stage in [list(nodes)] if overlap else [[name] for name in nodes]:
        for name in stage:
            parent.add_node(name, nodes[name]).add_edge(before[0], name)
        before = stage
        if merges:
            before = [f"merge_{stage[0]}"]
            parent.add_node(before[0], code.merge).add_edge(stage, before[0])
    graph, thread = parent.compile(InMemorySaver()), {"configurable": {"thread_id": "parent"}}
    opening = {"notes": ["task"]} if work == "list" else {"files": FILES}
    stream = list(graph.stream(opening, thread, stream_mode="debug", subgraphs=True))
    return graph.get_state(thread).values, to_json(stream, fallback=str)


def test_subgraphs_end_each_schedule_as_the_lab_does():
    dumps = {}
    designs, works = ["whole_state", "changes_only", "three_way"], ["two_files", "one_file", "list"]
    for design, work in product(designs, works):
        lab = set_up(Subagents, {"design": design, "work": work})
        for schedule in schedules(lab):
            run = play(lab, schedule)
            order = tuple(s.actor for s in run.timeline().steps if s.action == "hand_back")
            state, dump = real_run(design, work, order, overlap=len(set(schedule[:3])) > 1)
            expected = lab.snapshot(run.states[-1])
            assert {key: state[key] for key in expected} == expected
            dumps[dump] = run.outcome.verdict in ("edit_lost", "doubled")
    check_inspector("Subagents, LangGraph", dumps.items())


def test_the_lessons_parent_loses_the_first_edit():
    assert code.whole_state() == {"files": {"app": "old", "docs": "old+B"}}


def test_the_name_decides_even_if_that_subagent_finishes_last():
    async def run():
        b_has_edited = asyncio.Event()

        async def slow(_):
            await b_has_edited.wait()
            return {"files": {"app": "old+A"}}

        parent = StateGraph(code.State)
        parent.add_node("b", code.subagent("docs", "+B")).add_node("a", one_node(code.State, slow))
        graph = parent.add_edge(START, "b").add_edge(START, "a").compile()
        async for mode, chunk in graph.astream({"files": FILES}, stream_mode=["updates", "values"]):
            if mode == "updates" and "b" in chunk:
                b_has_edited.set()
        return chunk

    assert asyncio.run(asyncio.wait_for(run(), 30)) == {"files": {"app": "old", "docs": "old+B"}}


def test_add_messages_does_not_double_what_a_subgraph_inherits():
    parent = one_node(MessagesState, one_node(MessagesState, lambda _: {"messages": ["A"]}))
    assert [m.content for m in parent.invoke({"messages": ["task"]})["messages"]] == ["task", "A"]

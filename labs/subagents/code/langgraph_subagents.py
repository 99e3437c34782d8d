"""Subagents as LangGraph subgraphs, and three ways for them to hand their work back."""

import operator
from collections.abc import Callable
from typing import Annotated, TypedDict

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Overwrite


# region subagent
class State(TypedDict):
    files: Annotated[dict[str, str], operator.or_]


def subagent(file: str, edit: str) -> CompiledStateGraph:
    def work(state: State) -> State:
        return {"files": {file: state["files"][file] + edit}}  # One file.

    graph = StateGraph(State).add_node(work).add_edge(START, "work")
    return graph.compile()
    # endregion


def whole_state() -> State:
    # region whole_state
    parent = StateGraph(State)
    parent.add_node("a", subagent("app", "+A"))
    parent.add_node("b", subagent("docs", "+B"))
    parent.add_edge(START, "a").add_edge(START, "b")

    # Gives B's docs, and the old app.
    return parent.compile().invoke({"files": {"app": "old", "docs": "old"}})
    # endregion


# region changes_only
def changes_only(subagent: CompiledStateGraph) -> Callable:
    def node(state: State) -> State:
        base, edited = state["files"], subagent.invoke(state)["files"]
        names = [name for name in edited if edited[name] != base.get(name)]
        return {"files": {name: edited[name] for name in names}}

    return node  # parent.add_node("a", changes_only(subagent("app", "+A")))
    # endregion


class Merging(State):
    proposals: Annotated[list[list[str]], operator.add]
    conflicts: Annotated[list[str], operator.add]


def proposing(subagent: CompiledStateGraph) -> Callable:
    def node(state: State) -> dict:
        changes = changes_only(subagent)(state)["files"]
        return {"proposals": [[name, state["files"][name], changes[name]] for name in changes]}

    return node


# region three_way
def merge(state: Merging) -> dict:
    files, conflicts = dict(state["files"]), []
    for name, base, edited in state["proposals"]:
        if files[name] == base:
            files[name] = edited
        else:
            conflicts.append(edited)
    none_left = Overwrite([])  # This goes past the reducer.
    return {"files": files, "conflicts": conflicts, "proposals": none_left}
    # endregion

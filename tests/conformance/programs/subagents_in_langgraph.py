import asyncio
import os

import langgraph_subagents as lesson
from langgraph.graph import START, StateGraph

design, work = os.environ.get("DESIGN", "whole_state"), os.environ.get("WORK", "two_files")
wrap = {"changes_only": lesson.changes_only, "three_way": lesson.proposing}.get(design)

parent = StateGraph(lesson.Merging)
for name, file in ("A", "app"), ("B", "docs" if work == "two_files" else "app"):
    subagent = lesson.subagent(file, f"+{name}")
    parent.add_node(name, wrap(subagent) if wrap else subagent).add_edge(START, name)
parent.add_node(lesson.merge).add_edge(["A", "B"], "merge")


async def main():
    state = await parent.compile().ainvoke({"files": {"app": "old", "docs": "old"}})
    edits = "".join([*state["files"].values(), *state["conflicts"]]).count("+")
    verdict = "edit_lost" if edits < 2 else "conflict" if state["conflicts"] else "ok"
    assert verdict == "ok", f"The parent has {state}."


asyncio.run(main())

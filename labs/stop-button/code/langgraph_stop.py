"""Three ways to run one turn of a LangGraph agent that a Stop button may cancel."""

import asyncio

from langchain_core.messages import ToolMessage
from langgraph.graph.state import CompiledStateGraph as Graph

THREAD = {"configurable": {"thread_id": "chat"}}


# region no_result
async def turn(agent: Graph, text: str) -> None:
    # Stop cancels this task. By then the thread may hold the model's
    # call. The tool's result is saved only if the tool returns.
    await agent.ainvoke({"messages": [text]}, THREAD)
    # endregion


# region record_cancelled
async def record_cancelled(agent: Graph, text: str) -> None:
    try:
        await turn(agent, text)
    except asyncio.CancelledError:
        chat = (await agent.aget_state(THREAD)).values.get("messages")
        for call in getattr(chat and chat[-1], "tool_calls", []):
            # This is a guess: the table may be booked.
            result = ToolMessage("Cancelled.", tool_call_id=call["id"])
            await agent.aupdate_state(THREAD, {"messages": result}, "tools")
        raise
    # endregion


# region finish_first
async def finish_first(agent: Graph, text: str) -> None:
    # Shield the run, not the tool: it is the run that saves the result.
    run = asyncio.create_task(turn(agent, text))
    try:
        await asyncio.shield(run)
    except asyncio.CancelledError:
        await run  # Stop now takes as long as the rest of the turn.
        raise
    # endregion

"""Two messages and a summariser share one LangGraph thread."""

import asyncio
from collections.abc import Awaitable, Callable

from langchain_core.messages import AnyMessage, RemoveMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.message import REMOVE_ALL_MESSAGES
from langgraph.graph.state import CompiledStateGraph as Graph

Model = Callable[[list[AnyMessage]], Awaitable[AnyMessage]]


class ThreadBusyError(Exception):
    """The user must send the message again."""


def build(model: Model) -> Graph:
    async def agent(state: MessagesState) -> MessagesState:
        return {"messages": [await model(state["messages"])]}

    graph = StateGraph(MessagesState).add_node(agent).add_edge(START, "agent")
    return graph.compile(InMemorySaver())


# region unguarded
THREAD: RunnableConfig = {"configurable": {"thread_id": "chat"}}


async def run(graph: Graph, question: str) -> None:
    await graph.ainvoke({"messages": [question]}, THREAD)


async def two_at_once(graph: Graph) -> None:
    await asyncio.gather(run(graph, "Hotel?"), run(graph, "Train?"))
    # endregion


# region guarded
async def enqueue(graph: Graph, question: str, turn: asyncio.Lock) -> None:
    async with turn:  # One lock for each thread.
        await run(graph, question)


async def reject(graph: Graph, question: str, turn: asyncio.Lock) -> None:
    if turn.locked():
        raise ThreadBusyError(question)
    await enqueue(graph, question, turn)
    # endregion


async def summarise(graph: Graph, model: Model) -> None:
    seen = await graph.aget_state(THREAD)
    if seen.values:
        summary = await model(seen.values["messages"])
        await graph.aupdate_state(
            THREAD, {"messages": [RemoveMessage(REMOVE_ALL_MESSAGES), summary]}
        )


async def summarise_if_unchanged(graph: Graph, model: Model, turn: asyncio.Lock) -> None:
    # region conditional
    seen = await graph.aget_state(THREAD)
    if seen.values:
        summary = await model(seen.values["messages"])
        new = [RemoveMessage(REMOVE_ALL_MESSAGES), summary]
        async with turn:
            now = await graph.aget_state(THREAD)
            if now.config == seen.config:  # The same checkpoint.
                await graph.aupdate_state(THREAD, {"messages": new})
    # endregion

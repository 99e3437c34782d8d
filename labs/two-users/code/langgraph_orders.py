"""One compiled LangGraph graph answers every user's question about their orders."""

import asyncio
from dataclasses import dataclass

from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph as Graph
from langgraph.runtime import Runtime

ORDERS = {"ana": "a lamp", "ben": "a bicycle"}


async def call_the_model() -> None:
    await asyncio.sleep(0.01)


# region on_the_agent
class Agent:
    user = ""

    async def answer(self, state: MessagesState) -> dict:
        await call_the_model()  # Another request sets self.user.
        return {"messages": [("ai", ORDERS[self.user])]}

    async def ask(self, graph: Graph, user: str) -> dict:
        self.user = user
        return await graph.ainvoke({"messages": ["My orders?"]})
        # endregion


def graph_of(agent: Agent) -> Graph:
    return StateGraph(MessagesState).add_node(agent.answer).add_edge(START, "answer").compile()


# region runtime_context
@dataclass
class Request:
    user: str


async def answer(state: MessagesState, runtime: Runtime[Request]) -> dict:
    await call_the_model()
    return {"messages": [("ai", ORDERS[runtime.context.user])]}


async def ask(graph: Graph, user: str) -> dict:
    question = {"messages": ["My orders?"]}
    return await graph.ainvoke(question, context=Request(user))
    # endregion


def graph_with_context() -> Graph:
    graph = StateGraph(MessagesState, context_schema=Request)
    return graph.add_node(answer).add_edge(START, "answer").compile()

"""A LangGraph node emails a receipt, and stops to ask a person."""

from collections.abc import Callable
from typing import TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command, interrupt

THREAD = {"configurable": {"thread_id": "order-42"}}


class Order(TypedDict):
    number: int


def sent_twice(send_email: Callable[..., None]) -> None:
    # region fault
    def confirm(order: Order) -> None:
        send_email(f"Receipt for order {order['number']}")
        interrupt("Close this order?")

    graph = StateGraph(Order).add_node(confirm).add_edge(START, "confirm")
    app = graph.compile(checkpointer=InMemorySaver())

    app.invoke({"number": 42}, THREAD)  # Sends, and stops.
    app.invoke(Command(resume=True), THREAD)  # Sends again.
    # endregion


def sent_once(send_email: Callable[..., None]) -> CompiledStateGraph:
    # region fix
    def ask(order: Order) -> None:
        interrupt("Close this order?")

    def send(order: Order) -> None:
        key = f"{order['number']}/receipt"  # The same on every attempt.
        send_email(f"Receipt for order {order['number']}", key=key)

    graph = StateGraph(Order).add_sequence([ask, send])
    graph.add_edge(START, "ask")
    # endregion
    return graph.compile(checkpointer=InMemorySaver())

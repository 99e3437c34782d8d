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
    text: str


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


def sent_once(write: Callable[[int], str], send_email: Callable[..., None]) -> CompiledStateGraph:
    # region fix
    def draft(order: Order) -> dict[str, str]:
        return {"text": write(order["number"])}  # Calls the model.

    def ask(order: Order) -> None:
        interrupt(f"Send this? {order['text']}")

    def send(order: Order) -> None:
        key = f"{order['number']}/receipt"  # The same on every attempt.
        send_email(order["text"], key=key)

    graph = StateGraph(Order).add_sequence([draft, ask, send])
    graph.add_edge(START, "draft")
    # endregion
    return graph.compile(checkpointer=InMemorySaver())

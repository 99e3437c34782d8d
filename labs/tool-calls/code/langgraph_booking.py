"""A booking tool for LangGraph's ToolNode, with the budget in the graph's state or a database."""

import asyncio
import operator
import sqlite3
from collections.abc import Callable
from typing import Annotated

from langchain_core.messages import ToolMessage
from langgraph.graph import MessagesState
from langgraph.prebuilt import ToolRuntime
from langgraph.types import Command


async def call_the_shop(item: str) -> None:
    await asyncio.sleep(0.01)


# region in_the_state
class State(MessagesState):
    budget: Annotated[int, operator.add]


async def book(item: str, price: int, runtime: ToolRuntime) -> object:
    """Book an item, if the budget allows it."""
    if runtime.state["budget"] < price:  # As it was before this turn.
        return "Over budget."
    await call_the_shop(item)
    reply = ToolMessage("Booked.", tool_call_id=runtime.tool_call_id)
    return Command(update={"budget": -price, "messages": [reply]})
    # endregion


def reserving_in(db: sqlite3.Connection) -> Callable[..., object]:
    # region in_a_database
    async def book(item: str, price: int) -> str:
        """Book an item, if the budget allows it."""
        take = "UPDATE trip SET budget = budget - :p WHERE budget >= :p"
        with db:  # The check and the write are one statement.
            reserved = db.execute(take, {"p": price}).rowcount
        if not reserved:
            return "Over budget."
        await call_the_shop(item)
        return "Booked."

    # endregion
    return book

"""A booking tool for an ADK agent, with the budget in the session's state."""

import asyncio

from google.adk.tools import ToolContext


async def call_the_shop(item: str) -> None:
    await asyncio.sleep(0.01)


# region check_then_spend
async def book(item: str, price: int, tool_context: ToolContext) -> str:
    if tool_context.state["budget"] < price:
        return "Over budget."
    await call_the_shop(item)  # The other call checks during this wait.
    tool_context.state["budget"] -= price
    return "Booked."
    # endregion


# region reserve_first
async def reserve(item: str, price: int, tool_context: ToolContext) -> str:
    if tool_context.state["budget"] < price:
        return "Over budget."
    tool_context.state["budget"] -= price  # No await since the check.
    await call_the_shop(item)
    return "Booked."
    # endregion

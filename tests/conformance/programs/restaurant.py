"""A booking tool, and two ways to stop the turn that calls it."""

import asyncio
import os
from contextlib import suppress

tables = []


async def book() -> str:
    """Book a table."""
    await asyncio.sleep(0.1)  # The request travels.
    tables.append("yours")
    await asyncio.sleep(0.1)  # The reply travels.
    return "Booked."


async def book_behind_a_shield() -> str:
    """Book a table."""
    booking = asyncio.create_task(book())
    try:
        return await asyncio.shield(booking)
    except asyncio.CancelledError:
        await booking
        raise


async def book_and_ignore_the_cancel() -> str:
    """Book a table."""
    booking = asyncio.create_task(book())
    with suppress(asyncio.CancelledError):
        await asyncio.shield(booking)
    return await booking


async def button(turn):
    task = asyncio.create_task(turn)
    await asyncio.sleep(0.25)
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task


async def timeout(turn):
    with suppress(TimeoutError):
        await asyncio.wait_for(turn, 0.25)


tool = globals()[os.environ.get("TOOL", "book")]
stop = globals()[os.environ.get("STOP", "button")]

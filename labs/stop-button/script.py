"""A user asks for a table, and stops the agent at some moment. Then they ask again."""

import asyncio
from contextlib import suppress

DESIGN = "except_exception"
STOP = "button"

chat = []  # What the agent remembers.
tables = []  # What the restaurant remembers.
background = set()


async def book_table():
    await asyncio.sleep(2)  # The request travels.
    tables.append("Table for two")
    await asyncio.sleep(2)  # The reply travels.
    return "Booked"


async def run_tool():
    try:
        result = await book_table()
    except Exception:
        result = "Failed"
    chat.append(("result", result))


async def record_cancelled():
    try:
        await run_tool()
    except asyncio.CancelledError:
        chat.append(("result", "Cancelled"))
        raise


async def shield_only():
    booking = asyncio.create_task(run_tool())
    background.add(booking)
    await asyncio.shield(booking)


async def finish_first():
    booking = asyncio.create_task(run_tool())
    try:
        await asyncio.shield(booking)
    except asyncio.CancelledError:
        await booking
        raise


use_tool = {
    "except_exception": run_tool,
    "record_cancelled": record_cancelled,
    "shield_only": shield_only,
    "finish_first": finish_first,
}[DESIGN]


async def agent():
    await asyncio.sleep(2)  # The model thinks.
    chat.append(("call", "book_table()"))
    await use_tool()
    await asyncio.sleep(2)  # The model thinks.
    chat.append(("agent", "Done!"))


async def press_stop(turn):
    await asyncio.sleep(5)
    turn.cancel()
    with suppress(asyncio.CancelledError):
        await turn


async def time_out(turn):
    with suppress(TimeoutError):
        async with asyncio.timeout(5):
            await turn


async def user():
    chat.append(("user", "Book a table"))
    turn = asyncio.create_task(agent())
    await (press_stop if STOP == "button" else time_out)(turn)
    await asyncio.sleep(0.5)  # The user types.
    chat.append(("user", "Is it booked?"))
    chat.append(model_reply())
    for booking in background:
        await booking


def model_reply():
    if count("call") > count("result"):
        return ("error", "Refused")
    return ("agent", "Yes" if ("result", "Booked") in chat else "No")


def count(role):
    return sum(message[0] == role for message in chat)


def no_result():
    assert count("call") == count("result"), "The call has no result, so every turn is refused."


def late_result():
    assert not count("error"), "The next turn began before the result was there, and was refused."


def wrong_result():
    is_denied = ("result", "Cancelled") in chat
    assert not (tables and is_denied), "The chat says cancelled, but the table is booked."


asyncio.run(user())
no_result()
late_result()
wrong_result()

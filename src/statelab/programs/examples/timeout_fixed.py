"""A cancelled booking gives its table back."""

import asyncio

tables = {"free": 1, "booked": 0}


async def book_table():
    tables["free"] -= 1
    try:
        await asyncio.sleep(1)  # Ask the restaurant.
    except asyncio.CancelledError:
        tables["free"] += 1
        raise
    tables["booked"] += 1


async def main():
    booking = asyncio.create_task(book_table())
    try:
        async with asyncio.timeout(5):
            await booking
    except TimeoutError:
        print("Sorry, that took too long.")
    total = tables["free"] + tables["booked"]
    assert total == 1, "A table is held for nobody."


asyncio.run(main())

"""A lock lasts from the read to the write."""

import asyncio

usage = {"tokens": 0}
lock = asyncio.Lock()


async def agent(tokens):
    await asyncio.sleep(1)  # Call the model.
    async with lock:
        total = usage["tokens"]
        await asyncio.sleep(0.1)  # Save.
        usage["tokens"] = total + tokens


async def main():
    await asyncio.gather(agent(10), agent(20))
    assert usage["tokens"] == 30, "A count was lost."


asyncio.run(main())

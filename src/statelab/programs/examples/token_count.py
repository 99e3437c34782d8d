"""Token count: two agents add to one total."""

import asyncio

usage = {"tokens": 0}


async def agent(tokens):
    await asyncio.sleep(1)  # Call the model.
    total = usage["tokens"]
    await asyncio.sleep(0.1)  # Save to the database.
    usage["tokens"] = total + tokens


async def main():
    await asyncio.gather(agent(10), agent(20))
    assert usage["tokens"] == 30, "A count was lost."


asyncio.run(main())

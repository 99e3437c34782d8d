"""The code that the page shows: a replica's job in each design.

There is no clock. B may start at any step, so A's lease may expire at any step.
"""

from statelab import World

#: Each lease has a larger token than the one before.
TOKENS = {"A": 1, "B": 2}


async def lease_only(world: World, me: str) -> None:
    if me == "B":  # A has the lease first.
        await world.put("lease", "expired")
        await world.put("lease", me)
    copy = await world.get("report")
    await world.think("call the model")
    await world.put("report", [*copy, f"part {me}"])
    await world.update("confirmed", lambda count: count + 1)


async def check_first(world: World, me: str) -> None:
    if me == "B":  # A has the lease first.
        await world.put("lease", "expired")
        await world.put("lease", me)
    copy = await world.get("report")
    await world.think("call the model")
    if await world.get("lease") == me:
        await world.put("report", [*copy, f"part {me}"])
        await world.update("confirmed", lambda count: count + 1)


async def fence_writes(world: World, me: str) -> None:
    if me == "B":  # A has the lease first.
        await world.put("lease", "expired")
        await world.put("lease", me)
    copy = await world.get("report")
    await world.think("call the model")
    new = copy | {f"part {me}": "done", "token": TOKENS[me]}
    if await world.update("report", lambda now: now if now["token"] > TOKENS[me] else new) == new:
        await world.update("confirmed", lambda count: count + 1)


async def fence_reads(world: World, me: str) -> None:
    if me == "B":  # A has the lease first.
        await world.put("lease", "expired")
        await world.put("lease", me)
    copy = await world.update("report", lambda now: now | {"token": max(now["token"], TOKENS[me])})
    await world.think("call the model")
    new = copy | {f"part {me}": "done", "token": TOKENS[me]}
    if await world.update("report", lambda now: now if now["token"] > TOKENS[me] else new) == new:
        await world.update("confirmed", lambda count: count + 1)

"""The code that the page shows: a replica's job in each design, and those around it.

The lease names its holder and its token, as in {"A": 1}.
"""

from statelab import World


async def take_lease(world: World, me: str) -> int:
    if me == "B":  # The standby.
        await world.wait("lease", lambda now: "expired" in now)
    lease = await world.update("lease", lambda now: {me: max(now.values()) + 1})
    return int(lease[me])


async def clock(world: World) -> None:
    await world.wait("lease", lambda now: "A" in now)
    await world.update("lease", lambda now: {"expired": now["A"]})


async def lease_only(world: World, me: str) -> None:
    await take_lease(world, me)
    report = await world.get("report")
    await world.think("call the model")
    await world.put("report", report | {me: "done"})
    await world.send("saved", me)


async def check_first(world: World, me: str) -> None:
    await take_lease(world, me)
    report = await world.get("report")
    await world.think("call the model")
    if me in await world.get("lease"):
        await world.put("report", report | {me: "done"})
        await world.send("saved", me)


async def fence_writes(world: World, me: str) -> None:
    token = await take_lease(world, me)
    report = await world.get("report")
    await world.think("call the model")
    await fenced_write(world, me, report | {me: "done", "fence": token})


async def fence_reads(world: World, me: str) -> None:
    token = await take_lease(world, me)
    report = await world.update("report", lambda now: now | {"fence": max(now["fence"], token)})
    await world.think("call the model")
    await fenced_write(world, me, report | {me: "done", "fence": token})


async def fenced_write(world: World, me: str, new: dict[str, int]) -> None:
    stored = await world.update("report", lambda now: now if now["fence"] > new["fence"] else new)
    if stored == new:
        await world.send("saved", me)

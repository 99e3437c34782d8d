"""Everyone takes the locks in the same order."""

from statelab import World

world = World(plans=0)


async def plan(*locks):
    first, second = sorted(locks)
    async with world.lock(first):
        async with world.lock(second):
            await world.update("plans", lambda n: n + 1)


world.start("a", plan, "budget", "calendar")
world.start("b", plan, "calendar", "budget")

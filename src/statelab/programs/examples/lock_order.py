"""Deadlock: two planners need the same two locks."""

from statelab import World

world = World(plans=0)


async def plan(first, second):
    async with world.lock(first):
        async with world.lock(second):
            await world.update("plans", lambda n: n + 1)


world.start("a", plan, "budget", "calendar")
world.start("b", plan, "calendar", "budget")

"""Lost update: two workers add to one total."""

from statelab import World

world = World(total=0)


async def worker(delta):
    for _ in range(2):
        seen = await world.get("total")
        await world.put("total", seen + delta)


world.start("a", worker, 1)
world.start("b", worker, 2)


@world.at_end
def keeps_every_update(state):
    assert state["total"] == 6, "An update was lost."

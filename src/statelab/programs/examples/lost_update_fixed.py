"""Write only if the total has not changed, or retry."""

from statelab import World

world = World(total=0)


async def worker(delta):
    for _ in range(2):
        wrote = False
        while not wrote:
            seen, rev = await world.read("total")
            wrote = await world.put(
                "total", seen + delta, if_revision=rev
            )


world.start("a", worker, 1)
world.start("b", worker, 2)


@world.at_end
def keeps_every_update(state):
    assert state["total"] == 6, "An update was lost."

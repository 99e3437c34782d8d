"""A start for a program of your own."""

from statelab import World

# The keys that the actors share.
world = World(log=[])


# Another actor may move before each await.
async def actor(name):
    await world.send("log", name)


world.start("a", actor, "Ada")
world.start("b", actor, "Ben")


# What must be true when all have finished.
@world.at_end
def logs_both(state):
    assert len(state["log"]) == 2, "A name was lost."

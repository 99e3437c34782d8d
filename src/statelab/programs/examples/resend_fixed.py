"""Send with a key, so that a repeat is ignored."""

from statelab import World

world = World(sent=False, inbox=[])


async def agent():
    if not await world.get("sent"):
        await world.think("write the receipt")
        await world.send("inbox", "receipt", key=17)
        await world.put("sent", True)


world.start("agent", agent, crashes=2)


@world.at_end
def sends_once(state):
    count = len(state["inbox"])
    assert count == 1, f"{count} receipts were sent."

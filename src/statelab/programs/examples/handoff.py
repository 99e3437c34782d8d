"""Too early: a writer hopes the notes are ready."""

from statelab import World

world = World(notes="", report="")


async def researcher():
    await world.think("search")
    await world.put("notes", "3 facts")


async def writer():
    await world.think("plan the report")
    notes = await world.get("notes")
    await world.put("report", notes or "no facts")


world.start("writer", writer)
world.start("researcher", researcher)


@world.at_end
def uses_the_notes(state):
    assert state["report"] == "3 facts", "No notes used."

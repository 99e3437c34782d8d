from statelab import World

SOURCES = {"papers": ["P1", "P2"], "news": ["N1"]}

# No check reads notes. Use it as you like.
world = World(report=[], notes=[])


async def search(source):
    await world.think(f"search the {source}")
    return list(SOURCES[source])


# region starter
async def researcher(position, source):
    report = await world.get("report")
    found = await search(source)
    await world.put("report", report + found)
# endregion

# region wrong
async def researcher(position, source):
    found = await search(source)
    await world.update("report", lambda old: list(dict.fromkeys(old + found)))
# endregion

# region wrong
async def researcher(position, source):
    await world.wait("notes", lambda done: len(done) == position)
    found = await search(source)
    await world.update("report", lambda old: old + [f for f in found if f not in old])
    await world.update("notes", lambda done: [*done, source])
# endregion

# region wrong
async def researcher(position, source):
    found = await search(source)
    await world.wait("report", lambda report: len(report) >= position)
    await world.update("report", lambda old: old + [f for f in found if f not in old])
# endregion

# region wrong
async def researcher(position, source):
    found = await search(source)
    if found:
        await world.wait("notes", lambda done: len(done) >= position)
        await world.update("report", lambda old: old + [f for f in found if f not in old])
    await world.send("notes", source)
# endregion

# region wrong
async def researcher(position, source):
    found = await search(source)
    notes = await world.wait("notes", lambda done: len(done) == position)
    previous = notes[-1] if notes else []
    await world.update("report", lambda old: old + [f for f in found if f not in previous])
    await world.send("notes", found)
# endregion

# region solution
async def researcher(position, source):
    found = await search(source)
    await world.wait("notes", lambda done: len(done) == position)
    report = await world.get("report")
    new = [finding for finding in found if finding not in report]
    await world.put("report", report + new)
    await world.update("notes", lambda done: [*done, source])
# endregion


for position, source in enumerate(SOURCES):
    world.start(source, researcher, position, source)


@world.at_end
def follows_the_plan(state):
    report = state["report"]
    planned = list(dict.fromkeys(sum(SOURCES.values(), [])))
    assert all(f in report for f in planned), "A finding was lost."
    assert len(report) == len(planned), "The report has extra items."
    assert report == planned, "The findings are out of order."

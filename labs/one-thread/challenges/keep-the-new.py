from statelab import World

OLD = ["Hotel?", "Sol"]
NEW = ["Train?"]

world = World(thread=OLD, summaries=[])


async def summary_of(messages):
    await world.think("call the model")
    summary = f"[{' '.join(messages)}]"
    await world.send("summaries", summary)
    return summary


# region starter
async def summarise():
    old = await world.get("thread")
    summary = await summary_of(old)
    await world.put("thread", [summary])
# endregion

# region wrong
async def summarise():
    old, revision = await world.read("thread")
    summary = await summary_of(old)
    await world.put("thread", [summary], if_revision=revision)
# endregion

# region wrong
async def summarise():
    old = await world.get("thread")
    summary = await summary_of(old)
    now = await world.get("thread")
    await world.put("thread", [summary, *now[len(old):]])
# endregion

# region wrong
async def summarise():
    while True:
        old, revision = await world.read("thread")
        summary = await summary_of(old)
        if await world.put("thread", [summary], if_revision=revision):
            return
# endregion

# region wrong
async def summarise():
    old = await world.get("thread")
    summary = await summary_of(old)
    while True:
        now, revision = await world.read("thread")
        new = [summary, *now[now.index(old[-1]) + 1:]]
        if await world.put("thread", new, if_revision=revision):
            return
# endregion

# region solution
async def summarise():
    old = await world.get("thread")
    summary = await summary_of(old)
    while True:
        now, revision = await world.read("thread")
        new = [summary, *now[len(old):]]
        if await world.put("thread", new, if_revision=revision):
            return
# endregion


async def add(message):
    await world.update("thread", lambda now: [*now, message])


async def chat():
    for message in NEW:
        await add(message)


world.start("summariser", summarise)
world.start("chat", chat)


@world.at_end
def shortens_and_loses_nothing(state):
    thread = state["thread"]
    assert thread[:1] == state["summaries"], "No summary is on top."
    assert OLD[-1] in thread[0], "The summary leaves out old messages."
    told = thread[0].strip("[]").split() + thread[1:]
    assert told == OLD + NEW, "A message is lost, doubled or moved."

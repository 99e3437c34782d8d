import asyncio

ASKS = {"Ana": ["What was it?"], "Ben": ["Where is it?"]}
FIELDS = {"What was it?": "order", "Where is it?": "address"}
RECORDS = {
    "Ana": {"order": "a lamp", "address": "Elm Street"},
    "Ben": {"order": "a bicycle", "address": "Mill Road"},
    "Cy": {"order": "a kettle", "address": "Park Lane"},
}

agent = {"user": None, "cache": {}}
calls = []


async def ask_model(question):
    calls.append("model")
    await asyncio.sleep(2)
    return FIELDS[question]


async def look_up(user, field):
    calls.append((user, field))
    await asyncio.sleep(1)
    return RECORDS[user][field]


# region starter
async def answer(user, question):
    agent["user"] = user
    if question not in agent["cache"]:
        field = await ask_model(question)
        agent["cache"][question] = await look_up(agent["user"], field)
    return agent["cache"][question]
# endregion

# region wrong
async def answer(user, question):
    if question not in agent["cache"]:
        field = await ask_model(question)
        agent["cache"][question] = await look_up(user, field)
    return agent["cache"][question]
# endregion

# region wrong
async def answer(user, question):
    mine = agent.copy()
    mine["user"] = user
    if question not in mine["cache"]:
        field = await ask_model(question)
        mine["cache"][question] = await look_up(mine["user"], field)
    return mine["cache"][question]
# endregion

# region wrong
async def answer(user, question):
    return await look_up(user, await ask_model(question))
# endregion

# region wrong
async def answer(user, question):
    agent["user"] = user
    if (user, question) not in agent["cache"]:
        field = await ask_model(question)
        agent["cache"][user, question] = await look_up(agent["user"], field)
    return agent["cache"][user, question]
# endregion

# region wrong
lock = asyncio.Lock()


async def answer(user, question):
    async with lock:
        if (user, question) not in agent["cache"]:
            field = await ask_model(question)
            agent["cache"][user, question] = await look_up(user, field)
        return agent["cache"][user, question]
# endregion

# region wrong
lock = asyncio.Lock()


async def answer(user, question):
    if (user, question) not in agent["cache"]:
        field = await ask_model(question)
        async with lock:
            agent["user"] = user
            agent["cache"][user, question] = await look_up(agent["user"], field)
    return agent["cache"][user, question]
# endregion

# region wrong
async def answer(user, question):
    cache = dict(agent["cache"])
    if (user, question) not in cache:
        cache[user, question] = await look_up(user, await ask_model(question))
        agent["cache"] = cache
    return cache[user, question]
# endregion

# region solution
async def answer(user, question):
    if (user, question) not in agent["cache"]:
        field = await ask_model(question)
        agent["cache"][user, question] = await look_up(user, field)
    return agent["cache"][user, question]
# endregion


async def chat(user):
    for number, question in enumerate(ASKS[user]):
        if question in ASKS[user][:number]:
            await asyncio.sleep(5)  # The user forgets, and asks again.
        seen, own = await answer(user, question), RECORDS[user][FIELDS[question]]
        assert seen == own, f"{user} is told {seen}, and should be told {own}."


async def main():
    await asyncio.gather(*map(chat, ASKS))
    needed = {(user, FIELDS[question]) for user in ASKS for question in ASKS[user]}
    looked_up = [call for call in calls if call != "model"]
    assert set(looked_up) == needed, "Look up what each user asks for, and nothing else."
    assert len(looked_up) == len(needed), "A repeated question was looked up again."
    assert calls.count("model") <= len(needed), "The model was asked more often than needed."


asyncio.run(main())

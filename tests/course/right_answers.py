"""Right answers to the built-in code challenges, written otherwise than their solutions."""

RIGHT = {
    "counter/count-once": [
        """
async def add(page: Page) -> None:
    if page in (await world.get("tally"))["pages"]:
        return
    count: Count = await count_words(page)
    for _ in range(10):
        old, seen = await world.read("tally")
        new = {"words": old["words"] + count, "pages": sorted([page, *old["pages"]])}
        if await world.put("tally", new, seen):
            break
"""
    ],
    "one-thread/keep-the-new": [
        """
async def store(summary, covered):
    now, revision = await world.read("thread")
    now[:covered] = [summary]
    if not await world.put("thread", now, if_revision=revision):
        await store(summary, covered)

async def summarise():
    old = await world.get("thread")
    await store(await summary_of(old), len(old))
"""
    ],
    "researchers/in-plan-order": [
        """
async def researcher(position, source):
    found = await search(source)
    async with world.lock("report"):
        notes = await world.update("notes", lambda old: sorted([*old, [position, found]]))
        await world.put("report", list(dict.fromkeys(f for _, some in notes for f in some)))
""",
        """
async def researcher(position, source):
    found = await search(source)
    await world.wait("notes", lambda done: position == 0 or position - 1 in done)
    for finding in found:
        await world.send("report", finding, key=finding)
    await world.send("notes", position)
""",
    ],
    "sent-twice/charge-once": [
        """
async def fulfil(order, price):
    text = await write_receipt()
    await charge(order, price, order)
    await email(order, f"Order {order}: {text}", ("receipt", (order, price)))
"""
    ],
    "subagents/hand-back": [
        """
async def subagent(name):
    base = await world.get("files")
    mine = base.copy()
    await work(name, mine)
    async with world.lock("files"):
        now = await world.get("files")
        for file, text in mine.items():
            if text == base.get(file):
                continue
            if now.get(file) == base.get(file):
                now[file] = text
            else:
                await world.send("conflicts", text)
        await world.put("files", now)
""",
        """
async def subagent(name):
    base = await world.get("files")
    mine = base.copy()
    await work(name, mine)
    for file in sorted(f for f in mine if mine[f] != base.get(f)):
        while True:
            now, revision = await world.read("files")
            if now.get(file) != base.get(file):
                await world.update("conflicts", lambda old: [*old, mine[file]])
                break
            if await world.put("files", now | {file: mine[file]}, revision):
                break
""",
    ],
    "tool-calls/sold-out": [
        """
async def tool(item, price):
    async with world.lock("queue"):
        if await world.get("budget") < price:
            await world.wait("pending", lambda count: not count)
            if await world.get("budget") < price:
                return
        await world.update("budget", lambda left: left - price)
        await world.update("pending", lambda count: count + 1)
    if not await book(item):
        await world.update("budget", lambda left: left + price)
    await world.update("pending", lambda count: count - 1)
"""
    ],
    "stop-button/stop-a-list": [
        """
async def run_tools(calls):
    waiting, cancel = list(calls), None

    async def work():
        while waiting and not cancel:
            call = waiting.pop(0)
            results.append((call, await book(call)))

    worker = asyncio.create_task(work())
    while not worker.done():
        try:
            await asyncio.wait([worker])
        except asyncio.CancelledError as error:
            cancel = error
    results.extend((call, "cancelled") for call in waiting)
    if cancel:
        raise cancel
""",
        """
async def finish(task):
    try:
        await asyncio.shield(task)
    finally:
        if not task.done():
            await finish(task)

async def run_tools(calls):
    bookings = {}
    try:
        for call in calls:
            bookings[call] = asyncio.ensure_future(book(call))
            await finish(bookings[call])
    finally:
        for call in calls:
            results.append((call, bookings[call].result() if call in bookings else "cancelled"))
""",
    ],
    "two-users/private-answers": [
        """
caches = {}

async def answer(user, question):
    mine = caches.setdefault(user, {})
    if question not in mine:
        mine[question] = await look_up(user, await ask_model(question))
    return mine[question]
""",
        """
fields = {}

async def answer(user, question):
    if question not in fields:
        fields[question] = await ask_model(question)
    key = f"{user}/{fields[question]}"
    if key not in agent["cache"]:
        agent["cache"][key] = asyncio.create_task(look_up(user, fields[question]))
    return await agent["cache"][key]
""",
    ],
    "trip/merge-the-draft": [
        """
async def agent(role):
    base = await world.get("plan")
    draft = await ask_model(role, base)
    while True:
        now, revision = await world.read("plan")
        mine = {f: v for f, v in draft.items() if v != base[f] and f not in now["owned"]}
        if await world.put("plan", {**now, **mine}, if_revision=revision):
            return
"""
    ],
}

from statelab import World

BUDGET = 100
PRICES = {"flight": 70, "hotel": 60}
SOLD_OUT = []

# No check reads pending. Use it as you like.
world = World(budget=BUDGET, bookings=[], pending=0)


async def book(item):
    await world.think("call the shop")
    if item in SOLD_OUT:
        return False
    await world.send("bookings", item)
    return True


# region starter
async def tool(item, price):
    if await world.get("budget") < price:
        return
    if await book(item):
        await world.update("budget", lambda left: left - price)
# endregion

# region wrong
async def tool(item, price):
    async with world.lock("budget"):
        if await world.get("budget") < price:
            return
        if await book(item):
            await world.update("budget", lambda left: left - price)
# endregion

# region wrong
async def tool(item, price):
    left, revision = await world.read("budget")
    if left < price:
        return
    if not await world.put("budget", left - price, if_revision=revision):
        return
    if not await book(item):
        await world.update("budget", lambda left: left + price)
# endregion

# region wrong
async def tool(item, price):
    while True:
        left, revision = await world.read("budget")
        if left < price:
            return
        if await world.put("budget", left - price, if_revision=revision):
            break
    if not await book(item):
        await world.put("budget", left)
# endregion

# region wrong
async def tool(item, price):
    while True:
        left, revision = await world.read("budget")
        if left < price:
            return
        if await world.put("budget", left - price, if_revision=revision):
            break
    if not await book(item):
        await world.update("budget", lambda left: left + price)
# endregion

# region wrong
async def tool(item, price):
    while True:
        async with world.lock("budget"):
            left = await world.get("budget")
            if left > price:
                await world.put("budget", left - price)
                await world.update("pending", lambda count: count + 1)
                break
            if await world.get("pending") == 0:
                return
        await world.wait("pending", lambda count: count == 0)
    booked = await book(item)
    async with world.lock("budget"):
        if not booked:
            await world.update("budget", lambda left: left + price)
        await world.update("pending", lambda count: count - 1)
# endregion

# region wrong
async def tool(item, price):
    for _ in range(2):
        async with world.lock("budget"):
            left = await world.get("budget")
            if left >= price:
                await world.put("budget", left - price)
                await world.update("pending", lambda count: count + 1)
                break
            if await world.get("pending") == 0:
                return
        await world.wait("pending", lambda count: count == 0)
    else:
        return
    booked = await book(item)
    async with world.lock("budget"):
        if not booked:
            await world.update("budget", lambda left: left + price)
        await world.update("pending", lambda count: count - 1)
# endregion

# region solution
async def tool(item, price):
    while True:
        async with world.lock("budget"):
            left = await world.get("budget")
            if left >= price:
                await world.put("budget", left - price)
                await world.update("pending", lambda count: count + 1)
                break
            if await world.get("pending") == 0:
                return
        await world.wait("pending", lambda count: count == 0)
    booked = await book(item)
    async with world.lock("budget"):
        if not booked:
            await world.update("budget", lambda left: left + price)
        await world.update("pending", lambda count: count - 1)
# endregion

for item, price in PRICES.items():
    world.start(item, tool, item, price)


@world.at_end
def spends_well(state):
    left = BUDGET - sum(PRICES[item] for item in state["bookings"])
    assert left >= 0, "The bookings cost more than the budget."
    assert state["budget"] == left, f"The budget should be {left}."
    for item, price in PRICES.items():
        if item not in state["bookings"] + SOLD_OUT:
            assert price > left, f"There was money for the {item}."

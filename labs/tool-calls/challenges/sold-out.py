from statelab import World

BUDGET = 100
PRICES = {"flight": 70, "hotel": 60}
SOLD_OUT = []

world = World(budget=BUDGET, bookings=[])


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

# region solution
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

from statelab import World

ORDERS = [[42, 30]]  # Each order's number and price.
CRASHES = 1

world = World(checkpoint=[], charges=[], inbox=[], drafts=0)


async def write_receipt():  # A model words it anew each time.
    draft = await world.update("drafts", lambda count: count + 1)
    return f"Thank you! (wording {draft})"


async def charge(order, price, key=None):
    await world.send("charges", [order, price], key=key)


async def email(order, text, key=None):
    await world.send("inbox", [order, text], key=key)


# region starter
async def fulfil(order, price):
    await charge(order, price)
    text = await write_receipt()
    await email(order, text)
# endregion

# region wrong
async def fulfil(order, price):
    await charge(order, price, key=order)
    text = await write_receipt()
    await email(order, text, key=text)
# endregion

# region wrong
async def fulfil(order, price):
    await charge(order, price, key=price)
    text = await write_receipt()
    await email(order, text, key=order)
# endregion

# region wrong
async def fulfil(order, price):
    text = await write_receipt()
    await email(order, text, key=order)
    await charge(order, price, key=order)
# endregion

# region wrong
async def fulfil(order, price):
    await charge(order, price, key=f"{order}{price}")
    await email(order, await write_receipt(), key=order)
# endregion

# region wrong
async def fulfil(order, price):
    await charge(order, price, key="charge")
    await email(order, await write_receipt(), key="receipt")
# endregion

# region solution
async def fulfil(order, price):
    await charge(order, price, key=f"charge/{order}")
    text = await write_receipt()
    await email(order, text, key=f"receipt/{order}")
# endregion


async def agent():
    done = await world.get("checkpoint")
    for order, price in ORDERS[len(done):]:
        await fulfil(order, price)
        done.append(order)
        await world.put("checkpoint", done)


world.start("agent", agent, crashes=CRASHES)


@world.always
def thanks_only_for_a_payment(state):
    paid = [order for order, _ in state["charges"]]
    for order, text in state["inbox"]:
        assert order in paid, "A receipt came with no charge."
        assert "(wording " in str(text), "Send the model's text."


@world.at_end
def does_each_thing_once(state):
    assert state["charges"] == ORDERS, "Charge each order once."
    assert state["drafts"] >= len(ORDERS), "Let the model write."
    thanked = [order for order, _ in state["inbox"]]
    assert thanked == state["checkpoint"], "Send each receipt once."

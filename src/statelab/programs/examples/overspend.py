"""Overspending: two tools check, and then book."""

from statelab import World

world = World(budget=100, bookings=[])


async def book(what, price):
    if await world.get("budget") >= price:
        await world.send("bookings", what)
        await world.update(
            "budget", lambda left: left - price
        )


world.start("flight", book, "flight", 70)
world.start("hotel", book, "hotel", 60)


@world.always
def stays_in_budget(state):
    assert state["budget"] >= 0, "Too much was spent."

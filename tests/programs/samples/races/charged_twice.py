# A timeout cannot stop a thread, so the retry charges the card again.
import asyncio

charges = []


def charge(order):
    charges.append(order)


async def pay(order):
    for attempt in (1, 2):
        try:
            async with asyncio.timeout(1):
                return await asyncio.to_thread(charge, order)
        except TimeoutError:
            print("attempt", attempt, "timed out")


asyncio.run(pay("order-7"))
assert len(charges) <= 1, "The card was charged twice."

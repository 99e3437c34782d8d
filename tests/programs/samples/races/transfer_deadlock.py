# Two transfers lock the same two accounts in opposite orders.
import asyncio


class Account:
    def __init__(self, name, balance):
        self.name, self.balance, self.lock = name, balance, asyncio.Lock()


async def transfer(source, target, amount, after):
    await asyncio.sleep(after)
    async with source.lock:
        await asyncio.sleep(0.02)  # The fraud check.
        async with target.lock:
            source.balance -= amount
            target.balance += amount


async def main():
    ana, ben = Account("Ana", 50), Account("Ben", 50)
    await asyncio.gather(transfer(ana, ben, 10, 0.01), transfer(ben, ana, 5, 0.3))
    assert ana.balance + ben.balance == 100


asyncio.run(main())

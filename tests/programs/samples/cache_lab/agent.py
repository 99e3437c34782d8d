import asyncio

DESIGN = "none"
PATIENCE = 1.0


class Client:
    def __init__(self):
        self.calls = []

    async def answer(self, question):
        self.calls.append(question)
        await asyncio.sleep(0.1)
        return "Lisbon"


cache, client, lock = {}, Client(), asyncio.Lock()


async def cached(question):
    if question not in cache:
        cache[question] = await client.answer(question)
    return cache[question]


async def ask(question):
    await asyncio.sleep(0.01)
    if DESIGN == "lock":
        async with lock:
            return await cached(question)
    return await cached(question)


def asks_once():
    assert len(client.calls) <= 1, "The model was asked twice."


async def main():
    try:
        async with asyncio.timeout(PATIENCE):
            await asyncio.gather(ask("Where?"), ask("Where?"))
    except TimeoutError:
        pass
    asks_once()


asyncio.run(main())

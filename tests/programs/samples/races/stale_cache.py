import asyncio
db, cache = {"price": 10}, {}

async def read():
    if "price" not in cache:
        value = db["price"]
        await asyncio.sleep(0.05)
        cache["price"] = value
    return cache["price"]

async def update(new):
    await asyncio.sleep(0.2)
    db["price"] = new
    cache.pop("price", None)

async def main():
    await asyncio.gather(read(), update(12))
    assert await read() == 12, "The cache is stale."

asyncio.run(main())

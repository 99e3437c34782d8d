import asyncio
inbox, ready = [], asyncio.Event()

async def reader():
    while not inbox:
        await asyncio.sleep(0.01)  # Report that it is idle.
        ready.clear()
        await ready.wait()
    return inbox.pop()

async def writer():
    await asyncio.sleep(0.5)
    inbox.append("hello")
    ready.set()

async def main():
    got, _ = await asyncio.gather(reader(), writer())
    assert got == "hello"

asyncio.run(main())

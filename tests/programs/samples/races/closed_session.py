# An idle check closes the session that a request is about to use.
import asyncio


class Session:
    def __init__(self):
        self.is_open = True


async def main():
    session, beats = Session(), 0

    async def request():
        await asyncio.sleep(0.01)
        if session:
            await asyncio.sleep(0.02)  # Build the prompt.
            assert session.is_open

    async def reaper():
        nonlocal session
        await asyncio.sleep(0.5)
        session = None

    async def heartbeat():
        nonlocal beats
        for _ in range(3):
            await asyncio.sleep(0.001)
            beats += 1

    await asyncio.gather(request(), reaper(), heartbeat())


asyncio.run(main())

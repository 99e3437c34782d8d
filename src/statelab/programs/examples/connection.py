"""Connection: two first calls both create it."""

import asyncio

opened = []


class Client:
    connection = None

    async def connect(self):
        if self.connection is None:
            await asyncio.sleep(0.3)  # Handshake.
            self.connection = len(opened) + 1
            opened.append(self.connection)


client = Client()


async def call_tool():
    await asyncio.sleep(1)  # The model picks a tool.
    await client.connect()


async def main():
    await asyncio.gather(call_tool(), call_tool())
    assert len(opened) == 1, "A connection leaks."


asyncio.run(main())

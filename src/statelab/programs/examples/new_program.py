"""A start for a program of your own."""

import asyncio

log = []


async def task(name):
    # A sleep stands for a call that takes time.
    await asyncio.sleep(1)
    log.append(name)


async def main():
    await asyncio.gather(task("Ada"), task("Ben"))
    # This must hold in every schedule.
    assert len(log) == 2, "A name was lost."


asyncio.run(main())

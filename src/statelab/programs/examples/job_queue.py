"""Queue: two workers both see the last job."""

import asyncio

jobs = asyncio.Queue()
done = []


async def worker():
    while not jobs.empty():
        await asyncio.sleep(0.1)  # The rate limit.
        job = await jobs.get()
        await asyncio.sleep(1)  # Do the job.
        done.append(job)


async def main():
    for job in ("plan", "search"):
        jobs.put_nowait(job)
    await asyncio.gather(worker(), worker())
    assert len(done) == 2, "A job was not done."


asyncio.run(main())

"""A worker takes the job as soon as it sees it."""

import asyncio

jobs = asyncio.Queue()
done = []


async def worker():
    while not jobs.empty():
        job = jobs.get_nowait()
        await asyncio.sleep(0.1)  # The rate limit.
        await asyncio.sleep(1)  # Do the job.
        done.append(job)


async def main():
    for job in ("plan", "search"):
        jobs.put_nowait(job)
    await asyncio.gather(worker(), worker())
    assert len(done) == 2, "A job was not done."


asyncio.run(main())

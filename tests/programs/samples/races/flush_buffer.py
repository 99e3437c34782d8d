# A flush clears events that arrived while it was uploading.
import asyncio


async def log(buffer, event, at):
    await asyncio.sleep(at)
    buffer.append(event)


async def flush(buffer, uploaded):
    await asyncio.sleep(0.1)
    batch = list(buffer)
    await asyncio.sleep(0.05)  # The upload.
    uploaded.extend(batch)
    buffer.clear()


async def main():
    buffer, uploaded = ["start"], []
    await asyncio.gather(log(buffer, "click", 0.01), flush(buffer, uploaded))
    assert len(uploaded + buffer) == 2, "An event was lost."


asyncio.run(main())

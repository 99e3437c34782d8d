# The answer to an older query arrives last, and replaces the newer one.
import asyncio
from dataclasses import dataclass, field


@dataclass
class Screen:
    query: str = ""
    results: list = field(default_factory=list)


async def search(screen, text):
    screen.query = text
    await asyncio.sleep(0.05)  # The search service.
    screen.results = [f"{text} hotel"]
    print("showing", text)


async def main():
    screen = Screen()
    async with asyncio.TaskGroup() as group:
        for text in ("lis", "lisbon"):
            group.create_task(search(screen, text))
            await asyncio.sleep(0.2)  # The user types on.
    assert screen.results == [f"{screen.query} hotel"], "The results are for an older query."


asyncio.run(main())

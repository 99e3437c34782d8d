"""The code that the page shows: a run under each design, and the summariser."""

from statelab import World

ANSWERS = {"Q1": "A1", "Q2": "A2"}


def chat(design: str, *, summariser: bool, conditional: bool) -> World:
    world = World(busy=None, thread=[], refused=[]) if design == "reject" else World(thread=[])

    async def run(question: str) -> None:
        copy = await world.get("thread")
        await world.think("call the model")
        copy += [question, ANSWERS[question]]
        await world.put("thread", copy)

    async def reject(question: str) -> None:
        busy = await world.update("busy", lambda now: now or question)
        if busy == question:
            await run(question)
            await world.put("busy", None)
        else:
            await world.send("refused", question)

    async def enqueue(question: str) -> None:
        async with world.lock("thread"):
            await run(question)

    async def summarise() -> None:
        copy = await world.get("thread")
        if copy:
            await world.think("summarise")
            new = [f"[{' '.join(copy)}]"]
            await world.put("thread", new)

    async def summarise_if_unchanged() -> None:
        copy, seen = await world.read("thread")
        if copy:
            await world.think("summarise")
            new = [f"[{' '.join(copy)}]"]
            await world.put("thread", new, if_revision=seen)

    handler = {"unguarded": run, "reject": reject, "enqueue": enqueue}[design]
    world.start("first", handler, "Q1")
    world.start("second", handler, "Q2")
    if summariser:
        world.start("summariser", summarise_if_unchanged if conditional else summarise)
    return world

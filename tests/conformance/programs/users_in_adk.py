import asyncio
import os

import adk_orders as lesson
from google.adk.runners import InMemoryRunner
from google.genai.types import UserContent

agent = getattr(lesson, os.environ.get("AGENT", "OnTheAgent"))(name="shop")
design, turn = os.environ.get("DESIGN"), asyncio.Lock()


async def ask(user):
    own = getattr(agent, design)() if design in ("clone", "model_copy") else agent
    runner = InMemoryRunner(own, app_name="lab")
    session = await runner.session_service.create_session(app_name="lab", user_id=user)
    ids = {"user_id": user, "session_id": session.id}
    async for event in runner.run_async(new_message=UserContent("My orders?"), **ids):
        seen = event.content.parts[0].text
    assert seen == lesson.ORDERS[user], f"{user} sees {seen}."


async def visit(user, delay):
    await asyncio.sleep(delay)
    async with turn if design == "one_lock" else asyncio.Lock():
        await ask(user)


async def main():
    await asyncio.gather(visit("ana", 0.001), visit("ben", 0.005))


asyncio.run(main())

import asyncio
import os

import adk_booking as lesson
from fake_gemini import FakeGemini
from google.adk.agents import LlmAgent
from google.adk.runners import InMemoryRunner
from google.genai.types import UserContent

PRICES = {"flight": 70, "hotel": 60}
IDS = {"user_id": "you", "session_id": "trip"}

tool = getattr(lesson, os.environ.get("TOOL", "book"))
calls = [(tool.__name__, {"item": item, "price": price}) for item, price in PRICES.items()]
agent = LlmAgent(name="planner", model=FakeGemini(calls=calls), tools=[tool])
runner = InMemoryRunner(agent, app_name="lab")


async def main():
    await runner.session_service.create_session(app_name="lab", state={"budget": 100}, **IDS)
    replies = []
    async for event in runner.run_async(new_message=UserContent("Book my trip."), **IDS):
        replies += [one.response["result"] for one in event.get_function_responses()]
    bookings = replies.count("Booked.")
    verdict = ["nothing_booked", "ok", "overspent"][bookings]
    assert verdict == "ok", f"The budget allows one booking, and there are {bookings}."


asyncio.run(main())

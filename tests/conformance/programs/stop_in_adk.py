import asyncio
import os

import adk_stop as lesson
from fake_gemini import FakeGemini
from google.adk.agents import LlmAgent
from google.adk.runners import InMemoryRunner
from restaurant import stop, tables, tool

BOOKED, ABORTED = {"result": "Booked."}, {"error": "Invocation was aborted by client."}

model = FakeGemini(calls=[(tool.__name__, {})])
runner = InMemoryRunner(LlmAgent(name="host", model=model, tools=[tool]), app_name="lab")
turn = getattr(lesson, os.environ.get("DESIGN", "turn"))


async def main():
    await runner.session_service.create_session(app_name="lab", **lesson.IDS)
    await stop(turn(runner, "A table for two."))
    chat = (await runner.session_service.get_session(app_name="lab", **lesson.IDS)).events
    calls = [call for event in chat for call in event.get_function_calls()]
    results = [one.response for event in chat for one in event.get_function_responses()]
    assert len(results) == len(calls), "A call has no result."
    model.calls = []
    await turn(runner, "Hello?")
    assert results in ([], [BOOKED], [ABORTED])
    verdict = "wrong_result" if tables and results != [BOOKED] else "ok"
    assert verdict == "ok", f"The table is booked, but the chat says {results}."


asyncio.run(main())

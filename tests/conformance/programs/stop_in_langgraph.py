import asyncio
import os

import langgraph_stop as lesson
from fake_chat import FakeChat
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.prebuilt import create_react_agent
from restaurant import stop, tables, tool

model = FakeChat(calls=[(tool.__name__, {})])
agent = create_react_agent(model, [tool], checkpointer=InMemorySaver())
turn = getattr(lesson, os.environ.get("DESIGN", "turn"))


async def main():
    await stop(turn(agent, "A table for two."))
    chat = (await agent.aget_state(lesson.THREAD)).values["messages"]
    results = [message.content for message in chat if message.type == "tool"]
    model.calls = []
    try:
        await turn(agent, "Hello?")
        verdict = "wrong_result" if tables and results != ["Booked."] else "ok"
    except ValueError as error:
        verdict = "no_result" if "a corresponding ToolMessage" in str(error) else str(error)
    assert verdict == "ok", f"The restaurant has {tables}, and the chat's results are {results}."


asyncio.run(main())

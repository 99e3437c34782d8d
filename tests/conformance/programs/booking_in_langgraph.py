import asyncio
import os
import sqlite3
from contextlib import closing

import langgraph_booking as lesson
from fake_chat import FakeChat
from langgraph.graph import START, StateGraph
from langgraph.prebuilt import ToolNode

PRICES = {"flight": 70, "hotel": 60}

chat = FakeChat(calls=[("book", {"item": item, "price": price}) for item, price in PRICES.items()])


async def model(state):
    return {"messages": [await chat.ainvoke(state["messages"])]}


async def main(db):
    db.execute("CREATE TABLE trip AS SELECT 100 AS budget")
    tool = lesson.reserving_in(db) if os.environ.get("TOOL") == "reserve" else lesson.book
    graph = StateGraph(lesson.State).add_sequence([model, ToolNode([tool])])
    app = graph.add_edge(START, "model").compile()
    state = await app.ainvoke({"messages": ["Book my trip."], "budget": 100})
    bookings = [message.content for message in state["messages"]].count("Booked.")
    verdict = ["nothing_booked", "ok", "overspent"][bookings]
    assert verdict == "ok", f"The budget allows one booking, and there are {bookings}."


with closing(sqlite3.connect(":memory:")) as db:
    asyncio.run(main(db))

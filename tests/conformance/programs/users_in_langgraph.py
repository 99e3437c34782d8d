import asyncio
import os

import langgraph_orders as lesson

if os.environ.get("DESIGN") == "runtime_context":
    graph, ask = lesson.graph_with_context(), lesson.ask
else:
    agent = lesson.Agent()
    graph, ask = lesson.graph_of(agent), agent.ask


async def visit(user, delay):
    await asyncio.sleep(delay)
    seen = (await ask(graph, user))["messages"][-1].content
    assert seen == lesson.ORDERS[user], f"{user} sees {seen}."


async def main():
    await asyncio.gather(visit("ana", 0.001), visit("ben", 0.005))


asyncio.run(main())

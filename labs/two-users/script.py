"""One agent object serves two people. Each asks for their orders, at any moment."""

import asyncio
import copy
from contextvars import ContextVar

DESIGN = "on_the_agent"
WORKER = False

ORDERS = {"Ana": "a lamp", "Ben": "a bicycle"}


class Agent:
    def __init__(self):
        self.state = {}

    async def answer(self, user):
        self.state["user"] = user
        await ask_model()
        return await run_tool(self.my_orders)

    def my_orders(self):
        return ORDERS[self.state["user"]]


agent = Agent()
lock = asyncio.Lock()
current_user = ContextVar("current_user")
jobs, workers = asyncio.Queue(), []
screens = {}  # What each user is told.


async def shallow_copy(user):
    return await copy.copy(agent).answer(user)


async def one_lock(user):
    async with lock:
        return await agent.answer(user)


async def per_request(user):
    await ask_model()
    return await run_tool(ORDERS.get, user)


async def context_variable(user):
    current_user.set(user)
    await ask_model()
    return await run_tool(my_orders)


def my_orders():
    return ORDERS[current_user.get()]


answer = {
    "on_the_agent": agent.answer,
    "shallow_copy": shallow_copy,
    "one_lock": one_lock,
    "per_request": per_request,
    "context_variable": context_variable,
}[DESIGN]


async def ask_model():
    await asyncio.sleep(3)  # The model picks a tool.


async def run_tool(tool, *args):
    if not WORKER:
        return tool(*args)
    if not workers:  # The first request starts it.
        workers.append(asyncio.create_task(worker()))
    result = asyncio.Future()
    jobs.put_nowait((tool, args, result))
    return await result


async def worker():
    while True:
        tool, args, result = await jobs.get()
        result.set_result(tool(*args))


async def request(user, delay):
    await asyncio.sleep(delay)
    screens[user] = "…"
    screens[user] = await answer(user)


async def server():
    ana = asyncio.create_task(request("Ana", 1), name="ana")
    ben = asyncio.create_task(request("Ben", 2), name="ben")
    await asyncio.gather(ana, ben)


def leaked():
    for user, seen in screens.items():
        assert seen == ORDERS[user], f"{user} sees {seen}, which is another user's order."


asyncio.run(server())
leaked()

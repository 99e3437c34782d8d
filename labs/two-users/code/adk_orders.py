"""One ADK agent object answers every user's question about their orders."""

import asyncio
from collections.abc import AsyncIterator

from google.adk import Event
from google.adk.agents import BaseAgent, InvocationContext
from pydantic import Field

ORDERS = {"ana": "a lamp", "ben": "a bicycle"}

Events = AsyncIterator[Event]


async def call_the_model() -> None:
    await asyncio.sleep(0.01)


# region on_the_agent
class OnTheAgent(BaseAgent):
    user: str = ""  # The runner has one agent for all its sessions.

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        self.user = ctx.user_id
        await call_the_model()  # Another request sets self.user.
        yield Event(author=self.name, message=ORDERS[self.user])
        # endregion


# region shallow_copy
class InADict(BaseAgent):
    # Copies from clone() and model_copy() share this dict.
    request: dict[str, str] = Field(default_factory=dict)

    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        self.request["user"] = ctx.user_id
        await call_the_model()
        user = self.request["user"]
        yield Event(author=self.name, message=ORDERS[user])
        # endregion


# region per_request
class PerRequest(BaseAgent):
    async def _run_async_impl(self, ctx: InvocationContext) -> Events:
        await call_the_model()
        # Each request has a ctx of its own.
        yield Event(author=self.name, message=ORDERS[ctx.user_id])
        # endregion

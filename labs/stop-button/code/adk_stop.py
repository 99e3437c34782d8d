"""Two ways to run one turn of an ADK agent that a Stop button may cancel."""

import asyncio

from google.adk.runners import Runner
from google.genai.types import UserContent

IDS = {"user_id": "you", "session_id": "chat"}


# region aborted
async def turn(runner: Runner, text: str) -> None:
    # Stop cancels this task. ADK then answers each open call with the
    # error "Invocation was aborted by client.", whatever the tool did.
    async for _ in runner.run_async(new_message=UserContent(text), **IDS):
        pass
    # endregion


# region finish_first
async def finish_first(runner: Runner, text: str) -> None:
    # Shield the run, not the tool: it is the run that saves the result.
    run = asyncio.create_task(turn(runner, text))
    try:
        await asyncio.shield(run)
    except asyncio.CancelledError:
        await run  # Stop now takes as long as the rest of the turn.
        raise
    # endregion

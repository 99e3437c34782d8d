"""A chat model for LangGraph that answers with the same tool calls, and then says "Done."."""

import asyncio
from collections.abc import Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult


class FakeChat(BaseChatModel):
    calls: Sequence[tuple[str, dict]] = ()
    _llm_type = "fake"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, **options):
        calls = [
            {"name": name, "args": args, "id": f"{len(messages)}-{number}"}
            for number, (name, args) in enumerate(self.calls)
        ]
        is_answered = messages[-1].type == "tool"
        reply = AIMessage("Done.") if is_answered else AIMessage("", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])

    async def _agenerate(self, messages, **options):
        await asyncio.sleep(0.1)
        return self._generate(messages)

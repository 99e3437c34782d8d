"""A model for ADK that answers each message with the same tool calls, and then says "Done."."""

import asyncio
from collections.abc import Sequence

from google.adk.models import BaseLlm, LlmResponse
from google.genai.types import ModelContent, Part


class FakeGemini(BaseLlm):
    model: str = "fake"
    calls: Sequence[tuple[str, dict]] = ()

    async def generate_content_async(self, llm_request, stream=False):
        await asyncio.sleep(0.1)
        parts = [Part.from_function_call(name=name, args=args) for name, args in self.calls]
        is_answered = llm_request.contents[-1].parts[0].function_response
        yield LlmResponse(content=ModelContent("Done." if is_answered or not parts else parts))

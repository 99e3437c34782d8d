"""A scripted model that makes several tool calls in one turn, in ADK and in LangGraph."""

from google.adk.agents import LlmAgent
from google.adk.models import BaseLlm, LlmResponse
from google.genai import types
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from pydantic_core import to_json

from tests.conformance.adk import Session

THREAD = {"configurable": {"thread_id": "trip"}}


class ScriptedModel(BaseLlm):
    model: str = "scripted"
    calls: list[types.Part]

    async def generate_content_async(self, llm_request, stream=False):
        answered = llm_request.contents[-1].parts[0].function_response
        parts = [types.Part(text="Done.")] if answered else self.calls
        yield LlmResponse(content=types.Content(role="model", parts=parts))


def adk_turn(tool, calls, state):
    """The stored session after the turn."""
    parts = [types.Part.from_function_call(name=tool.__name__, args=args) for args in calls]
    agent = LlmAgent(name="planner", model=ScriptedModel(calls=parts), tools=[tool])
    return Session(agent, state).run().stored


async def langgraph_turn(tool, calls, schema=MessagesState, **state):
    """The state after the turn, and a dump of the thread's history."""
    asked = [{"name": tool.__name__, "args": args, "id": str(n)} for n, args in enumerate(calls)]
    graph = StateGraph(schema)
    graph.add_node("model", lambda _: {"messages": [AIMessage("", tool_calls=asked)]})
    graph.add_node("tools", ToolNode([tool]))
    graph.add_edge(START, "model").add_edge("model", "tools")
    app = graph.compile(checkpointer=InMemorySaver())
    after = await app.ainvoke({"messages": [], **state}, THREAD)
    return after, to_json(list(app.get_state_history(THREAD)), fallback=str)

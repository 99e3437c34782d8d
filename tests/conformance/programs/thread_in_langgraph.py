import asyncio
import os
from functools import partial

import langgraph_thread as lesson
from langchain_core.messages import AIMessage

design, summariser = os.environ.get("DESIGN", "unguarded"), os.environ.get("SUMMARISER")


async def answer(messages):
    await asyncio.sleep(0.1)
    return AIMessage(messages[-1].content.replace("Q", "A"))


async def summary(messages):
    await asyncio.sleep(0.1)
    return AIMessage(f"[{' '.join(message.content for message in messages)}]")


graph, turn, refused = lesson.build(answer), asyncio.Lock(), []
graph.ainvoke = partial(graph.ainvoke, durability=os.environ.get("DURABILITY"))


async def user(question, delay):
    await asyncio.sleep(delay)
    try:
        if design == "unguarded":
            await lesson.run(graph, question)
        else:
            await getattr(lesson, design)(graph, question, turn)
    except lesson.ThreadBusyError:
        refused.append(question)


async def summarise():
    await asyncio.sleep(1)
    if summariser == "plain":
        await lesson.summarise(graph, summary)
    else:
        await lesson.summarise_if_unchanged(graph, summary, turn)


async def main():
    await asyncio.gather(user("Q1", 0.1), user("Q2", 0.5), *([summarise()] if summariser else []))
    messages = (await graph.aget_state(lesson.THREAD)).values["messages"]
    kept = " ".join(message.content for message in messages).split()
    is_whole = len(kept) + 2 * len(refused) == 4
    verdict = "messages_lost" if not is_whole else "user_refused" if refused else "ok"
    assert verdict == "ok", f"The thread has {kept}."


asyncio.run(main())

import asyncio
import os

import langgraph_receipt as lesson
from langgraph.types import Command

inbox = {}


def send_email(text, key=None):
    inbox[key or len(inbox)] = text


async def main():
    if os.environ.get("DESIGN") == "sent_once":
        graph = lesson.sent_once("Receipt for order {}".format, send_email)
        await graph.ainvoke({"number": 42}, lesson.THREAD)
        # The person clicks twice.
        await asyncio.gather(*(graph.ainvoke(Command(resume=True), lesson.THREAD) for _ in "12"))
    else:
        lesson.sent_twice(send_email)
    verdict = ["never_sent", "sent_once", "sent_twice"][len(inbox)]
    assert verdict == "sent_once"


asyncio.run(main())

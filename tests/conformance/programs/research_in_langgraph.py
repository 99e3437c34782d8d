import asyncio
import os

import langgraph_research as lesson
from langgraph.errors import InvalidUpdateError


async def main():
    try:
        findings = getattr(lesson, os.environ.get("DESIGN", "plain_key"))()["findings"]
        verdict = "all_kept" if findings == ["A1", "A2", "A3", "B1", "B2"] else "findings_lost"
    except InvalidUpdateError:
        verdict = "run_rejected"
    assert verdict == "all_kept"


asyncio.run(main())

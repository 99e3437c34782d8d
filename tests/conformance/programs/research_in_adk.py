import asyncio
import os

import adk_research as lesson
from google.adk.runners import InMemoryRunner

runner = InMemoryRunner(node=getattr(lesson, os.environ.get("DESIGN", "shared_key"))())


async def main():
    events = await runner.run_debug("Vet this supplier.", quiet=True)
    report = events[-1].actions.state_delta["report"]
    verdict = "all_kept" if len(report) == 5 else "findings_lost"
    assert verdict == "all_kept", f"The report has {report}."


asyncio.run(main())

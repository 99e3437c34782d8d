import asyncio

import adk_counter as lesson
from google.adk.sessions import InMemorySessionService

total = asyncio.run(lesson.count(InMemorySessionService(), lesson.add))
assert total == 6

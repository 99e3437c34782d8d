"""The Python that the lessons show does what they say."""

import asyncio
import re
from textwrap import dedent

import pytest
from google.adk.errors import StaleSessionError
from google.adk.sessions import InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService

from tests.conformance.lesson_code import ROOT, SAMPLES, load

REGION = re.compile(r"(?:#|//) region \w+\n(.*?)\n *(?:#|//) endregion", re.DOTALL)

counter = load("labs/counter/code/adk_counter.py")


def test_the_in_memory_service_loses_two_increments():
    assert asyncio.run(counter.count(InMemorySessionService(), counter.add)) == 4


def test_the_sqlite_service_refuses_the_stale_write(tmp_path):
    class BothReadFirst(SqliteSessionService):
        barrier = asyncio.Barrier(2)

        async def get_session(self, **ids):
            session = await super().get_session(**ids)
            await self.barrier.wait()
            return session

    with pytest.raises(StaleSessionError):
        asyncio.run(counter.count(BothReadFirst(str(tmp_path / "db")), counter.add))


def test_retrying_keeps_every_increment(tmp_path):
    service = SqliteSessionService(str(tmp_path / "db"))
    assert asyncio.run(counter.count(service, counter.add_or_retry)) == 6


@pytest.mark.parametrize(
    "path", [*ROOT.glob("labs/*/code/*.*"), *SAMPLES.glob("dump_*")], ids=lambda path: path.name
)
def test_the_code_shown_fits_a_lesson(path):
    regions = [code.splitlines() for code in REGION.findall(path.read_text(encoding="utf-8"))]
    assert regions
    for lines in regions:
        assert max(map(len, lines)) <= 76


@pytest.mark.parametrize("name", ["dump_adk.py", "dump_langgraph.py", "dump_agui.mjs"])
def test_the_docs_show_the_code_that_saves_a_trace(name):
    [code] = REGION.findall((SAMPLES / name).read_text(encoding="utf-8"))
    assert dedent(code) in (ROOT / "docs/inspector.md").read_text(encoding="utf-8")

"""What real servers sent. They are too large to install for the conformance suite.

The versions: langgraph-api 0.16.7 and its SDK 0.4.17, ag-ui-adk 0.11.0, and ag-ui-langgraph 0.0.47,
whose RAW events are left out. Each AG-UI run has its input added, as the documented recipe does.
"""

from pathlib import Path

import pytest

from statelab.traces import inspect
from tests.traces.dumps import verdict

RACE = "outer/mid/a and outer/mid/b both wrote /files/x"
CAPTURES = {
    "server-stale-copy.sse": ("error", "south undid what north had written to /files/plan"),
    "server-race-in-a-subgraph.sse": ("error", RACE),
    "sdk-race-in-a-subgraph.json": ("error", RACE),
    "sdk-v2-own-files.json": ("green", "A subgraph's steps are listed"),
    "server-history-of-a-subgraph.json": ("inconclusive", "the subgraph steps inside outer"),
    "adk-adapter-parallel-tools.jsonl": ("inconclusive", "add 1 and add 2 may have overlapped"),
    "langgraph-adapter-parallel-nodes.jsonl": ("inconclusive", "a and b may have overlapped"),
}


@pytest.mark.parametrize("name", CAPTURES)
def test_the_verdict(name):
    inspection = inspect((Path(__file__).with_name("captured") / name).read_bytes())
    assert verdict(inspection) == CAPTURES[name][0]
    assert CAPTURES[name][1] in inspection.to_json()

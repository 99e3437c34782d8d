"""The inspector's requests, as the worker answers them."""

import json
from itertools import count

import pytest

import statelab
from statelab.authoring.catalog import BUILT_IN
from statelab.authoring.teaching import lessons_in
from statelab.browser import answer
from statelab.traces.samples import FOLDER

TRACE = (FOLDER / "adk-shared-key.json").read_bytes()
IDS = count()


def ask(part, trace_id, *files, **body):
    body = {"id": trace_id, "search": "", "kind": "", "lessons": lessons_in(BUILT_IN), **body}
    reply = json.loads(answer(f"trace.{part}", json.dumps(body), files, print))
    return reply.get("result", reply)


@pytest.mark.parametrize(
    ("part", "body"),
    [
        ("filtered", {"step": 1}),
        ("window", {"position": 1}),
        ("findings", {"index": 0}),
        ("state", {"step": 1}),
        ("report", {}),
    ],
)
def test_a_trace_that_is_not_kept_must_be_sent_once(part, body):
    trace_id = next(IDS)
    assert ask(part, trace_id, **body) is None
    with_file = ask(part, trace_id, TRACE, **body)
    assert with_file
    assert ask(part, trace_id, **body) == with_file


def test_a_file_that_is_no_trace_leaves_the_open_one():
    trace_id = next(IDS)
    assert ask("read", trace_id, TRACE)["marks"]
    replay = statelab.run("counter").to_json().encode()
    assert ask("read", next(IDS), replay) == {"replayOf": "counter"}
    assert "refusal" in ask("read", next(IDS), b"{")
    assert ask("report", trace_id) == statelab.inspect(TRACE).to_json()

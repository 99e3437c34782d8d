"""Requests about a trace. It is kept here, so that the page can ask for a little at a time.

A null result means that the trace is not here: ask again, with its file.
"""

from typing import TypedDict

from statelab.authoring.teaching import Lesson
from statelab.browser.request import Request
from statelab.core.jsontext import MAX_BYTES
from statelab.traces import inspect
from statelab.traces.view.selection import Selection

#: The last trace that could be read, by the page's id for it.
_kept: dict[int, Selection] = {}


class TraceBody(TypedDict):
    id: int
    #: The reader's filter: a key, and a kind of finding.
    search: str
    kind: str
    #: The labs of this site that explain each finding.
    lessons: dict[str, Lesson]


def select(request: Request[TraceBody, None]) -> Selection | None:
    trace_id, asked = request.body["id"], (request.body["search"], request.body["kind"])
    if request.files:
        opened = Selection(inspect(request.files[0], request.body["lessons"], MAX_BYTES))
        _kept.clear()
        _kept[trace_id] = opened
    if trace_id in _kept and _kept[trace_id].asked != asked:
        _kept[trace_id] = Selection(_kept[trace_id].inspection, *asked)
    return _kept.get(trace_id)

"""Requests about a trace. The worker keeps the trace, so the page can ask for small parts of it.

A null result means that the trace is not here: ask again, with its file.
"""

from typing import TypedDict

from statelab.authoring.teaching import LessonLinks
from statelab.browser.request import Request
from statelab.core.jsontext import MAX_BYTES, write_json
from statelab.draw.scene_data import Scene
from statelab.traces import ReplayGivenError, inspect
from statelab.traces.view import Overview, overview
from statelab.traces.view.findings import FindingsPage, page
from statelab.traces.view.scene import scene
from statelab.traces.view.selection import Selection

#: The last trace that could be read, by the page's id for it.
_kept: dict[int, Selection] = {}


class TraceBody(TypedDict):
    id: int
    #: The reader's filter: a key, and a kind of finding.
    search: str
    kind: str
    #: The labs of this site that explain each finding.
    lessons: dict[str, LessonLinks]


def _select(request: Request[TraceBody, None]) -> Selection | None:
    trace_id, asked = request.body["id"], (request.body["search"], request.body["kind"])
    if request.files:
        opened = Selection(inspect(request.files[0], request.body["lessons"], MAX_BYTES))
        _kept.clear()
        _kept[trace_id] = opened
    if trace_id in _kept and _kept[trace_id].asked != asked:
        _kept[trace_id] = Selection(_kept[trace_id].inspection, *asked)
    return _kept.get(trace_id)


class NotATrace(TypedDict):
    #: The file is a replay of this lab. Null if this site has no such lab.
    replayOf: str | None


def read(request: Request[TraceBody, None]) -> Overview | NotATrace | None:
    """The first overview of a file, which may turn out to be no trace."""
    try:
        selection = _select(request)
    except ReplayGivenError as error:
        return {"replayOf": error.lab if error.lab in request.catalog.packages else None}
    return overview(selection) if selection else None


class StepBody(TraceBody):
    step: int


def filtered(request: Request[StepBody, None]) -> Overview | None:
    """All that the page shows of a trace, at a step, once the filter has changed."""
    selection = _select(request)
    return overview(selection, request.body["step"]) if selection else None


class FindingsBody(TraceBody):
    index: int


def findings(request: Request[FindingsBody, None]) -> FindingsPage | None:
    """The page of a trace's findings that holds the one with an index."""
    selection = _select(request)
    return page(selection, request.body["index"]) if selection else None


class WindowBody(TraceBody):
    position: int


def window(request: Request[WindowBody, None]) -> Scene | None:
    """The window of a trace's steps around a position."""
    selection = _select(request)
    return scene(selection, request.body["position"]) if selection else None


def state(request: Request[StepBody, None]) -> str | None:
    """A trace's whole state at a step, as a file's text."""
    selection = _select(request)
    return write_json(selection.inspection.state_at(request.body["step"])) if selection else None


def report(request: Request[TraceBody, None]) -> str | None:
    """A trace's whole inspection, as a file's text."""
    selection = _select(request)
    return selection.inspection.to_json() if selection else None

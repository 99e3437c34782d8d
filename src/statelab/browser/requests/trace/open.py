"""Inspect the request's one file, and give its overview."""

from typing import TypedDict

from statelab.browser.request import Request
from statelab.browser.requests.trace import keep
from statelab.traces import ReplayGivenError
from statelab.traces.view import overview
from statelab.traces.view.overview_data import Overview


class Body(TypedDict):
    id: int


class NotATrace(TypedDict):
    #: The file is a replay of this lab. Null if this site has no such lab.
    replayOf: str | None


def answer(request: Request[Body, None]) -> Overview | NotATrace:
    try:
        return overview(keep(request.body["id"], request.files[0]))
    except ReplayGivenError as error:
        return {"replayOf": error.lab if error.lab in request.catalog.packages else None}

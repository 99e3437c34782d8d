"""The first overview of a file, which may turn out to be no trace."""

from typing import TypedDict

from statelab.browser.request import Request
from statelab.browser.requests.trace import TraceBody, select
from statelab.traces import ReplayGivenError
from statelab.traces.view import Overview, overview


class NotATrace(TypedDict):
    #: The file is a replay of this lab. Null if this site has no such lab.
    replayOf: str | None


def answer(request: Request[TraceBody, None]) -> Overview | NotATrace | None:
    try:
        selection = select(request)
    except ReplayGivenError as error:
        return {"replayOf": error.lab if error.lab in request.catalog.packages else None}
    return overview(selection) if selection else None

"""The page of a trace's findings that holds the one with an index."""

from statelab.browser.request import Request
from statelab.browser.requests.trace import TraceBody, select
from statelab.traces.view.findings import FindingsPage, page


class Body(TraceBody):
    index: int


def answer(request: Request[Body, None]) -> FindingsPage | None:
    selection = select(request)
    return page(selection, request.body["index"]) if selection else None

"""All that the page shows of a trace, at a step, once the filter has changed."""

from statelab.browser.request import Request
from statelab.browser.requests.trace import TraceBody, select
from statelab.traces.view import Overview, overview


class Body(TraceBody):
    step: int


def answer(request: Request[Body, None]) -> Overview | None:
    selection = select(request)
    return overview(selection, request.body["step"]) if selection else None

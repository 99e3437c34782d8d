"""A trace's whole state at a step, as a file's text."""

from statelab.browser.request import Request
from statelab.browser.requests.trace import TraceBody, select
from statelab.core.jsontext import write_json


class Body(TraceBody):
    step: int


def answer(request: Request[Body, None]) -> str | None:
    selection = select(request)
    return write_json(selection.inspection.state_at(request.body["step"])) if selection else None

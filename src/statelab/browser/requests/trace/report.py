"""A trace's whole inspection, as a file's text."""

from statelab.browser.request import Request
from statelab.browser.requests.trace import TraceBody, select


def answer(request: Request[TraceBody, None]) -> str | None:
    selection = select(request)
    return selection.inspection.to_json() if selection else None

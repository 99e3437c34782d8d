"""The window of a trace's steps around a position."""

from statelab.browser.request import Request
from statelab.browser.requests.trace import TraceBody, select
from statelab.draw.scene_data import Scene
from statelab.traces.view.scene import scene


class Body(TraceBody):
    position: int


def answer(request: Request[Body, None]) -> Scene | None:
    selection = select(request)
    return scene(selection, request.body["position"]) if selection else None

"""Write a run as something other than a replay: a picture, or one of its view's own formats."""

from statelab.browser.request import Request, RunBody
from statelab.draw.scene import standalone_svg


class Body(RunBody):
    format: str
    step: int


def answer(request: Request[Body, None]) -> str:
    run = request.run()
    view = request.catalog.view(run.lab.id)(run)
    name = request.body["format"]
    return standalone_svg(view, request.body["step"]) if name == "svg" else view.export(name)

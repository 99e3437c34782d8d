"""One run of a program that the learner has already checked, as a figure to save."""

from statelab.browser.request import Request
from statelab.browser.requests.program import loaded
from statelab.browser.requests.program.scene import Body
from statelab.core.runner import play
from statelab.draw.scene import titled_figure
from statelab.draw.scene_data import FigureScene
from statelab.draw.view import View


def answer(request: Request[Body, None]) -> FigureScene:
    return titled_figure(View(play(loaded(request.body["code"]), request.body["schedule"])))

"""One run of a program that the learner has already checked."""

from typing import TypedDict

from statelab.browser.request import Request
from statelab.browser.requests.program import ProgramScene, loaded, program_scene
from statelab.core.runner import play


class Body(TypedDict):
    code: str
    schedule: list[str]


def answer(request: Request[Body, None]) -> ProgramScene:
    code = request.body["code"]
    return program_scene(code, play(loaded(code), request.body["schedule"]))

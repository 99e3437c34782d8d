"""Run a learner's answer to a code challenge. A page asks only when the learner does."""

from typing import TypedDict

from statelab.browser.request import NoBody, Request
from statelab.core.jsontext import JsonObject
from statelab.course.challenges import MendCode
from statelab.course.code.trials import Trial, run_trials
from statelab.draw.scene import scene
from statelab.draw.scene_data import Scene
from statelab.draw.view import View
from statelab.programs.mistakes import MistakeData, ProgramError


class AnswerBody(TypedDict):
    challenge: JsonObject
    answer: str


class TrialResult(TypedDict):
    title: str
    headline: str
    #: Why it failed. Empty if it passed.
    reason: str
    line: int | None
    scene: Scene


class TrialResults(TypedDict):
    #: Empty after a mistake.
    trials: list[TrialResult]
    mistake: MistakeData | None


def check(request: Request[AnswerBody, None]) -> TrialResults:
    trials = run_trials(MendCode.read(request.body["challenge"]), request.body["answer"])
    try:
        return {"trials": [_shown(trial) for trial in trials], "mistake": None}
    except ProgramError as error:
        return {"trials": [], "mistake": error.mistake.to_data()}


def _shown(trial: Trial) -> TrialResult:
    return {
        "title": trial.title,
        "headline": trial.headline,
        "reason": trial.reason,
        "line": trial.line,
        "scene": scene(View(trial.run)),
    }


def warm(request: Request[NoBody, None]) -> None:
    """Asking for this imports the module, which is all that a first check would wait for."""

"""Requests that run a learner's answer to a code challenge.

A page sends them only when the learner asks for a check.
"""

from collections.abc import Iterator
from typing import TypedDict

from statelab.browser.check import CheckProgress, ProgressReporter
from statelab.browser.code import CodeResult, CodeScene, ShownRun, code_scene
from statelab.browser.request import NoBody, Request
from statelab.core.jsontext import JsonObject
from statelab.core.lab import AnyLab
from statelab.core.runner import play
from statelab.core.summary import trials_headline
from statelab.course.challenges import MendCode
from statelab.course.code.trials import MAX_STATES, Trial, run_trials
from statelab.programs.mistakes import ProgramError


class AnswerBody(TypedDict):
    challenge: JsonObject
    answer: str


class TrialRunBody(AnswerBody):
    trial: str
    schedule: list[str]


class TrialResult(TypedDict):
    headline: str
    #: Why the trial failed. Empty if it passed.
    reason: str
    line: int | None
    shown: ShownRun


class AnswerResult(CodeResult):
    #: This list is empty if the code has a mistake that stops it from running.
    trials: list[TrialResult]


#: The program of each trial in the last check, by the answer and the trial's title.
_programs: dict[tuple[str, str], AnyLab] = {}


def check(request: Request[AnswerBody, CheckProgress]) -> AnswerResult:
    """Check every schedule of every trial."""
    try:
        trials = [_described(trial, request.body["answer"]) for trial in _run_trials(request)]
    except ProgramError as error:
        line, message = error.mistake.line, error.mistake.message
        headline = f"Line {line}: {message}" if line else message
        return {"status": "mistake", "headline": headline, "notes": [], "line": line, "trials": []}
    failed = [trial for trial in trials if trial["reason"]]
    return {
        "status": "failed" if failed else "passed",
        "headline": trials_headline([trial["reason"] for trial in trials]),
        "notes": [],
        "line": failed[0]["line"] if failed else None,
        "trials": trials,
    }


def scene(request: Request[TrialRunBody, CheckProgress]) -> CodeScene:
    """One run of one trial, of an answer that the learner has already checked."""
    answer, title = request.body["answer"], request.body["trial"]
    if (answer, title) not in _programs:  # Python has been restarted since the check.
        list(_run_trials(request))
    run = play(_programs[answer, title], request.body["schedule"])
    return code_scene(run, code=answer, trial=title)


def warm(request: Request[NoBody, None]) -> None:
    """Do nothing. The request imports this module, so that the first check starts sooner."""


def _run_trials(request: Request[AnswerBody, CheckProgress]) -> Iterator[Trial]:
    challenge, answer = MendCode.read(request.body["challenge"]), request.body["answer"]
    progress = ProgressReporter(request.report, "Trial", len(challenge.trials), MAX_STATES)
    _programs.clear()
    for trial in run_trials(challenge, answer, progress):
        _programs[answer, trial.title] = trial.run.lab
        progress.part += 1
        yield trial


def _described(trial: Trial, answer: str) -> TrialResult:
    return {
        "headline": trial.headline,
        "reason": trial.reason,
        "line": trial.line,
        "shown": {
            "title": f"{trial.title}: {'what goes wrong' if trial.reason else 'one run'}",
            "scene": code_scene(trial.run, code=answer, trial=trial.title),
        },
    }

"""Check a learner's code against a lab's exercise. What it prints goes in reports."""

from typing import Literal, NotRequired, TypedDict

from statelab.browser.request import Request
from statelab.core.errors import StatelabError
from statelab.core.words import counted
from statelab.draw.form import FormView
from statelab.draw.scene import scene
from statelab.draw.scene_data import Scene
from statelab.exercises import exercise_in
from statelab.exercises.checker import Report, Tally, check
from statelab.programs.mistakes import Mistake, MistakeData
from statelab.programs.printing import Output
from statelab.replays.format import record


class Body(TypedDict):
    lab: str
    code: str


class TrialRow(TypedDict):
    label: str
    result: str
    tone: NotRequired[str]


class ShownRun(TypedDict):
    scene: Scene
    #: At each step, the text of each control in the view's own form.
    fields: list[dict[str, str]]
    #: Where the first wrong answer is given.
    step: int
    setting: str
    replay: str
    file: str


class ExerciseResult(TypedDict):
    status: Literal["held", "failed", "mistake"]
    headline: str
    trials: NotRequired[list[TrialRow]]
    mistake: NotRequired[MistakeData]
    run: NotRequired[ShownRun]


def answer(request: Request[Body, str]) -> ExerciseResult:
    lab = request.catalog.lab(request.body["lab"]).id
    exercise = exercise_in(request.catalog.packages[lab])
    if exercise is None:
        raise StatelabError(f"The lab {lab} has no exercise.")
    try:
        report = check(exercise, request.body["code"], Output(request.report))
    except Mistake as mistake:
        headline = "Your function could not be checked."
        return {"status": "mistake", "headline": headline, "mistake": mistake.to_data()}
    rows = [_row(tally) for tally in report.tallies]
    rows += [{"label": t.label, "result": "not tried"} for t in exercise.trials[len(rows) :]]
    result: ExerciseResult = {"status": "held", "headline": _headline(report), "trials": rows}
    if (run := report.failure) is None:
        return result
    view = request.catalog.view(lab)(run)
    view.shows_code = False
    shown: ShownRun = {
        "scene": scene(view),
        "fields": [
            view.fields(n) if isinstance(view, FormView) else {} for n in range(len(run.states))
        ],
        "step": run.turning_point,
        "setting": report.tallies[-1].trial.label,
        "replay": record(run).to_json(),
        "file": f"{lab}-{report.name}.json",
    }
    return {**result, "status": "failed", "mistake": run.mistake.to_data(), "run": shown}


def _headline(report: Report) -> str:
    if report.failure is None:
        total = sum(tally.schedules for tally in report.tallies)
        return f"{report.name} held in all {counted(total, 'schedule')}."
    _, schedules, failing = report.tallies[-1]
    return f"{report.name} failed in {failing:,} of {counted(schedules, 'schedule')}."


def _row(tally: Tally) -> TrialRow:
    trial, schedules, failing = tally
    tone, result = ("warning", f"failed in {failing:,} of") if failing else ("good", "held in all")
    return {"label": trial.label, "result": f"{result} {schedules:,}", "tone": tone}

"""Check a learner's `code` against a lab's exercise."""

from statelab.browser.request import Request
from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject
from statelab.core.words import counted
from statelab.draw.scene import scene
from statelab.exercises import exercise_in
from statelab.exercises.checker import Report, Tally, check
from statelab.exercises.mistakes import Mistake
from statelab.exercises.printing import Output
from statelab.replays.format import record


def answer(request: Request) -> JsonObject:
    """web/src/workbench/result.ts declares the same shape. What is printed goes in reports."""
    lab = request.catalog.lab(request.body["lab"]).id
    exercise = exercise_in(request.catalog.packages[lab])
    if exercise is None:
        raise StatelabError(f"The lab {lab} has no exercise.")
    try:
        report = check(exercise, request.body["code"], Output(request.report))
    except Mistake as mistake:
        headline = "Your function could not be checked."
        return {"status": "mistake", "headline": headline, "mistake": mistake.to_data()}
    untried = exercise.trials[len(report.tallies) :]
    rows = [
        *map(_row, report.tallies),
        *({"label": t.label, "result": "not tried"} for t in untried),
    ]
    result = {"headline": _headline(report), "trials": rows}
    if (run := report.failure) is None:
        return {"status": "held", **result}
    view = request.catalog.view(lab)(run)
    shown = {
        "scene": scene(view),
        "fields": [view.fields(step) for step in range(view.last_step + 1)],
        "step": run.turning_point,
        "setting": report.tallies[-1].trial.label,
        "replay": record(run).to_json(),
        "file": f"{lab}-{report.name}.json",
    }
    return {"status": "failed", **result, "mistake": run.mistake.to_data(), "run": shown}


def _headline(report: Report) -> str:
    if report.failure is None:
        total = sum(tally.schedules for tally in report.tallies)
        return f"{report.name} held in all {counted(total, 'schedule')}."
    _, schedules, failing = report.tallies[-1]
    return f"{report.name} failed in {failing:,} of {counted(schedules, 'schedule')}."


def _row(tally: Tally) -> JsonObject:
    trial, schedules, failing = tally
    tone, result = ("warning", f"failed in {failing:,} of") if failing else ("good", "held in all")
    return {"label": trial.label, "result": f"{result} {schedules:,}", "tone": tone}

"""What a figure asks of its reader, and what it replies."""

from collections.abc import Sequence
from typing import Any

from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.parsing import spell
from statelab.core.runner import Run
from statelab.course.conditions import results, worded
from statelab.site.figure_data import Prediction
from statelab.site.figure_options import FigureOptions


def prediction(run: Run[Any], options: FigureOptions, name: str) -> Prediction:
    ended, lab = results(run.outcome), run.lab
    if name not in ended:
        raise StatelabError(f"predict cannot be {quote(name)}. {suggest(name, ended)}")
    truth = spell(ended[name])
    usual: dict[str, str] = {}
    if name == "verdict":
        usual = {key: verdict.label for key, verdict in lab.verdicts.items()}
    elif isinstance(ended[name], bool):
        usual = {"true": "Yes", "false": "No"}
    for choice in options.choices:
        if usual and choice not in usual:
            raise StatelabError(f"choices cannot hold {quote(choice)}. {suggest(choice, usual)}")
    choices = {key: label or usual.get(key, key) for key, label in options.choices.items()} or usual
    if truth not in choices and (choices or type(ended[name]) not in (int, float)):
        raise StatelabError(f"{name} is {quote(truth)} in this run. Give choices that include it.")

    guesses = list(choices) or [key for key in options.answers if _is_number(key)]
    _check_answers(options, guesses)
    answers = {"wrong": "Watch what happens.", **options.answers}
    answers.setdefault(truth, answers.pop("right", "That is right. Watch why."))
    said = choices.get(truth) or worded(lab, name, ended[name])
    result = f"The answer: {said.rstrip('.')}."
    return {"choices": list(choices.items()), "truth": truth, "answers": answers, "result": result}


def ending(run: Run[Any], options: FigureOptions) -> str:
    """What a reader is told who has made this run by hand."""
    if options.goal is None:
        return "That is one order. Another may end differently."
    if _reaches(run, options.goal):
        return options.answers.get("right", "You did it.")
    return options.answers.get("wrong", "Not this time. Try another order.")


def check_goal(runs: Sequence[Run[Any]], options: FigureOptions, goal: str) -> None:
    verdicts = runs[0].lab.verdicts
    _check_answers(options, [])
    with at("goal"):
        if goal not in verdicts:
            raise StatelabError(f"There is no verdict {quote(goal)}. {suggest(goal, verdicts)}")
        if not any(_reaches(run, goal) for run in runs):
            raise StatelabError(f"No run that the reader can choose ends with {goal}.")


def _reaches(run: Run[Any], goal: str) -> bool:
    return goal == run.outcome.verdict or goal in run.lab.faults(run.outcome)


def _check_answers(options: FigureOptions, guesses: Sequence[str]) -> None:
    known = ["right", "wrong", *guesses]
    for key in options.answers:
        if key not in known:
            raise StatelabError(f"answers: Nobody can guess {quote(key)}. {suggest(key, known)}")


def _is_number(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdecimal()

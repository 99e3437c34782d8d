"""What a figure asks of its reader, and what it replies."""

from collections.abc import Mapping, Sequence
from typing import Any

from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.lab import AnyLab, Outcome
from statelab.core.parsing import spell
from statelab.core.runner import Run
from statelab.course.conditions import results, worded
from statelab.draw.view import AnyView
from statelab.site.lessons.data import ByHand, Prediction
from statelab.site.lessons.fence import FigureOptions


def prediction(run: Run[Any], options: FigureOptions, name: str) -> Prediction:
    ended, lab = results(run.outcome), run.lab
    if name not in ended:
        raise StatelabError(f"predict cannot be {quote(name)}. {suggest(name, ended)}")
    truth = spell(ended[name])
    usual: dict[str, str] = {}
    if name == "verdict":
        usual = _verdict_labels(type(lab))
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
    said = choices.get(truth) or worded(lab, name, ended[name])
    return _prediction(choices, truth, said, options.answers)


def verdict_predictions(lab: type[AnyLab]) -> dict[str, Prediction]:
    """For an embed, which may show any run: what to ask if it ends with each verdict."""
    choices = _verdict_labels(lab)
    return {truth: _prediction(choices, truth, said, {}) for truth, said in choices.items()}


def _verdict_labels(lab: type[AnyLab]) -> dict[str, str]:
    return {key: verdict.label for key, verdict in lab.verdicts.items()}


def _prediction(
    choices: Mapping[str, str], truth: str, said: str, written: Mapping[str, str]
) -> Prediction:
    answers = {"wrong": "Watch what happens.", **written}
    answers.setdefault(truth, answers.pop("right", "That is right. Watch why."))
    result = f"The answer: {said.rstrip('.')}."
    return {"choices": list(choices.items()), "truth": truth, "answers": answers, "result": result}


def replies_to(asked: Prediction) -> list[str]:
    """The reply to each guess, at its longest."""
    answers = asked["answers"]
    guesses = asked["choices"] or [(guess, "0000") for guess in answers]
    return [
        f"You said “{said}”. {answers.get(guess, answers['wrong'])}"
        + f" {asked['result']}" * (guess != asked["truth"])
        for guess, said in guesses
    ]


def by_hand(view: AnyView, options: FigureOptions, until: int) -> ByHand:
    """What to say of a run whose steps the reader may choose, up to the step `until`."""
    run, goal, answers = view.run, options.goal, options.answers
    actions = [view.move_label(step.action) for step in run.steps]
    chosen = shown = "That is one order. Another may end differently."
    rank = 0
    if goal and reaches(run.lab, run.outcome, goal):
        shown = answers.get("shown", "This order does it. Now try it yourself.")
        if _is_certain(run.lab, run.states[min(until, len(run.schedule))], goal):
            chosen, rank = answers.get("right", "You did it."), 2
        else:
            chosen, rank = "It happened, but only in later steps that you did not choose.", 1
    elif goal:
        chosen = answers.get("wrong", "Not this time. Try another order.")
        shown = "With these settings, no order that you can choose does it."
    return {"actions": actions, "chosenReply": chosen, "shownReply": shown, "rank": rank}


def _is_certain(lab: AnyLab, state: Any, goal: str) -> bool:
    """Whether every way to go on from a state reaches the goal."""
    waiting, seen = [state], set()
    while waiting:
        state = waiting.pop()
        actors = lab.enabled(state)
        if not actors and not reaches(lab, lab.outcome(state), goal):
            return False
        for after in (lab.step(state, actor) for actor in actors):
            if (identity := lab.identity(after)) not in seen:
                seen.add(identity)
                waiting.append(after)
    return True


def check_goal(runs: Sequence[Run[Any]], options: FigureOptions, goal: str) -> None:
    verdicts = runs[0].lab.verdicts
    _check_answers(options, ["shown"])
    with at("goal"):
        if goal not in verdicts:
            raise StatelabError(f"There is no verdict {quote(goal)}. {suggest(goal, verdicts)}")
        if not any(reaches(run.lab, run.outcome, goal) for run in runs):
            raise StatelabError(f"No run that the reader can choose ends with {goal}.")


def reaches(lab: AnyLab, outcome: Outcome, goal: str) -> bool:
    return goal == outcome.verdict or goal in lab.faults(outcome)


def _check_answers(options: FigureOptions, guesses: Sequence[str]) -> None:
    known = ["right", "wrong", *guesses]
    for key in options.answers:
        if key not in known:
            raise StatelabError(f"answers: Nobody can guess {quote(key)}. {suggest(key, known)}")


def _is_number(text: str) -> bool:
    return text.removeprefix("-").replace(".", "", 1).isdecimal()

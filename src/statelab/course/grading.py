"""Judge an answer to a challenge by running the model.

An answer holds only what the learner chose: a prediction, a schedule, or the free settings.
Everything else comes from the challenge, so no answer can change what the challenge fixes.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, Protocol

from statelab.core.errors import StatelabError, quote
from statelab.core.exploration import Exploration
from statelab.core.explorer import explore
from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import AnyLab, Outcome
from statelab.core.params import Setting, settings_of
from statelab.core.parsing import fold, match_name, read_schedule, read_whole_number, spell
from statelab.core.runner import play, set_up
from statelab.core.words import counted, listing
from statelab.course.challenges import Challenge, ChooseSettings, FindSchedule, MendCode, Predict
from statelab.course.conditions import Conditions, results, unmet, worded


class Judgement(NamedTuple):
    solved: bool
    text: str
    #: A schedule under which the chosen settings miss the target.
    counterexample: Sequence[str] | None = None


class Search(Protocol):
    """The explorer, or something that runs it and tells a page how far it has come."""

    def __call__(self, lab: AnyLab, *, until: Callable[[Outcome], bool]) -> Exploration: ...


def judge(
    challenge: Challenge, lab: type[AnyLab], answer: Json, search: Search = explore
) -> Judgement:
    """Judge an answer. One of the wrong form is refused with a StatelabError."""
    match challenge:
        case Predict():
            return _judge_prediction(challenge, lab, answer)
        case FindSchedule():
            return _judge_schedule(challenge, lab, answer)
        case ChooseSettings():
            return _judge_settings(challenge, lab, answer, search)
        case MendCode():  # Answers from files and links come here, so this must run no code.
            raise StatelabError("Code is run only when someone asks for that.")


def solutions(challenge: Challenge, lab: type[AnyLab]) -> Iterator[Json]:
    """Right answers: the prediction, a schedule for each outcome on target, or all the settings."""
    start = challenge.start(lab)
    match challenge:
        case Predict():
            yield results(start.outcome)[challenge.ask]
        case FindSchedule():
            for ending in explore(start.lab).outcomes:
                if not unmet(challenge.target, results(ending.outcome)):
                    yield list(ending.example)
        case ChooseSettings():
            settings = settings_of(lab.parameters)
            for values in product(*(_values(settings[name]) for name in challenge.free)):
                answer = dict(zip(challenge.free, values, strict=True))
                if _may_solve(challenge, lab, answer) and judge(challenge, lab, answer).solved:
                    yield answer
        case MendCode():
            yield challenge.program.solution


def result_label(lab: type[AnyLab] | AnyLab, name: str) -> str:
    return "Verdict" if name == "verdict" else lab.metric_label(name)


def _judge_prediction(challenge: Predict, lab: type[AnyLab], answer: Json) -> Judgement:
    run = challenge.start(lab)
    truth = results(run.outcome)[challenge.ask]
    said = worded(run.lab, challenge.ask, truth)
    if type(truth) is int:
        if read_whole_number(answer) is None:
            raise StatelabError(f"The prediction must be a whole number, not {quote(answer)}.")
        right = read_whole_number(answer) == truth
    elif challenge.ask == "verdict":
        right = fold(spell(answer)) in (fold(truth), fold(said))
    else:
        right = spell(answer) == spell(truth)
    if not right:
        return Judgement(False, "The run ends another way.")
    return Judgement(True, f"{result_label(lab, challenge.ask)}: {said}, as you predicted.")


def _judge_schedule(challenge: FindSchedule, lab: type[AnyLab], answer: Json) -> Judgement:
    if not isinstance(answer, str | list):
        raise StatelabError(f"The answer must be a list of actors, not {quote(answer)}.")
    run = play(set_up(lab, challenge.params), read_schedule(answer))
    if misses := _misses(challenge.target, run.lab, run.outcome):
        return Judgement(False, misses)
    return Judgement(True, "Your schedule meets the goal.")


def _judge_settings(
    challenge: ChooseSettings, lab: type[AnyLab], answer: Json, search: Search
) -> Judgement:
    chosen = _with_settings(challenge, lab, answer)
    for name in unmet(challenge.limits, chosen.params.model_dump(mode="json")):
        label = settings_of(lab.parameters)[name].label
        return Judgement(False, f"{label} must be {worded(chosen, name, challenge.limits[name])}.")

    def misses_goal(outcome: Outcome) -> bool:
        return bool(unmet(challenge.target, results(outcome)))

    found = search(chosen, until=misses_goal)
    missed = [ending for ending in found.outcomes if misses_goal(ending.outcome)]
    if missed:
        count = sum(ending.schedules for ending in missed)
        share = f"{count:,} of {counted(found.schedules, 'schedule')}"
        share = "every schedule" if count == found.schedules else share
        under = share if found.complete else "some schedules"
        example = _misses(challenge.target, chosen, missed[0].outcome)
        text = f"These settings miss the goal under {under}. Here is one. {example}"
        return Judgement(False, text, missed[0].example)
    if not found.complete:
        return Judgement(False, "These settings have too many schedules to check. Choose others.")
    every = f"all {found.schedules:,} schedules" if found.schedules > 1 else "their only schedule"
    return Judgement(True, f"These settings meet the goal under {every}.")


def _with_settings(challenge: ChooseSettings, lab: type[AnyLab], answer: Json) -> AnyLab:
    if not isinstance(answer, Mapping):
        raise StatelabError(f"The answer must give settings by name, not {quote(answer)}.")
    params = set_up(lab, challenge.params).params.model_dump(mode="json")
    for typed, value in answer.items():
        name = match_name(typed, challenge.free)
        if name is None:
            raise StatelabError(
                f"This challenge lets you change {listing(challenge.free)}, but not {quote(typed)}."
            )
        params[name] = value
    return set_up(lab, params)


def _misses(target: Conditions, lab: AnyLab, outcome: Outcome) -> str:
    """A sentence for each condition that the outcome does not meet."""
    ended = results(outcome)

    def say(name: str, value: Json) -> str:
        words = worded(lab, name, value)
        return f"“{words}”" if isinstance(value, str | list) else words

    return " ".join(
        f"{result_label(lab, name)}: {say(name, ended.get(name))} "
        f"(the goal is {say(name, target[name])})."
        for name in unmet(target, ended)
    )


def _may_solve(challenge: ChooseSettings, lab: type[AnyLab], answer: JsonObject) -> bool:
    """Whether the default run meets the target. That rules out most settings quickly."""
    try:
        run = play(_with_settings(challenge, lab, answer))
    except StatelabError:  # The lab does not allow these values together.
        return False
    return not unmet(challenge.target, results(run.outcome))


def _values(setting: Setting) -> Sequence[Any]:
    if setting.low is not None and setting.high is not None:
        return range(int(setting.low), int(setting.high) + 1)
    return list(setting.choices) or (True, False)

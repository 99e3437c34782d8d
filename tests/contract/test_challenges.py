"""Each challenge can be solved, and `judge` agrees with a search that uses none of its code."""

from itertools import product
from math import inf

import pytest

from statelab import StatelabError
from statelab.core.params import settings_of
from statelab.core.runner import play, set_up
from statelab.course.code.trials import fault_in
from statelab.course.grading import judge, solutions
from tests.brute_force import key, last_states
from tests.contract.every_lab import CATALOG, CONTENT
from tests.contract.plain_trials import passes
from tests.contract.timed_trials import passes_on_real_asyncio


def every_challenge(kind):
    cases = [
        pytest.param(challenge, CATALOG.lab(name), id=f"{name}/{challenge.id}")
        for name, content in CONTENT.items()
        for challenge in content.challenges
        if challenge.kind == kind
    ]
    return pytest.mark.parametrize(("challenge", "lab"), cases)


def values_of(outcome):
    return {"verdict": outcome.verdict, **outcome.metrics}


def meets(conditions, values):
    return all(
        wanted.get("at_least", -inf) <= values[name] <= wanted.get("at_most", inf)
        if isinstance(wanted, dict)
        else values[name] == wanted
        for name, wanted in conditions.items()
    )


def every_answer(challenge, lab):
    def values(setting):
        if setting.kind == "number":
            return range(setting.low, setting.high + 1)
        return setting.choices or [True, False]

    settings = settings_of(lab.parameters)
    for chosen in product(*(values(settings[name]) for name in challenge.free)):
        yield dict(zip(challenge.free, chosen, strict=True))


@every_challenge("predict")
def test_only_what_happens_is_a_right_prediction(challenge, lab):
    run = play(set_up(lab, challenge.params), challenge.schedule)
    truth = values_of(run.outcome)[challenge.ask]
    guesses = challenge.choices or (
        lab.verdicts if challenge.ask == "verdict" else [truth - 1, truth, truth + 1]
    )
    assert len(guesses) > 1
    assert [guess for guess in guesses if judge(challenge, lab, guess).solved] == [truth]
    assert list(solutions(challenge, lab)) == [truth]


@every_challenge("schedule")
def test_only_a_schedule_that_meets_the_target_is_right(challenge, lab):
    model = set_up(lab, challenge.params)
    endings = {key(outcome): (schedule, outcome) for schedule, outcome in last_states(model)}
    right = set()
    for name, (schedule, outcome) in endings.items():
        is_right = meets(challenge.target, values_of(outcome))
        assert judge(challenge, lab, schedule).solved == is_right, schedule
        right |= {name} if is_right else set()
    assert right
    assert {key(play(model, found).outcome) for found in solutions(challenge, lab)} == right
    assert not judge(challenge, lab, []).solved


@every_challenge("settings")
def test_only_settings_that_always_meet_the_target_are_right(challenge, lab):
    start, right = set_up(lab, challenge.params).params.model_dump(mode="json"), []
    for answer in every_answer(challenge, lab):
        try:
            model = set_up(lab, start | answer)
        except StatelabError:  # The lab forbids these values together.
            continue
        is_right = meets(challenge.limits, answer) and all(
            meets(challenge.target, values_of(outcome)) for _, outcome in last_states(model)
        )
        assert judge(challenge, lab, answer).solved == is_right, answer
        right += [answer] if is_right else []
    assert right
    assert list(solutions(challenge, lab)) == right
    assert not judge(challenge, lab, {}).solved


@every_challenge("code")
def test_only_the_solution_passes_every_trial(challenge, lab):
    source = challenge.program
    holds = passes_on_real_asyncio if source.is_plain else passes
    for answer in (source.solution, source.starter, source.idle, *source.wrong):
        is_right = all(holds(challenge, title, answer) for title in challenge.trials)
        assert is_right == (answer == source.solution), answer
        assert (fault_in(challenge, answer) == "") == is_right, answer

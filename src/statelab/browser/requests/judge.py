"""Judge an answer. The worker keeps nothing, so the page sends the challenge with it."""

from collections.abc import Sequence
from typing import TypedDict

from statelab.browser.checker import CheckBody, Checker, CheckProgress
from statelab.browser.request import Request
from statelab.core.jsontext import JsonObject
from statelab.course.challenges import read_challenge
from statelab.course.grading import judge

#: A prediction, a schedule, or the free settings.
ChallengeAnswer = str | list[str] | dict[str, str]


class Body(CheckBody):
    challenge: JsonObject
    answer: ChallengeAnswer


class Judged(TypedDict):
    solved: bool
    text: str
    counterexample: Sequence[str] | None


def answer(request: Request[Body, CheckProgress]) -> Judged:
    lab = request.catalog.lab(request.body["lab"])
    challenge = read_challenge(request.body["challenge"])
    found = judge(challenge, lab, request.body["answer"], Checker(request).search)
    return {"solved": found.solved, "text": found.text, "counterexample": found.counterexample}

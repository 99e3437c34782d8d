"""Requests about challenges and hand-ins. None of them runs a learner's code."""

from collections.abc import Sequence
from typing import TypedDict, cast

from statelab.browser.check import CheckBody, Checker, CheckProgress
from statelab.browser.request import FileBody, Request
from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject
from statelab.course import grading
from statelab.course.challenges import read_challenge
from statelab.course.handin import read_hand_in

#: A prediction, a schedule, or the free settings.
ChallengeAnswer = str | list[str] | dict[str, str]


class JudgeBody(CheckBody):
    challenge: JsonObject
    answer: ChallengeAnswer


class Judged(TypedDict):
    solved: bool
    text: str
    counterexample: Sequence[str] | None


def judge(request: Request[JudgeBody, CheckProgress]) -> Judged:
    """Judge an answer. The worker keeps nothing, so the page sends the challenge with it."""
    lab = request.catalog.lab(request.body["lab"])
    challenge = read_challenge(request.body["challenge"])
    found = grading.judge(challenge, lab, request.body["answer"], Checker(request).search)
    return {"solved": found.solved, "text": found.text, "counterexample": found.counterexample}


class Tries(TypedDict):
    """As `course.handin.Tries`."""

    challenge: str
    began: int
    first: ChallengeAnswer
    count: int


class HandInData(TypedDict):
    name: str
    student_id: str
    #: By "lab/challenge". They are not judged yet.
    answers: dict[str, ChallengeAnswer]
    tries: list[Tries]


def hand_in(request: Request[FileBody, None]) -> HandInData:
    """Read a hand-in, so that its learner can go on from it."""
    try:
        read = read_hand_in(request.files[0])
    except StatelabError as error:
        raise StatelabError(f"Cannot load {request.body['name']}. {error}") from None
    return {
        "name": read.name,
        "student_id": read.student_id,
        "answers": read.answers,
        "tries": [cast(Tries, tries.model_dump()) for tries in read.tries],
    }

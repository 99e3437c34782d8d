"""Requests about challenges and hand-ins. None of them runs a learner's code."""

from collections.abc import Sequence
from typing import TypedDict, cast

from statelab.browser.check import CheckBody, Checker, CheckProgress
from statelab.browser.request import FileBody, Request
from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject
from statelab.course import grading
from statelab.course.challenges import read_challenge
from statelab.course.handin import Person, read_hand_in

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
    """The JSON form of `course.handin.Tries`."""

    challenge: str
    began: int
    first: ChallengeAnswer
    count: int


class HandInBody(FileBody):
    #: The name and the student ID that the page has now.
    learner: str
    student_id: str


class HandInData(TypedDict):
    #: Whether the hand-in may be that learner's own.
    is_own: bool
    name: str
    student_id: str
    #: The answers, by "lab/challenge". They are not judged yet.
    answers: dict[str, ChallengeAnswer]
    tries: list[Tries]


def hand_in(request: Request[HandInBody, None]) -> HandInData:
    """Read a hand-in, so that its learner can go on from it."""
    try:
        read = read_hand_in(request.files[0])
    except StatelabError as error:
        raise StatelabError(f"Cannot load {request.body['name']}. {error}") from None
    return {
        "is_own": read.person.may_be(Person(request.body["learner"], request.body["student_id"])),
        "name": read.person.name,
        "student_id": read.person.student_id,
        "answers": read.answers,
        "tries": [cast(Tries, tries.model_dump()) for tries in read.tries],
    }

"""Read a hand-in, so that its learner can go on from it."""

from typing import TypedDict, cast

from statelab.browser.request import FileBody, Request
from statelab.browser.requests.judge import ChallengeAnswer
from statelab.core.errors import StatelabError
from statelab.course.handin import read_hand_in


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


def answer(request: Request[FileBody, None]) -> HandInData:
    try:
        hand_in = read_hand_in(request.files[0])
    except StatelabError as error:
        raise StatelabError(f"Cannot load {request.body['name']}. {error}") from None
    return {
        "name": hand_in.name,
        "student_id": hand_in.student_id,
        "answers": hand_in.answers,
        "tries": [cast(Tries, tries.model_dump()) for tries in hand_in.tries],
    }

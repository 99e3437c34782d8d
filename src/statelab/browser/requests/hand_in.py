"""Read a hand-in, so that its learner can go on from it."""

from typing import TypedDict

from statelab.browser.request import Request
from statelab.browser.requests.judge import ChallengeAnswer
from statelab.core.errors import StatelabError
from statelab.course.handin import read_hand_in


class Body(TypedDict):
    #: The name of the request's one file.
    name: str


class HandInData(TypedDict):
    name: str
    #: By "lab/challenge". They are not judged yet.
    answers: dict[str, ChallengeAnswer]


def answer(request: Request[Body, None]) -> HandInData:
    try:
        hand_in = read_hand_in(request.files[0])
    except StatelabError as error:
        raise StatelabError(f"Cannot load {request.body['name']}. {error}") from None
    return {"name": hand_in.name, "answers": hand_in.answers}

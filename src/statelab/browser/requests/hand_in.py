"""Read a hand-in, so that its learner can go on from it."""

from typing import TypedDict

from statelab.browser.request import FileBody, Request
from statelab.browser.requests.judge import ChallengeAnswer
from statelab.core.errors import StatelabError
from statelab.course.handin import read_hand_in


class HandInData(TypedDict):
    name: str
    #: By "lab/challenge". They are not judged yet.
    answers: dict[str, ChallengeAnswer]


def answer(request: Request[FileBody, None]) -> HandInData:
    try:
        hand_in = read_hand_in(request.files[0])
    except StatelabError as error:
        raise StatelabError(f"Cannot load {request.body['name']}. {error}") from None
    return {"name": hand_in.name, "answers": hand_in.answers}

"""Read a hand-in, so that its learner can go on from it."""

from statelab.browser.request import Request
from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject
from statelab.course.handin import read_hand_in


def answer(request: Request) -> JsonObject:
    try:
        return read_hand_in(request.files[0])._asdict()
    except StatelabError as error:
        raise StatelabError(f"Cannot load {request.body['name']}. {error}") from None

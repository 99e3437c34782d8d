"""Judge an answer. The worker keeps nothing, so the page sends the challenge with it.

The result is null if `patience` runs out.
"""

from statelab.browser.checker import Checker, OutOfPatienceError
from statelab.browser.request import Request
from statelab.core.jsontext import JsonObject
from statelab.course.challenges import read_challenge
from statelab.course.grading import judge


def answer(request: Request) -> JsonObject | None:
    lab = request.catalog.lab(request.body["lab"])
    challenge = read_challenge(request.body["challenge"])
    try:
        return judge(challenge, lab, request.body["answer"], Checker(request).search)._asdict()
    except OutOfPatienceError:
        return None

"""Say what a file that was given to a lab page is. The `scene` request then draws it."""

from contextlib import suppress

from statelab.browser.replays import describe, open_file
from statelab.browser.request import Request
from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject
from statelab.course.handin import read_hand_in


def answer(request: Request) -> JsonObject:
    try:
        checked = open_file(request.body["name"], request.files[0], request.catalog)
    except StatelabError:
        with suppress(StatelabError):
            read_hand_in(request.files[0])
            return {"isHandIn": True}
        raise
    return describe(checked) | {
        "file": None if checked.run else checked.replay.to_json(),
        "step": checked.step or 0,
        "lastStep": len(checked.replay.steps),
    }

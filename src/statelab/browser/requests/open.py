"""Say what a file that was given to a lab page is. The `scene` request then draws it."""

from contextlib import suppress
from typing import Literal, TypedDict

from statelab.browser.replays import Opened, describe, open_file
from statelab.browser.request import FileBody, Request
from statelab.core.errors import StatelabError
from statelab.course.handin import read_hand_in


class OpenedReplay(Opened):
    #: The text of a replay that can only be shown as recorded.
    file: str | None
    #: Where an altered replay first differs.
    step: int
    lastStep: int


class NotAReplay(TypedDict):
    isHandIn: Literal[True]


def answer(request: Request[FileBody, None]) -> OpenedReplay | NotAReplay:
    try:
        checked = open_file(request.body["name"], request.files[0], request.catalog)
    except StatelabError:
        with suppress(StatelabError):
            read_hand_in(request.files[0])
            return {"isHandIn": True}
        raise
    return {
        **describe(checked),
        "file": None if checked.run else checked.replay.to_json(),
        "step": checked.step or 0,
        "lastStep": len(checked.replay.steps),
    }

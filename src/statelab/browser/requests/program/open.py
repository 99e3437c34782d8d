"""Read a file that was given to the playground: a program, or a replay. Nothing in it is run."""

import re
from typing import NotRequired, TypedDict

from statelab.authoring.files import source_text
from statelab.browser.replays import Opened, describe, open_file, view_of
from statelab.browser.request import FileBody, Request
from statelab.core.errors import StatelabError
from statelab.core.params import Params
from statelab.draw.scene import replay_scene
from statelab.draw.scene_data import LabScene

_MAX_BYTES = 500_000
#: No program starts with a bracket, and a replay may come in the code fence of a chat message.
_JSON = re.compile(r"\s*((```|~~~)\w*\s*)?[{\[]")


class OpenedInPlayground(TypedDict):
    code: NotRequired[str]
    #: A replay, as recorded.
    scene: NotRequired[LabScene]
    #: A replay that belongs on a lab's page.
    elsewhere: NotRequired[Opened]


def answer(request: Request[FileBody, None]) -> OpenedInPlayground:
    name, data = request.body["name"], request.files[0]
    text = "" if name.lower().endswith(".json") else source_text(name, data)
    if text.strip() and not _JSON.match(text):
        if len(data) > _MAX_BYTES:
            raise StatelabError(f"{name} is over a program's limit of {_MAX_BYTES // 1000} kB.")
        return {"code": text}
    checked = open_file(name, data, request.catalog)
    opened = describe(checked)
    if checked.lab:
        return {"elsewhere": opened}
    scene = replay_scene(view_of(checked, request.catalog), checked.replay, Params())
    scene["recorded"] = opened["warning"]
    code = checked.replay.program
    return {"scene": scene} if code is None else {"scene": scene, "code": code}

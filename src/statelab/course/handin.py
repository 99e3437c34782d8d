"""The hand-in: a learner's name and answers, for all labs."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from statelab.core.jsontext import Json, JsonObject
from statelab.replays.loading import read_saved


class Tries(BaseModel):
    """The answers that a learner checked on one device, up to the first right one."""

    #: "lab/challenge".
    challenge: str
    #: When the first was checked, in milliseconds since 1970.
    began: int
    first: Json
    count: int = Field(ge=1, le=1_000_000)


class _File(BaseModel):
    """Fields with a default were added later. A reader that does not know them ignores them."""

    model_config = ConfigDict(strict=True)

    format: Literal["statelab.handin"]
    version: Literal[1]
    name: str
    #: Or an email address.
    student_id: str | int | None = None
    #: By lab, then by challenge.
    answers: dict[str, JsonObject]
    tries: list[Tries] = []


class HandIn(NamedTuple):
    name: str
    student_id: str
    #: By "lab/challenge".
    answers: JsonObject
    tries: list[Tries]


def read_hand_in(data: str | bytes) -> HandIn:
    fix = "Ask for the file from Hand in, on a lab's Challenges tab."
    file = read_saved(data, _File, "hand-in", fix)
    labs = file.answers
    answers = {f"{lab}/{key}": answer for lab in labs for key, answer in labs[lab].items()}
    return HandIn(file.name.strip(), str(file.student_id or "").strip(), answers, file.tries)

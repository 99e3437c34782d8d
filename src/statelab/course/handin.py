"""The hand-in: a learner's name and answers, for all labs, and the marks that they earn."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import AnyLab
from statelab.course.challenges import Challenge
from statelab.course.grading import judge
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


class Marks(NamedTuple):
    #: For each challenge that was answered, whether it was solved.
    solved: Mapping[str, bool]
    #: Why some answers could not be judged.
    notes: list[str]


def read_hand_in(data: str | bytes) -> HandIn:
    fix = "Ask for the file from Hand in, on a lab's Challenges tab."
    file = read_saved(data, _File, "hand-in", fix)
    labs = file.answers
    answers = {f"{lab}/{key}": answer for lab in labs for key, answer in labs[lab].items()}
    return HandIn(file.name.strip(), str(file.student_id or "").strip(), answers, file.tries)


class Marker:
    """Marks hand-ins against a course's own challenges. A class gives many equal answers."""

    def __init__(self, challenges: Mapping[str, tuple[Challenge, type[AnyLab]]]) -> None:
        self.challenges = challenges
        self._judged: dict[tuple[str, str], bool] = {}

    def mark(self, hand_in: HandIn) -> Marks:
        solved, notes = {}, []
        for key, answer in hand_in.answers.items():
            if key not in self.challenges:
                notes.append(f"There is no challenge {quote(key)}. If it is yours, add --lab.")
                continue
            try:
                solved[key] = self._solves(key, answer)
            except StatelabError as error:
                solved[key] = False
                notes.append(f"{key}: {error}")
        return Marks(solved, notes)

    def _solves(self, key: str, answer: Json) -> bool:
        asked = key, repr(answer)
        if asked not in self._judged:
            self._judged[asked] = judge(*self.challenges[key], answer).solved
        return self._judged[asked]

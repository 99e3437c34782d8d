"""The hand-in: a learner's name and answers, for all labs."""

import re
import unicodedata
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from statelab.core.jsontext import Json, JsonObject
from statelab.replays.loading import read_saved

#: What people type when they have no ID: words with no digit, only signs or zeros, or "n/a".
_NO_ID = re.compile(r"[^\d@ ]* [^\d@]*|[\W_0x]*|n\W?a\W?|no|none|null|nil|unknown|tbd|idk")


class Tries(BaseModel):
    """The answers that a learner checked on one device, up to the first right one."""

    #: The challenge, as "lab/challenge".
    challenge: str
    #: When the first answer was checked, in milliseconds since 1970.
    began: int
    first: Json
    count: int = Field(ge=1, le=1_000_000)


class _File(BaseModel):
    """Fields with a default were added later. A reader that does not know them ignores them."""

    model_config = ConfigDict(strict=True)

    format: Literal["statelab.handin"]
    version: Literal[1]
    name: str
    #: An ID number, a username or an email address.
    student_id: str | int | None = None
    #: The answers by lab, and then by challenge.
    answers: dict[str, JsonObject]
    tries: list[Tries] = []
    #: The edition of the challenge that each answer was checked against, by "lab/challenge".
    editions: dict[str, str] = {}


class Person(NamedTuple):
    """The name and the student ID that a learner has typed."""

    name: str
    student_id: str

    @property
    def has_id(self) -> bool:
        return not _NO_ID.fullmatch(folded(self.student_id))

    @property
    def words(self) -> frozenset[str]:
        """The words of the name, in any order."""
        return frozenset(re.sub(r"[,.\-]", " ", folded(self.name)).split())

    def may_be(self, other: "Person") -> bool:
        """Whether these could be one person. "Ada" may be "Li, Ada", but "Ada Wu" may not."""
        if self.has_id and other.has_id and folded(self.student_id) != folded(other.student_id):
            return False
        return self.words <= other.words or other.words <= self.words


class HandIn(NamedTuple):
    person: Person
    #: The answers, by "lab/challenge".
    answers: JsonObject
    tries: list[Tries]
    editions: dict[str, str]


def read_hand_in(data: str | bytes) -> HandIn:
    fix = "Ask for the file from Hand in, on a lab's Challenges tab."
    file = read_saved(data, _File, "hand-in", fix)
    labs = file.answers
    answers = {f"{lab}/{key}": answer for lab in labs for key, answer in labs[lab].items()}
    person = Person(file.name.strip(), str(file.student_id or "").strip())
    return HandIn(person, answers, file.tries, file.editions)


def folded(text: str) -> str:
    """Typed text, without the differences of case and spacing that mean nothing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())

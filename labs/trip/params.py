"""The trip lab's settings, and the reader's own moves."""

import re
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator, model_serializer

from statelab import Params, setting
from statelab.core.errors import quote, suggest
from statelab.core.jsontext import Json, JsonObject
from statelab.core.parsing import fold, read_whole_number

from .plan import FIELDS, SCRIPTED_STEPS

MAX_EDITS = 200
MAX_TEXT = 500
MAX_BUDGET = 999_999_999


class Edit(Params):
    after: int = Field(ge=1, le=SCRIPTED_STEPS)
    action: Literal["set", "accept", "dismiss"]
    path: str
    value: str | int | None = Field(None, validate_default=True)
    #: From here on the scripted person leaves the field alone. The form sets this.
    claim: bool = False

    @field_validator("action", mode="before")
    @classmethod
    def _as_typed(cls, action: object) -> object:
        return fold(action) if isinstance(action, str) else action

    @field_validator("path")
    @classmethod
    def _in_the_plan(cls, path: str) -> str:
        if path.strip() not in FIELDS:
            raise ValueError(f"The plan has no field {quote(path)}. {suggest(path, FIELDS)}")
        return path.strip()

    @field_validator("value", mode="before")
    @classmethod
    def _fits_the_field(cls, value: object, info: ValidationInfo) -> object:
        if info.data.get("action") != "set":
            return None
        return read_field(info.data.get("path", ""), value)

    @model_serializer
    def _without_defaults(self) -> JsonObject:
        return {name: value for name, value in self if value is not None and value is not False}


def read_field(path: str, value: Json) -> str | int:
    if path == "/budget":
        budget = read_whole_number(value)
        if budget is None or not 0 <= budget <= MAX_BUDGET:
            raise ValueError(f"The budget must be a whole number from 0 to {MAX_BUDGET}.")
        return budget
    if not isinstance(value, str):
        raise ValueError(f"This field takes text in quotes, not {quote(value)}.")
    if len(value) > MAX_TEXT:
        raise ValueError(f"A field takes up to {MAX_TEXT} characters, not {len(value)}.")
    if re.search("[\ud800-\udfff]", value):
        raise ValueError("The text holds half of a character. Type it again.")
    return value


class TripParams(Params):
    strategy: Literal["last_writer_wins", "ownership", "rebase"] = setting(
        "last_writer_wins",
        "Conflict strategy",
        "What happens when the agent's patch arrives for a field that the person has changed.",
        meanings={
            "last_writer_wins": "Every patch is applied, whatever the person has typed since.",
            "ownership": "A field that the person has edited is theirs. The agent only suggests.",
            "rebase": "A patch tests the value that the agent saw, and fails if it has changed.",
        },
    )
    edits: tuple[Edit, ...] = setting(
        (),
        "Your edits",
        f"The reader's own moves, up to {MAX_EDITS}, each like "
        '{"after": 7, "action": "set", "path": "/title", "value": "Porto"}. '
        'The actions are set, accept and dismiss. After a move with "claim": true, '
        "the scripted person leaves its field alone.",
    )

    @field_validator("edits")
    @classmethod
    def _not_too_many(cls, edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
        if len(edits) > MAX_EDITS:
            raise ValueError(f"A run holds up to {MAX_EDITS} edits, not {len(edits)}. Clear some.")
        return edits

"""What every table in a lab.toml or a course.toml has in common."""

import re
import tomllib
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_validator,
)

from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.jsontext import JsonObject
from statelab.core.parsing import read_schedule
from statelab.core.validation import explain

#: Advice for a mistake, by a pattern of tomllib's message.
_TOML_FIXES = {
    "Unclosed array": 'A list has commas, and ends with a bracket: ["one", "two"].',
    "Cannot overwrite a value": "A key is given twice. Keep one.",
    "Invalid hex value|Unescaped": "In a path, write / for each backslash.",
}


def parse_toml(source: str) -> JsonObject:
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        fixes = (fix for cause, fix in _TOML_FIXES.items() if re.search(cause, str(error)))
        advice = next(fixes, 'Correct that line. Text goes in straight quotes: title = "My lab".')
        raise StatelabError(f"This is not valid TOML: {error}. {advice}") from None


def _one_line(text: str) -> str:
    if not text.strip():
        raise ValueError("It is empty. Write something")
    return " ".join(text.split())


def _fit_for_a_link(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", name):
        raise ValueError(f"{quote(name)} cannot go in a link. Use a to z, digits, - and _")
    return name


Text = Annotated[str, AfterValidator(_one_line)]
Id = Annotated[str, AfterValidator(_fit_for_a_link)]
Schedule = Annotated[tuple[str, ...], BeforeValidator(read_schedule)]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def read(cls, written: object) -> Self:
        try:
            return cls.model_validate(written)
        except ValidationError as error:
            raise StatelabError(explain(error)) from None

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_keys(cls, written: object) -> object:
        """Report a misspelt key before pydantic reports the right key as missing."""
        for key in written if isinstance(written, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(f"There is no key {quote(key)}. {suggest(key, cls.model_fields)}")
        return written

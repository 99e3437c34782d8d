"""What every table in a lab.toml has in common, and how its mistakes are worded."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.parsing import read_schedule

_SHAPES = {
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "tuple_type": "a list in square brackets",
    "dict_type": "a table, such as { name = 1 }",
}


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
        if not isinstance(written, Mapping):
            raise StatelabError(f"This must be a table of keys and values, not {quote(written)}.")
        # A misspelt key is also a missing one, and the misspelling is the cause.
        for key in written:
            if key not in cls.model_fields:
                hint = suggest(str(key), cls.model_fields)
                raise StatelabError(f"There is no key {quote(key)}. {hint}")
        try:
            return cls.model_validate(written)
        except ValidationError as error:
            raise StatelabError(_reword(error.errors()[0])) from None


@contextmanager
def at(place: object) -> Iterator[None]:
    """Say where a refusal arose."""
    try:
        yield
    except StatelabError as error:
        raise StatelabError(f"{place}: {error}") from None


def _reword(error: Mapping[str, Any]) -> str:
    key = ", ".join(f"item {p + 1}" if isinstance(p, int) else p for p in error["loc"])
    if error["type"] == "missing":
        return f"{key} is missing. Add it."
    if error["type"] in _SHAPES:
        return f"{key} must be {_SHAPES[error['type']]}, not {quote(error['input'])}."
    return f"{key}: {error['msg'].removeprefix('Value error, ').rstrip('.')}."

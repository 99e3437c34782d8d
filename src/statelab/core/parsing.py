"""Settings and schedules as people type them, and as links spell them."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, TypeVar

from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError

from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.jsontext import Json, parse_json
from statelab.core.params import Params, Setting, settings_of
from statelab.core.validation import explain

P = TypeVar("P", bound=Params)
T = TypeVar("T")

_SWITCH = TypeAdapter(bool)
_WHOLE_NUMBER: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(gt=-(10**18), lt=10**18)])
_DECIMAL: TypeAdapter[float] = TypeAdapter(FiniteFloat)
# This matches 1,200 and 1 200, but not 0,500 or 1,2.
_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d*)?")
_OUT_OF_RANGE = ("greater_than_equal", "less_than_equal")


def fold(word: str) -> str:
    """One spelling for " Last-Write-Wins", "last write wins" and "last_write_wins"."""
    return re.sub(r"[\s\-\u2010-\u2015]+", "_", word.strip().casefold())


def match_name(typed: str, known: Iterable[str]) -> str | None:
    wanted = fold(typed)
    return next((name for name in known if fold(name) == wanted), None)


def read_params(model: type[P], typed: Mapping[str, object]) -> P:
    if not isinstance(typed, Mapping):
        raise StatelabError(f"Settings are a mapping of names to values, not {quote(typed)}.")
    settings = settings_of(model)
    values: dict[str, object] = {}
    for typed_name, value in typed.items():
        name = match_name(str(typed_name), settings)
        if name is None:
            hint = suggest(fold(str(typed_name)), settings)
            raise StatelabError(f"There is no setting {quote(typed_name)}. {hint}")
        if name in values:
            raise StatelabError(f"{name} is given twice. Keep one.", parameter=name)
        values[name] = _read_value(settings[name], value)
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise _refusal(error, settings) from None


def read_schedule(typed: str | Iterable[str] | None) -> list[str]:
    """The actors in "a, b,A", or in a list."""
    if isinstance(typed, str):
        return re.findall(r"[^\s,;]+", typed)
    if typed is None or isinstance(typed, Iterable):
        return [str(actor).strip() for actor in typed or ()]
    raise StatelabError(f"A schedule is a list of actors, such as a,b,a, not {quote(typed)}.")


def read_whole_number(typed: object) -> int | None:
    return _read_as(_WHOLE_NUMBER, typed)


def spell(value: Json) -> str:
    """A value as a link or a command gives it."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def spell_changes(params: Params) -> dict[str, str]:
    """The settings that differ from their defaults, in declared order."""
    settings = settings_of(type(params))
    values = params.model_dump(mode="json")
    return {name: spell(v) for name, v in values.items() if v != settings[name].default}


def _read_value(setting: Setting, typed: object) -> object:
    value: object
    match setting.kind:
        case "choice":
            by_label = {fold(label): name for name, label in setting.choices.items()}
            value = match_name(str(typed), setting.choices) or by_label.get(fold(str(typed)))
        case "switch":
            value = _read_as(_SWITCH, typed)
        case "number":
            value = read_whole_number(typed)
        case "decimal":
            value = _read_as(_DECIMAL, typed)
        case "structured" if isinstance(typed, str):
            return _read_structured(setting, typed)
        case _:
            return typed
    if value is None:
        raise _wrong_value(setting, typed)
    return value


def _read_as(kind: TypeAdapter[T], typed: object) -> T | None:
    """Read a value with pydantic, after making its digits and its minus sign plain ASCII."""
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), str(typed).strip().replace("−", "-"))
    if re.search(r"[\d_]-", text):  # Pydantic would read 0-3 as -3.
        return None
    if _IN_THOUSANDS.fullmatch(text):
        text = re.sub(r"[,'’\s]", "", text)
    try:
        return kind.validate_python(text.removesuffix("."))
    except ValidationError:
        return None


def _read_structured(setting: Setting, typed: str) -> Json:
    try:
        return parse_json(typed) if typed.strip() else setting.default
    except StatelabError as error:
        raise StatelabError(f"{setting.name} takes JSON. {error}", parameter=setting.name) from None


def _wrong_value(setting: Setting, typed: object) -> StatelabError:
    if setting.kind == "choice":
        fix = suggest(fold(str(typed)), setting.choices)
    else:
        fix = f"Use {setting.accepts}."
    fault = "is empty" if typed == "" else f"cannot be {quote(typed)}"
    return StatelabError(f"{setting.name} {fault}. {fix}", parameter=setting.name)


def _refusal(error: ValidationError, settings: Mapping[str, Setting]) -> StatelabError:
    first = error.errors()[0]
    setting = settings[str(first["loc"][0])] if first["loc"] else None
    if setting and setting.kind in ("number", "decimal") and first["type"] in _OUT_OF_RANGE:
        return _wrong_value(setting, first["input"])
    return StatelabError(explain(error), parameter=setting.name if setting else None)

"""A lab's settings, declared once. Forms, links, commands and docs derive from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field
from pydantic.fields import FieldInfo

from statelab.core.jsontext import Json
from statelab.core.words import humanise

Kind = Literal["choice", "switch", "number", "decimal", "text", "structured"]


class Params(BaseModel):
    """The base of every lab's settings. Declare each field with `setting`."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Only(NamedTuple):
    """When a setting has an effect, and what to tell the reader at other times."""

    when: Callable[[Any], bool]
    otherwise: str


def setting(
    default: Any,
    label: str,
    help: str = "",
    *,
    choices: Mapping[str, str] | None = None,
    meanings: Mapping[str, str] | None = None,
    between: tuple[float, float] | None = None,
    group: str = "",
    advanced: bool = False,
    only: Only | None = None,
) -> Any:
    """Declare a setting.

    For a `Literal`, `choices` labels the values and `meanings` explains the one that is chosen.
    `group` is a heading in the form, and `advanced` folds the setting away.
    """
    low, high = between or (None, None)
    declared: FieldInfo = Field(default, title=label, description=help, ge=low, le=high)
    declared.metadata.append(Setting(choices or {}, meanings or {}, group, advanced, only))
    return declared


@dataclass(frozen=True)
class Setting:
    """All that is known about one setting."""

    choices: Mapping[str, str] = field(default_factory=dict)
    meanings: Mapping[str, str] = field(default_factory=dict)
    group: str = ""
    advanced: bool = False
    only: Only | None = None
    # The other facts are read from pydantic's field, so that a field declared without `setting` has
    # them too.
    name: str = ""
    kind: Kind = "structured"
    default: Json = None
    label: str = ""
    help: str = ""
    low: float | None = None
    high: float | None = None

    @property
    def accepts(self) -> str:
        """The values that this setting accepts, in words."""
        number = {"number": "a whole number", "decimal": "a number"}.get(self.kind)
        if number is None:
            others = {"switch": "on or off", "text": "text", "structured": "JSON"}
            return others.get(self.kind) or ", ".join(self.choices)
        if self.high is None:
            return number if self.low is None else f"{number}, {self.low} or more"
        if self.low is None:
            return f"{number}, {self.high} or less"
        return f"{number} from {self.low} to {self.high}"

    def why_idle(self, params: Params) -> str | None:
        """Why this setting has no effect under `params`, if it has none."""
        return self.only.otherwise if self.only and not self.only.when(params) else None


@cache
def settings_of(params: type[Params]) -> Mapping[str, Setting]:
    defaults = params().model_dump(mode="json")
    return {name: _read(name, info, defaults[name]) for name, info in params.model_fields.items()}


def _read(name: str, info: FieldInfo, default: Json) -> Setting:
    shown = next((m for m in info.metadata if isinstance(m, Setting)), Setting())
    kind = _kind(info.annotation)
    values = get_args(info.annotation) if kind == "choice" else ()
    return replace(
        shown,
        name=name,
        kind=kind,
        default=default,
        label=info.title or humanise(name),
        help=info.description or "",
        choices={value: shown.choices.get(value, humanise(value)) for value in values},
        low=next((m.ge for m in info.metadata if hasattr(m, "ge")), None),
        high=next((m.le for m in info.metadata if hasattr(m, "le")), None),
    )


def _kind(annotation: object) -> Kind:
    if get_origin(annotation) is Literal and all(isinstance(v, str) for v in get_args(annotation)):
        return "choice"
    kinds: dict[object, Kind] = {bool: "switch", int: "number", float: "decimal", str: "text"}
    return kinds.get(annotation, "structured")

"""What an author writes in a lesson's `figure` fence, and every run that it can reach."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.jsontext import Json
from statelab.core.lab import AnyLab
from statelab.core.params import Setting, settings_of
from statelab.core.parsing import read_schedule, read_whole_number, spell
from statelab.core.runner import Run, play, set_up
from statelab.course.tables import Id, Table, Text

MOST_RUNS = 64
_MOST_VALUES = 8

Seconds = Annotated[float, Field(ge=0, le=10**6)]


class FigureOptions(Table):
    id: Id | None = None
    show: Literal["thing", "lanes", "both"] | None = None
    #: A step's number, its action, "actor.action" or "end".
    rest: int | str | None = None
    #: The sentence at that step: for the opening run, or for the runs with each verdict.
    caption: Text | dict[str, Text] | None = None
    question: Text | None = None
    predict: str | None = None
    #: Each guess on offer, with its label if the author gave one.
    choices: dict[str, Text | None] = Field(default_factory=dict)
    answers: dict[str, Text] = Field(default_factory=dict)
    #: The values of each control. If none are given, the control offers all the setting's values.
    settings: dict[str, list[Json] | None] = Field(default_factory=dict, max_length=2)
    compare: str | None = None
    labels: list[Text] | None = Field(None, min_length=2, max_length=2)
    #: How many steps the reader chooses.
    by_hand: int = Field(0, ge=0)
    goal: str | None = None
    hide: list[str] = Field(default_factory=list)
    #: The first and the last step that the lanes show.
    steps: list[int] | None = Field(None, min_length=2, max_length=2)
    code: bool = False
    #: The actor whose start the slider moves, or the "actor.action" whose length it changes.
    drag: str | None = None
    label: Text | None = None
    range: list[Seconds] | None = Field(None, min_length=2, max_length=2)
    seconds: dict[str, Seconds] = Field(default_factory=dict)
    starts: dict[str, Seconds] = Field(default_factory=dict)
    schedules: bool = False

    @property
    def kind(self) -> str:
        return "drag" if self.drag else "schedules" if self.schedules else "run"

    def step_of_rest(self, run: Run[Any], last: int) -> int:
        """The last step that `rest` names. A run that has none rests at its end."""
        if isinstance(self.rest, int):
            return min(self.rest, last)
        named = (s.number for s in run.steps if self.rest in (s.action, f"{s.actor}.{s.action}"))
        return max(named, default=last)

    @field_validator("seconds", mode="before")
    @classmethod
    def _with_dotted_keys(cls, written: object) -> object:
        """TOML reads `first.think = 3` as a table in a table."""
        if not isinstance(written, dict):
            return written
        flat: dict[str, object] = {}
        for key, value in written.items():
            is_table = isinstance(value, dict)
            flat |= {f"{key}.{k}": v for k, v in value.items()} if is_table else {key: value}
        return flat

    @field_validator("choices", "settings", mode="before")
    @classmethod
    def _as_table(cls, written: object) -> object:
        if isinstance(written, dict):
            return {key: None if value == "all" else value for key, value in written.items()}
        if not isinstance(written, list):
            raise ValueError(f"Use a list in square brackets, not {quote(written)}")
        return dict.fromkeys(map(spell, written))

    @field_validator("by_hand", mode="before")
    @classmethod
    def _every_step(cls, written: object) -> object:
        return 10**6 if written is True else written

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        needs = {
            "predict": ["question"],
            "choices": ["predict"],
            "labels": ["compare"],
            "goal": ["by_hand"],
            "answers": ["predict", "goal"],
            **{key: ["drag"] for key in ("label", "range", "seconds", "starts")},
        }
        for key, others in needs.items():
            if getattr(self, key) and not any(getattr(self, other) for other in others):
                raise ValueError(f"{key} needs {' or '.join(others)}. Add it")
        if self.by_hand and (self.predict or self.compare):
            raise ValueError("by_hand goes with neither predict nor compare. Use two figures")
        kinds = [key for key in ("drag", "schedules", "by_hand", "compare") if getattr(self, key)]
        if kinds[1:]:
            raise ValueError(f"{kinds[0]} does not go with {kinds[1]}. Use two figures")
        if self.by_hand and self.rest is not None:
            raise ValueError("A figure with by_hand plays to its end. Remove rest")
        if isinstance(self.rest, int) and self.rest < 1:
            raise ValueError(f"rest cannot be {self.rest}. Steps are counted from 1")
        if self.range and self.range[1] - self.range[0] < 0.01:
            raise ValueError("range goes from a smaller number to a larger one, as in [0, 8]")
        return self


class Start:
    """The run that a figure opens with, from words such as `policy=x schedule=a,b step=2`."""

    def __init__(self, lab: type[AnyLab], words: str) -> None:
        self.lab = lab
        self.params = read_pairs(words)
        self.schedule = read_schedule(self.params.pop("schedule", None))
        self.has_step = "step" in self.params
        typed = self.params.pop("step", "0")
        self.run = self.changed({})
        step, last = read_whole_number(typed), len(self.run.schedule)
        if step is None or not 0 <= step <= last:
            raise StatelabError(f"step cannot be {quote(typed)}. Use a number from 0 to {last}.")
        self.step = step

    def changed(self, changes: Mapping[str, Json]) -> Run[Any]:
        params = {**self.params, **changes}
        schedule = read_schedule(params.pop("schedule")) if "schedule" in params else self.schedule
        return play(set_up(self.lab, params), schedule)


def read_pairs(words: str) -> dict[str, str]:
    try:
        pairs = [word.partition("=") for word in shlex.split(words)]
    except ValueError:
        raise StatelabError(f"{quote(words)} has an unclosed quote. Close it.") from None
    read: dict[str, str] = {}
    for name, equals, value in pairs:
        if not equals:
            raise StatelabError(f"{quote(name)} has no value. Write name=value, with no spaces.")
        if name in read:
            raise StatelabError(f"{name} is given twice. Keep one.")
        read[name] = value
    return read


def value_of(lab: AnyLab, name: str) -> str:
    return spell(lab.params.model_dump(mode="json")[name])


def controls(start: Start, options: FigureOptions) -> dict[str, list[str]]:
    """The values that each control offers. The opening run's is always among them."""
    known, offered = settings_of(start.lab.parameters), {}
    for name, written in options.settings.items():
        if name not in known:
            raise StatelabError(f"There is no setting {quote(name)}. {suggest(name, known)}")
        runs = (start.changed({name: value}) for value in written or _all_values(known[name]))
        values = list(dict.fromkeys(value_of(run.lab, name) for run in runs))
        opening = value_of(start.run.lab, name)
        if opening not in values:
            raise StatelabError(f"The figure opens with {name}={opening}. Add that to its values.")
        offered[name] = values
    return offered


def variants(start: Start, offered: Mapping[str, Sequence[str]]) -> list[Run[Any]]:
    """A run for each choice of the controls' values. The opening run comes first."""
    runs = []
    for values in product(*offered.values()):
        changes = dict(zip(offered, values, strict=True))
        with at(" ".join(f"{name}={value}" for name, value in changes.items())):
            runs.append(start.changed(changes))
    return sorted(runs, key=lambda run: run.lab.params != start.run.lab.params)


def branches(run: Run[Any], first: int, until: int) -> Iterator[Run[Any]]:
    """A run, and each run that differs from it first in a step between `first` and `until`."""
    yield run
    for step in range(first, min(until, len(run.schedule))):
        for actor in run.lab.enabled(run.states[step]):
            if actor != run.schedule[step]:
                yield from branches(play(run.lab, [*run.schedule[:step], actor]), step + 1, until)


def _all_values(setting: Setting) -> Sequence[Json]:
    if setting.kind in ("choice", "switch"):
        return list(setting.choices) or [False, True]
    low, high = setting.low, setting.high
    if setting.kind != "number" or low is None or high is None or high - low >= _MOST_VALUES:
        example = f"settings = {{ {setting.name} = [{spell(setting.default)}, …] }}"
        raise StatelabError(f"{setting.name} has too many values. List some: {example}")
    return range(int(low), int(high) + 1)

"""What an author writes in a lesson's `figure` fence, and every run that it can reach."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.jsontext import Json
from statelab.core.lab import AnyLab
from statelab.core.params import Setting, settings_of
from statelab.core.parsing import read_schedule, read_whole_number, spell
from statelab.core.runner import Run, play, set_up
from statelab.course.tables import Table, Text

MOST_RUNS = 64
_MOST_VALUES = 8


class FigureOptions(Table):
    question: Text | None = None
    predict: str | None = None
    #: Each guess on offer, with its label if the author gave one.
    choices: dict[str, Text | None] = Field(default_factory=dict)
    answers: dict[str, Text] = Field(default_factory=dict)
    #: The values of each control. With none, all that the setting has.
    settings: dict[str, list[Json] | None] = Field(default_factory=dict, max_length=2)
    compare: str | None = None
    labels: list[Text] | None = Field(None, min_length=2, max_length=2)
    #: How many steps the reader chooses.
    by_hand: int = Field(0, ge=0)
    goal: str | None = None
    hide: list[str] = Field(default_factory=list)
    code: bool = False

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
        }
        for key, others in needs.items():
            if getattr(self, key) and not any(getattr(self, other) for other in others):
                raise ValueError(f"{key} needs {' or '.join(others)}. Add it")
        if self.by_hand and (self.predict or self.compare):
            raise ValueError("by_hand goes with neither predict nor compare. Use two figures")
        return self


class Start:
    """The run that a figure opens with, from words such as `policy=x schedule=a,b step=2`."""

    def __init__(self, lab: type[AnyLab], words: str) -> None:
        self.lab = lab
        self.params = read_pairs(words)
        self.schedule = read_schedule(self.params.pop("schedule", None))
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


def reachable(
    start: Start, options: FigureOptions, offered: Mapping[str, Sequence[str]]
) -> list[Run[Any]]:
    """The opening run comes first."""

    def every() -> Iterator[Run[Any]]:
        for values in product(*offered.values()):
            changes = dict(zip(offered, values, strict=True))
            with at(" ".join(f"{name}={value}" for name, value in changes.items())):
                run = start.changed(changes)
            yield from _branches(run, start.step, start.step + options.by_hand)

    runs = list(islice(every(), MOST_RUNS + 1))
    if len(runs) > MOST_RUNS:
        raise StatelabError(
            f"This figure can reach more than {MOST_RUNS} runs. Offer fewer values, open at a "
            "later step, or let the reader choose fewer steps, as in by_hand = 4."
        )
    opening = start.run.lab.params, start.run.schedule
    return sorted(runs, key=lambda run: (run.lab.params, run.schedule) != opening)


def _branches(run: Run[Any], first: int, until: int) -> Iterator[Run[Any]]:
    """A run, and all that part from it between two steps."""
    yield run
    for step in range(first, min(until, len(run.schedule))):
        for actor in run.lab.enabled(run.states[step]):
            if actor != run.schedule[step]:
                yield from _branches(play(run.lab, [*run.schedule[:step], actor]), step + 1, until)


def _all_values(setting: Setting) -> Sequence[Json]:
    if setting.kind in ("choice", "switch"):
        return list(setting.choices) or [False, True]
    low, high = setting.low, setting.high
    if setting.kind != "number" or low is None or high is None or high - low >= _MOST_VALUES:
        example = f"settings = {{ {setting.name} = [{spell(setting.default)}, …] }}"
        raise StatelabError(f"{setting.name} has too many values. List some: {example}")
    return range(int(low), int(high) + 1)

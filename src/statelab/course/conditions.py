"""Conditions on an outcome, as lab.toml writes them: `{ verdict = "all_kept", kept = 5 }`.

A condition is a value to equal, or a table with `at_least`, `at_most` or both.
"""

from collections.abc import Mapping

from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import AnyLab, Outcome
from statelab.core.parsing import spell
from statelab.course.tables import Table

Conditions = dict[str, Json]


class Bounds(Table):
    at_least: int | None = None
    at_most: int | None = None

    def __contains__(self, value: float) -> bool:
        too_low = self.at_least is not None and value < self.at_least
        return not too_low and (self.at_most is None or value <= self.at_most)

    def __str__(self) -> str:
        ends = {"at least": self.at_least, "at most": self.at_most}
        return " and ".join(f"{words} {end}" for words, end in ends.items() if end is not None)


def results(outcome: Outcome) -> JsonObject:
    """The verdict and the metrics, by the names that a condition uses."""
    return {"verdict": outcome.verdict, **outcome.metrics}


def unmet(conditions: Conditions, values: JsonObject) -> list[str]:
    """The names of the conditions that do not hold."""
    return [name for name, wanted in conditions.items() if not _holds(wanted, values.get(name))]


def check_conditions(conditions: Conditions, sample: JsonObject, lab: AnyLab) -> None:
    """Refuse a condition whose name or type does not fit the values in `sample`."""
    for name, wanted in conditions.items():
        if name not in sample:
            raise StatelabError(f"{quote(name)} cannot be named here. {suggest(name, sample)}")
        is_number = type(sample[name]) in (int, float)
        if isinstance(wanted, Mapping):
            with at(name):
                if not is_number or not str(Bounds.read(wanted)):
                    raise StatelabError("Give one value, or at_least or at_most for a number.")
        elif name == "verdict" and wanted not in list(lab.verdicts):
            hint = suggest(str(wanted), lab.verdicts)
            raise StatelabError(f"There is no verdict {quote(wanted)}. {hint}")
        elif not _alike(wanted, sample[name]):
            example = quote(sample[name])
            raise StatelabError(f"{name} is a value such as {example}, never {quote(wanted)}.")


def worded(lab: AnyLab, name: str, value: Json) -> str:
    """A result, or a condition on it, as a page says it."""
    if isinstance(value, Mapping):
        return str(Bounds.read(value))
    if name == "verdict":
        return lab.verdicts[value].label
    if isinstance(value, list):
        return ", ".join(map(spell, value)) or "empty"
    return spell(lab.value_label(value))


def _holds(wanted: Json, value: Json) -> bool:
    if isinstance(wanted, Mapping):
        return isinstance(value, int | float) and value in Bounds.read(wanted)
    return bool(value == wanted)


def _alike(one: Json, other: Json) -> bool:
    kinds = {type(one), type(other)}
    return other is None or len(kinds) == 1 or kinds == {int, float}

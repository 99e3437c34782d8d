"""Group an exploration's outcomes into few enough bars to read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from statelab.core.exploration import Ending, Exploration, rank
from statelab.core.jsontext import Json
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell

#: Up to this many outcomes are clear with a bar each.
FEW_OUTCOMES = 12
#: Whole numbers with more values than this are put into ranges.
MAX_VALUES = 20
MAX_BARS = 500


class OutcomeBar(NamedTuple):
    verdict: str
    #: What the bar's schedules have in common: a value or a range for each metric, in words.
    values: Mapping[str, str]
    schedules: int
    example: Sequence[str]


class Histogram(NamedTuple):
    #: The metrics that tell the histogram's bars apart, besides the verdict.
    metrics: Sequence[str]
    bars: Sequence[OutcomeBar]


def with_labels(lab: AnyLab, found: Exploration) -> Exploration:
    """The same outcomes, with each metric's value as a reader sees it."""
    outcomes = [
        ending._replace(metrics={name: lab.value_label(v) for name, v in ending.metrics.items()})
        for ending in found.outcomes
    ]
    return replace(found, outcomes=outcomes)


def histograms(found: Exploration) -> list[Histogram]:
    """The useful ways to group the outcomes, the clearest first."""
    varying = _varying_metrics(found.outcomes)
    each = _group(found.outcomes, dict.fromkeys(varying, _words))
    by_one = [_group(found.outcomes, {name: _scale(found, name)}) for name in varying]
    coarser = [chart for chart in by_one if len(chart.bars) < len(each.bars)]
    charts = [each, *coarser] if len(each.bars) <= FEW_OUTCOMES else [*coarser, each]
    charts.sort(key=lambda chart: len(chart.bars) > 2 * MAX_VALUES)
    return [c for c in charts if len(c.bars) <= MAX_BARS] or [_group(found.outcomes, {})]


def constant_metrics(found: Exploration) -> dict[str, str]:
    """The metrics that every outcome agrees on, in words."""
    columns = _columns(found.outcomes).items()
    return {name: column[0] for name, column in columns if len(set(column)) == 1}


def _varying_metrics(endings: Sequence[Ending]) -> list[str]:
    """The metrics that differ between outcomes, without any that only repeats an earlier one."""
    first_with: dict[tuple[str, ...], str] = {}
    for name, column in _columns(endings).items():
        if len(set(column)) > 1:
            first_with.setdefault(column, name)
    return list(first_with.values())


def _columns(endings: Sequence[Ending]) -> dict[str, tuple[str, ...]]:
    names = dict.fromkeys(name for ending in endings for name in ending.metrics)
    return {name: tuple(_words(ending.metrics.get(name)) for ending in endings) for name in names}


def _group(endings: Sequence[Ending], scales: Mapping[str, Callable[[Json], str]]) -> Histogram:
    verdicts = list(dict.fromkeys(ending.verdict for ending in endings))

    def position(ending: Ending) -> tuple[int, object]:
        return verdicts.index(ending.verdict), rank([ending.metrics.get(name) for name in scales])

    bars: dict[tuple[str, ...], OutcomeBar] = {}
    for verdict, metrics, schedules, example in sorted(endings, key=position):
        values = {name: scale(metrics.get(name)) for name, scale in scales.items()}
        key = verdict, *values.values()
        bar = bars.get(key) or OutcomeBar(verdict, values, 0, example)
        bars[key] = bar._replace(schedules=bar.schedules + schedules)
    return Histogram(list(scales), list(bars.values()))


def _scale(found: Exploration, metric: str) -> Callable[[Json], str]:
    """What to call a value of a metric: itself, or the range that it falls in."""
    values = [ending.metrics.get(metric) for ending in found.outcomes]
    numbers = {value for value in values if type(value) is int}
    if len(numbers) <= MAX_VALUES or not all(type(value) is int for value in values):
        return _words
    widths = (digit * 10**power for power in count() for digit in (2, 5, 10))
    width = next(w for w in widths if max(numbers) // w - min(numbers) // w < MAX_VALUES)

    def span(value: int) -> str:
        low = value - value % width
        return f"{_words(low)} to {_words(low + width - 1)}"

    return span


def _words(value: Json) -> str:
    if type(value) is int:
        return f"{value:,}".replace("-", "−")
    if isinstance(value, list | tuple):
        return ", ".join(map(spell, value)) or "none"
    return "none" if value is None else spell(value) or "empty"

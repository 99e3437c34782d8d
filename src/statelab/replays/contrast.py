"""What differs between two runs of one lab: their settings, their steps and their metrics."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

from statelab.core.differences import Pair, differences, same
from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json, JsonObject
from statelab.core.values import ABSENT, preview
from statelab.core.words import shorten
from statelab.replays.format import RecordedStep, Replay
from statelab.replays.verification import CheckedReplay


class Parting(NamedTuple):
    """The first step at which two runs differ. Up to there they share their step numbers."""

    step: int
    pair: Pair

    def __str__(self) -> str:
        field, baseline, other = self.pair
        if field == "actor" and ABSENT in (baseline, other):
            ended = "the baseline" if baseline is ABSENT else "the other run"
            return f"The runs part at step {self.step}, where {ended} has ended."
        values = f"{preview(baseline)} in the baseline and {preview(other)} in the other run"
        return f"The runs part at step {self.step}: {shorten(field, 80)} is {values}."


class Contrast:
    def __init__(self, baseline: CheckedReplay, other: CheckedReplay) -> None:
        left, right = baseline.replay, other.replay
        if left.lab != right.lab:
            raise StatelabError(
                f"These replays are of different labs, {quote(left.lab)} and {quote(right.lab)}. "
                "Choose two runs of one lab."
            )
        self.baseline, self.other = baseline, other
        self.labels = baseline.labels
        #: Only the settings that differ.
        self.params = [p for p in _beside(_settings(left), _settings(right)) if p.differs]
        #: All the metrics, whether or not they differ.
        self.metrics = _beside(left.outcome.metrics, right.outcome.metrics)
        self.parting = next(_partings(left, right), None)

    @property
    def same(self) -> bool:
        """Whether the two are one run, however they word it."""
        left, right = self.baseline.replay, self.other.replay
        outcomes = same(dict(left.outcome), dict(right.outcome))
        return outcomes and left.schedule == right.schedule and not (self.params or self.parting)

    def differing_parts(self, baseline_step: int, other_step: int) -> list[str]:
        """The entries of the snapshot that differ between a step of each run."""
        left = _state(self.baseline.replay, baseline_step)
        right = _state(self.other.replay, other_step)
        return [part.field for part in _beside(left, right) if part.differs]


def _settings(replay: Replay) -> JsonObject:
    """All that was chosen for a run, apart from its schedule."""
    custom = {"custom_policy": replay.custom_policy} if replay.custom_policy else {}
    return {**custom, **replay.params, "lab_version": replay.lab_version}


def _beside(left: Mapping[str, Json], right: Mapping[str, Json]) -> list[Pair]:
    names = {**left, **right}
    return [Pair(name, left.get(name, ABSENT), right.get(name, ABSENT)) for name in names]


def _partings(left: Replay, right: Replay) -> Iterator[Parting]:
    for difference in differences(left.initial, right.initial, "initial"):
        yield Parting(0, difference)
    for number, (one, other) in enumerate(zip_longest(left.steps, right.steps), 1):
        for difference in differences(_data(one), _data(other)):
            yield Parting(number, difference)


def _state(replay: Replay, step: int) -> JsonObject:
    return replay.steps[step - 1].state if step else replay.initial


def _data(step: RecordedStep | None) -> JsonObject:
    return {"actor": step.actor, "action": step.action, "state": step.state} if step else {}

"""Two runs of one lab, side by side."""

from functools import cached_property

from statelab.core.differences import Pair
from statelab.core.display import Displayed
from statelab.core.errors import quote
from statelab.core.jsontext import JsonObject, write_json
from statelab.core.values import ABSENT
from statelab.replays.alignment import Row, align
from statelab.replays.contrast import Contrast
from statelab.replays.summary import summarise
from statelab.replays.verification import CheckedReplay


class Comparison(Contrast, Displayed):
    """What differs, as people and programs are told it."""

    def __repr__(self) -> str:
        return f"<Comparison of {quote(self.baseline.replay.lab)}: {quote(self.summary, 200)}>"

    @cached_property
    def rows(self) -> list[Row]:
        left, right = self.baseline.replay, self.other.replay
        shared = max(self.parting.step - 1, 0) if self.parting else len(left.steps)
        return align(left, right, shared)

    @cached_property
    def summary(self) -> str:
        """One sentence on what changed."""
        return summarise(self)

    @property
    def results(self) -> list[tuple[str, Pair]]:
        """The verdict and each metric, under their labels."""
        sides = self.baseline, self.other
        verdicts = Pair("verdict", *(s.labels.verdict(s.replay.outcome.verdict) for s in sides))
        metrics = (Pair(name, *map(self.labels.metric_value, both)) for name, *both in self.metrics)
        return [("Verdict", verdicts), *((self.labels.metric(m.field), m) for m in metrics)]

    def to_json(self) -> str:
        parting = self.parting
        return write_json(
            {
                "lab": self.baseline.replay.lab,
                "same": self.same,
                "summary": self.summary,
                "baseline": _side(self.baseline),
                "other": _side(self.other),
                "params": [_entry("name", param) for param in self.params],
                "parting": parting and {"step": parting.step} | _entry("field", parting.pair),
                "metrics": [_entry("name", metric) for metric in self.metrics],
                "rows": [row._asdict() for row in self.rows],
            }
        )


def _side(checked: CheckedReplay) -> JsonObject:
    replay = checked.replay
    return {"status": checked.status, "verdict": replay.outcome.verdict, "steps": len(replay.steps)}


def _entry(key: str, pair: Pair) -> JsonObject:
    entry = {key: pair.field, "baseline": pair.left, "other": pair.right}
    return {name: value for name, value in entry.items() if value is not ABSENT}

"""What checking every schedule found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from statelab.core.display import Displayed
from statelab.core.errors import quote
from statelab.core.jsontext import Json, JsonObject, write_json
from statelab.core.lab import Outcome
from statelab.core.words import counted


class Ending(NamedTuple):
    """One outcome, the number of schedules that end in it, and one of those."""

    verdict: str
    metrics: Mapping[str, Json]
    schedules: int
    example: Sequence[str]

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.verdict, self.metrics)


@dataclass(frozen=True, repr=False)
class Exploration(Displayed):
    """The outcomes of every schedule of one lab, under one choice of settings."""

    lab: str
    params: JsonObject
    #: False if the check stopped early. Then each count is a lower bound, and an outcome that is
    #: missing may still be possible. If true, each example is one of the shortest.
    complete: bool
    states: int
    outcomes: Sequence[Ending]
    #: Why the check stopped early and what it covered, where its search can say.
    stopped: str = ""
    #: False if it stopped early for a reason that a higher bound on states would not remove.
    is_at_bound: bool = True
    #: What the check does not show.
    caveats: Sequence[str] = ()

    def __repr__(self) -> str:
        count = "stopped early, at least " * (not self.complete) + counted(
            self.schedules, "schedule"
        )
        return f"<Exploration of {quote(self.lab)}: {count}, verdicts {quote(self.verdicts, 200)}>"

    @property
    def schedules(self) -> int:
        return sum(ending.schedules for ending in self.outcomes)

    @property
    def verdicts(self) -> Mapping[str, int]:
        """The number of schedules with each verdict that was seen."""
        counts = Counter[str]()
        for ending in self.outcomes:
            counts[ending.verdict] += ending.schedules
        return dict(counts)

    def to_json(self) -> str:
        # Counts of schedules are strings, because they outgrow JavaScript's numbers.
        return write_json(
            {
                "lab": self.lab,
                "params": self.params,
                "complete": self.complete,
                "schedules": str(self.schedules),
                "states": self.states,
                "verdicts": {verdict: str(count) for verdict, count in self.verdicts.items()},
                "outcomes": [
                    {**ending._asdict(), "schedules": str(ending.schedules)}
                    for ending in self.outcomes
                ],
            }
        )


def rank(value: Json) -> tuple[int, Any]:
    """A sort key under which any two JSON values compare, and 2 comes before 10."""
    match value:
        case int() | float():
            return 1, value
        case str():
            return 2, value
        case list() | tuple():
            return 3, [rank(item) for item in value]
        case dict():
            return 4, [(str(name), rank(item)) for name, item in value.items()]
    return 0, 0

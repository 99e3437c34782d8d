"""A figure with a tile for every schedule, or for each share of a large number of them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from statelab.core.errors import StatelabError
from statelab.core.lab import AnyLab
from statelab.core.runner import Run, play
from statelab.core.summary import singular
from statelab.core.words import counted, rounded

#: Up to this many schedules have a tile each. More than that share a smaller number of tiles.
MOST_TILES = 100
_SHARED_TILES = 50
_MOST_STATES = 200_000
#: Colour is never the only sign of a verdict.
_GOOD_SIGNS, _FAULT_SIGNS = "✓○+=", "✕!?#"


class _State(NamedTuple):
    #: Each actor that may move, and where that leads.
    moves: list[tuple[str, "_State"]]
    #: How many schedules go on from here to each verdict.
    endings: Counter[str]


class Schedules:
    """All the schedules of a lab, counted and numbered without playing each one."""

    def __init__(self, lab: AnyLab) -> None:
        self.lab = lab
        self._first = _State([], Counter())
        found = [self._first]
        layer = [(lab.initial(), self._first)]
        while layer:
            following: dict[Hashable, tuple[Any, _State]] = {}
            for state, here in layer:
                for actor in lab.enabled(state):
                    after = lab.step(state, actor)
                    new = after, _State([], Counter())
                    here.moves.append((actor, following.setdefault(lab.identity(after), new)[1]))
                if not here.moves:
                    here.endings[lab.outcome(state).verdict] = 1
            layer = list(following.values())
            found += [there for _, there in layer]
            if len(found) > _MOST_STATES:
                raise StatelabError(
                    f"These settings give more than {_MOST_STATES:,} states, which is too many "
                    "for a figure of every schedule. Choose a smaller run."
                )
        for here in reversed(found):
            for _, there in here.moves:
                here.endings.update(there.endings)
        endings = self._first.endings
        faults_first = sorted(lab.verdicts, key=lambda verdict: not lab.verdicts[verdict].fault)
        #: How many schedules end with each verdict.
        self.counts = {verdict: endings[verdict] for verdict in faults_first if endings[verdict]}
        self.total = endings.total()

    def numbered(self, verdict: str, number: int) -> list[str]:
        """One of the schedules that end with a verdict. They are numbered from 0."""
        here, schedule = self._first, []
        while here.moves:
            for actor, there in here.moves:
                if number < there.endings[verdict]:
                    schedule.append(actor)
                    break
                number -= there.endings[verdict]
            here = there
        return schedule

    def tiles(self, opening: Run[Any]) -> Iterator[Run[Any]]:
        """The run of each tile, grouped by verdict. The opening run is among them."""
        for verdict, tiles in self._shares().items():
            count = self.counts[verdict]
            numbers = ((2 * n + 1) * count // (2 * tiles) for n in range(tiles))
            schedules = [self.numbered(verdict, number) for number in numbers]
            if verdict == opening.outcome.verdict and list(opening.schedule) not in schedules:
                schedules[0] = list(opening.schedule)
            yield from (play(self.lab, schedule) for schedule in schedules)

    def tally(self, verdict: str) -> str:
        count, phrase = self.counts[verdict], self.lab.verdicts[verdict].phrase
        if self.total == 1:
            return f"The only schedule {singular(phrase)}"
        share = "All" if count == self.total else f"{rounded(count)} of"
        predicate = singular(phrase) if count == 1 else phrase
        return f"{share} {rounded(self.total)} schedules {predicate}"

    def scale(self) -> str:
        if self.total <= MOST_TILES:
            return "Each tile is one schedule. Press one to watch it."
        each = round(self.total / _SHARED_TILES)
        share = f"about {counted(each, 'schedule')}" if each < 10**6 else "2% of the schedules"
        return f"Each tile stands for {share}. Press it to watch one."

    def _shares(self) -> Mapping[str, int]:
        """How many tiles each verdict has. Even the rarest has one."""
        if self.total <= MOST_TILES:
            return self.counts
        shares = {v: max(1, round(_SHARED_TILES * n / self.total)) for v, n in self.counts.items()}
        shares[max(shares, key=shares.__getitem__)] += _SHARED_TILES - sum(shares.values())
        return {verdict: min(tiles, self.counts[verdict]) for verdict, tiles in shares.items()}


def signs_of(lab: AnyLab, seen: Sequence[str]) -> dict[str, str]:
    """A sign for each verdict that a figure shows."""
    signs: dict[str, str] = {}
    for is_fault, offered in ((False, _GOOD_SIGNS), (True, _FAULT_SIGNS)):
        verdicts = [v for v in dict.fromkeys(seen) if lab.verdicts[v].fault == is_fault]
        signs |= {v: offered[n] if n < len(offered) else str(n) for n, v in enumerate(verdicts)}
    return signs

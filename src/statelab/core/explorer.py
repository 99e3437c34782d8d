"""Check every schedule of a lab, without playing them one by one.

Schedules that reach equal states share their future. So the explorer walks forward a step at a
time, and keeps one state for each `lab.identity` with the number of schedules that lead to it.

- Only two layers of states are in memory at once. A state that some schedules reach sooner than
  others is in more than one layer. That repeats work, but counts no schedule twice.
- In a large lab no schedule ends before the bound. So single schedules, called probes, are also
  played to their ends. They give examples early, and are counted only if the check stops early.
- Nothing depends on the order of a set or on a hash, so every Python gives the same bytes.
"""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from statelab.core.errors import OutOfRoomError, StatelabError, quote, suggest
from statelab.core.exploration import Ending, Exploration, rank
from statelab.core.gc_tuning import rare_collections
from statelab.core.lab import AnyLab, Outcome
from statelab.core.runner import MAX_STEPS, never_ends, play
from statelab.core.words import shorten

#: Within this, the built-in labs need less than 512 MB. bench/explore.py measures it.
MAX_STATES = 1_000_000
_STATES_PER_REPORT = 500
_STATES_PER_PROBE = 2000
#: A check of fewer states than this ends quickly, so it runs to the end and gives exact counts.
_QUICK_STATES = 5000

_as_json = json.JSONEncoder(sort_keys=True).encode

#: A schedule, last move first, so that schedules share the memory of their common start.
Trail = tuple[str, "Trail"] | None
#: For each identity: a state, how many schedules reach it, and the first that did.
_Layer = dict[Hashable, list[Any]]


class Progress(NamedTuple):
    states: int
    #: How many steps of every schedule have been checked.
    depth: int
    #: For each fault that a probe has found, the first schedule with it. Empty in a quick check.
    failing: Mapping[str, Sequence[str]] = {}
    #: How many schedules have been run, in a search that runs each. In such a search, `depth`
    #: counts departures from the default order.
    runs: int | None = None


@rare_collections()
def explore(
    lab: AnyLab,
    *,
    report: Callable[[Progress], None] | None = None,
    max_states: int = MAX_STATES,
    until: Callable[[Outcome], bool] | None = None,
) -> Exploration:
    """Count the schedules that end in each outcome. To cancel, raise from `report`.

    A long check stops early once a probe ends in an outcome for which `until` is true.
    """
    if max_states < 1:
        raise StatelabError(f"The bound on states must be 1 or more, not {max_states}.")
    if lab.own_search:
        found: Exploration = lab.own_search(report, max_states, until)
        return found
    return explore_by_layers(lab, report, max_states, until)


def explore_by_layers(
    lab: AnyLab,
    report: Callable[[Progress], None] | None,
    max_states: int,
    until: Callable[[Outcome], bool] | None,
) -> Exploration:
    enabled, step, identity = lab.enabled, lab.step, lab.identity
    endings = Endings(lab)
    bound = max_states

    def probe(prefix: Sequence[str], turn: int) -> None:
        nonlocal bound
        outcome = endings.add_probe(*_probe(lab, prefix, turn))
        if until and until(outcome):
            bound = min(bound, _QUICK_STATES)

    probe((), turn=0)
    # A lab's default schedule is the one made to show its fault.
    probe(play(lab).schedule, turn=0)
    layer: _Layer = {None: [lab.initial(), 1, None]}
    states = 1
    try:
        for depth in range(MAX_STEPS + 1):
            waiting, layer = _drain(list(layer.values())), {}
            for state, schedules, trail in waiting:
                actors = enabled(state)
                if not actors:
                    endings.add(state, schedules, trail, depth)
                for actor in actors:
                    after = step(state, actor)
                    arrival = [after, schedules, (actor, trail)]
                    first = layer.setdefault(identity(after), arrival)
                    if first is not arrival:
                        first[1] += schedules
                        continue
                    if states >= bound:
                        return endings.exploration(states, complete=False)
                    states += 1
                    if states % _STATES_PER_PROBE == 0:
                        probe(schedule_of((actor, trail)), turn=states // _STATES_PER_PROBE)
                    if report and states % _STATES_PER_REPORT == 0:
                        failing = dict(endings.failing) if states >= _QUICK_STATES else {}
                        report(Progress(states, depth, failing))
            if not layer:
                return endings.exploration(states, complete=True)
    except OutOfRoomError:
        return endings.exploration(states, complete=False)
    raise never_ends(lab)


def _drain(entries: list[list[Any]]) -> Iterator[list[Any]]:
    """Yield each entry in order and remove it, to free memory as the next layer grows."""
    entries.reverse()
    while entries:
        yield entries.pop()


def schedule_of(trail: Trail) -> tuple[str, ...]:
    actors = []
    while trail:
        actor, trail = trail
        actors.append(actor)
    return tuple(reversed(actors))


def _probe(lab: AnyLab, prefix: Sequence[str], turn: int) -> tuple[Hashable, tuple[str, ...]]:
    """One schedule and its last state. An endless lab is refused here, long before the bound.

    After `prefix` one actor moves whenever it can, as it would while it waits in a loop.
    """
    favourite = list(lab.actors)[turn % len(lab.actors)]
    state, schedule = lab.initial(), list[str]()
    seen: set[Hashable] = set()
    while actors := lab.enabled(state):
        if len(schedule) == MAX_STEPS:
            raise never_ends(lab)
        seen.add(_hashable(lab, state))
        if len(schedule) < len(prefix):
            schedule.append(prefix[len(schedule)])
        else:
            schedule.append(favourite if favourite in actors else actors[0])
        state = lab.step(state, schedule[-1])
        if _hashable(lab, state) in seen:
            raise StatelabError(
                f"A run of {lab.id} can go on for ever: the schedule "
                f"{shorten(','.join(schedule), 200)} returns to a state that it has been in. "
                "Do not enable an actor who can only wait, and keep in the lab's identity "
                "whatever makes a step differ from the last."
            )
    return state, tuple(schedule)


def _hashable(lab: AnyLab, state: Hashable) -> Hashable:
    identity = lab.identity(state)
    try:
        hash(identity)
    except TypeError as error:
        raise StatelabError(
            f"A state of {lab.id} cannot be compared with others ({error}). "
            "Build states from tuples and frozen sets, not lists and dicts."
        ) from None
    return identity


class Endings:
    """The outcomes so far."""

    def __init__(self, lab: AnyLab) -> None:
        self._lab = lab
        self._counted, self._probed = _Tally(), _Tally()
        self._probes: set[tuple[str, ...]] = set()
        #: For each fault, the first probe that has it.
        self.failing: dict[str, Sequence[str]] = {}

    def add(self, state: Hashable, schedules: int, trail: Trail, cost: int) -> Outcome | None:
        """The example of an outcome is the first with the least `cost`, which is its length.

        Gives the outcome, if it is a new one.
        """
        outcome, known = self._outcome(state), len(self._counted)
        self._counted.count(outcome, schedules, cost, lambda: schedule_of(trail))
        return outcome if len(self._counted) > known else None

    def add_probe(self, state: Hashable, schedule: tuple[str, ...]) -> Outcome:
        outcome = self._outcome(state)
        if schedule not in self._probes:
            self._probes.add(schedule)
            self._probed.count(outcome, 1, len(schedule), lambda: schedule)
            for fault in self._lab.faults(outcome):
                self.failing.setdefault(fault, schedule)
        return outcome

    def exploration(self, states: int, *, complete: bool) -> Exploration:
        lab, verdicts = self._lab, list(self._lab.verdicts)
        found = dict(self._counted)
        for key, probed in () if complete else self._probed.items():
            # A probe's schedule may also be among those counted, so the sum would not be a lower
            # bound.
            known = found.get(key, probed)
            found[key] = known._replace(schedules=max(known.schedules, probed.schedules))
        outcomes = sorted(
            found.values(), key=lambda end: (verdicts.index(end.verdict), rank(end.metrics))
        )
        params = lab.params.model_dump(mode="json")
        return Exploration(lab.id, params, complete, states, tuple(outcomes))

    def _outcome(self, state: Hashable) -> Outcome:
        verdict, metrics = self._lab.outcome(state)
        if verdict not in self._lab.verdicts:
            raise StatelabError(
                f"A run of {self._lab.id} ends in {quote(verdict)}, which is not among its "
                f"verdicts. {suggest(str(verdict), self._lab.verdicts)}"
            )
        return Outcome(verdict, dict(metrics))


class _Tally(dict[str, Ending]):
    def __init__(self) -> None:
        self._costs: dict[str, int] = {}

    def count(
        self, outcome: Outcome, schedules: int, cost: int, example: Callable[[], Sequence[str]]
    ) -> None:
        # As JSON, metrics can be lists or objects, and 1 is not taken for true.
        key = _as_json(outcome)
        known = self.get(key)
        if known and self._costs[key] <= cost:
            best = known.example
        else:
            best, self._costs[key] = example(), cost
        self[key] = Ending(*outcome, schedules + (known.schedules if known else 0), best)

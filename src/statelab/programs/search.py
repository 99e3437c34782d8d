"""Check every schedule of a program that is re-executed.

Its states never merge, so each schedule costs a run. The search tries the default schedule, then
those that depart from it once, then twice, and so on. So a failure comes early and is easy to
follow, and a check that stops early can say what it has covered.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from math import inf
from time import monotonic
from typing import NamedTuple

from statelab.core.exploration import Exploration
from statelab.core.explorer import MAX_STATES, Endings, Progress, Trail, schedule_of
from statelab.core.lab import AnyLab, Outcome
from statelab.core.runner import MAX_STEPS
from statelab.core.words import counted
from statelab.programs.tree import Execution, Offer, Position, Tree

USES_CHANCE = "The program uses chance. Every run drew the same, fixed sequence."

_SECONDS_BETWEEN_REPORTS = 0.1
#: A check that is over sooner than this shows its failure only once, with the exact counts.
_SECONDS_BEFORE_FAILURES = 0.3
#: A check that has run this many steps and is not over also tries some extreme schedules.
_STEPS_BEFORE_PROBES = 3000
_ACTORS_TO_PROBE = 12
#: A check that cannot be complete stops once it has run this many steps.
_STEPS_IF_CUT = 20_000
#: The names that the untried steps may hold in memory, for each state that the bound allows.
_NAMES_PER_STATE = 10


class _Fork(NamedTuple):
    """A state in which a run took the default step, and could have taken another."""

    state: Hashable
    trail: Trail
    steps: int
    others: Sequence[str]


def search(
    lab: AnyLab,
    tree: Tree,
    report: Callable[[Progress], None] | None,
    max_states: int,
    until: Callable[[Outcome], bool] | None,
) -> Exploration:
    enabled, step, choose = lab.enabled, lab.step, lab.choose
    endings, most_steps = Endings(lab), inf
    states, runs, steps_run, names_held, has_probed = 1, 1, 0, 0, False
    began = next_report = monotonic()
    most_names = _NAMES_PER_STATE * max(max_states, MAX_STATES)
    forks: deque[_Fork] = deque()
    failing: dict[str, Sequence[str]] = {}

    def follow(state: Hashable, trail: Trail, steps: int) -> None:
        """Finish a run in the default order."""
        nonlocal states, steps_run, names_held
        while actors := enabled(state):
            actor = actors[0]
            if len(actors) > 1:
                actor = choose(state, actors)
                forks.append(
                    _Fork(state, trail, steps, [other for other in actors if other != actor])
                )
                names_held += 2 * len(actors)
            state, trail = step(state, actor), (actor, trail)
            states, steps = states + 1, steps + 1
        steps_run += steps
        # A run that needs a coincidence is a poor example, however short it is.
        cost = steps + MAX_STEPS * _execution(state).has_tie
        if outcome := endings.add(state, 1, trail, cost):
            see_new(outcome, state, schedule_of(trail))

    def see_new(outcome: Outcome, state: Hashable, schedule: Sequence[str]) -> None:
        nonlocal most_steps
        for fault in lab.faults(outcome).keys() - failing.keys():
            failing[fault] = schedule
            tree.confirm(_execution(state))
        if until and until(outcome):
            most_steps = _STEPS_BEFORE_PROBES

    def finish(departures: int, *, complete: bool) -> Exploration:
        # State that leaks from run to run has had the most time to show by now.
        tree.confirm(tree.initial().execution)
        found = endings.exploration(states, complete=complete and not tree.cut_because)
        caveats = tree.caveats() if found.complete and not failing else []
        if tree.used_chance:
            caveats.append(USES_CHANCE)
        stopped = "" if found.complete else _stopped(found, tree, departures - (not complete))
        return replace(found, stopped=stopped, is_at_bound=not tree.cut_because, caveats=caveats)

    follow(lab.initial(), None, 0)
    tree.confirm(tree.initial().execution)
    departures = 0
    while forks:
        departures += 1
        for _ in range(len(forks)):
            state, trail, steps, others = forks.popleft()
            names_held -= 2 * len(others) + 2
            for actor in others:
                if steps_run >= _STEPS_BEFORE_PROBES and not has_probed:
                    has_probed = True
                    for end in _probes(tree):
                        schedule = tuple(end.execution.schedule)
                        see_new(endings.add_probe(end, schedule), end, schedule)
                if tree.cut_because:
                    most_steps = min(most_steps, _STEPS_IF_CUT)
                if states >= max_states or steps_run > most_steps or names_held > most_names:
                    return finish(departures, complete=False)
                states += 1
                follow(step(state, actor), (actor, trail), steps + 1)
                runs += 1
                if report and (now := monotonic()) >= next_report:
                    next_report = now + _SECONDS_BETWEEN_REPORTS
                    shown = dict(failing) if now - began > _SECONDS_BEFORE_FAILURES else {}
                    report(Progress(states, departures, shown, runs))
    return finish(departures, complete=True)


def _execution(state: Hashable) -> Execution:
    assert isinstance(state, Position)
    return state.execution


def _probes(tree: Tree) -> Iterator[Position]:
    """For each actor, the run in which it is always first, and the one in which it is always last.

    One very slow wait takes many departures, so the search would reach it late. These runs also
    find a loop that never ends by itself.
    """
    offers = tree.initial().execution.offers
    actors = dict.fromkeys(actor for offer in offers if len(offer) > 1 for actor in offer)
    for actor in list(actors)[:_ACTORS_TO_PROBE]:

        def first(offer: Offer, actor: str = actor) -> int:
            return offer.index(actor) if actor in offer else 0

        def last(offer: Offer, actor: str = actor) -> int:
            return int(offer[0] == actor and len(offer) > 1)

        for policy in first, last:
            execution = tree.run(Execution(policy=policy))
            # A run that was cut is too long to show, unless it has found something.
            if execution.failure or not execution.is_cut:
                yield Position(execution, len(execution.schedule))


def _stopped(found: Exploration, tree: Tree, departures: int) -> str:
    reason = tree.cut_because or "There are too many schedules to check them all."
    covered = f"every schedule with up to {counted(departures, 'wait')} out of the written order"
    if not departures:
        covered = "the written order"
    return f"{reason} The check tried {counted(found.schedules, 'schedule')}, including {covered}."

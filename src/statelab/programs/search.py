"""Check every schedule of a program that is re-executed.

Its states never merge, so each schedule costs a run. The search tries the default schedule, then
those that depart from it once, then twice, and so on. So a failure comes early and is easy to
follow, and a check that stops early can say what it has covered.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from statelab.core.exploration import Exploration
from statelab.core.explorer import Endings, Progress, Trail, schedule_of
from statelab.core.lab import AnyLab, Outcome
from statelab.core.words import counted
from statelab.programs.tree import Execution, Offer, Position, Tree

_RUNS_PER_REPORT = 20
#: A check that is not over after this many states also tries some extreme schedules.
_STATES_BEFORE_PROBES = 1000
_ACTORS_TO_PROBE = 12
#: A check that cannot be complete, or that only looks for one failure, stops after this many.
_QUICK_STATES = 20_000
#: The names that the untried steps may hold in memory, for each state that the bound allows.
_NAMES_PER_STATE = 10


class _Fork(NamedTuple):
    """A state in which a run took the default step, and could have taken another."""

    state: Hashable
    trail: Trail
    others: Sequence[str]


def search(
    lab: AnyLab,
    tree: Tree,
    report: Callable[[Progress], None] | None,
    max_states: int,
    until: Callable[[Outcome], bool] | None,
) -> Exploration:
    enabled, step, choose = lab.enabled, lab.step, lab.choose
    endings, bound = Endings(lab), max_states
    states, runs, names_held, has_probed = 1, 0, 0, False
    forks: deque[_Fork] = deque()
    failing: dict[str, Sequence[str]] = {}

    def follow(state: Hashable, trail: Trail) -> None:
        """Finish a run in the default order."""
        nonlocal states, names_held
        while actors := enabled(state):
            actor = actors[0]
            if len(actors) > 1:
                actor = choose(state, actors)
                forks.append(_Fork(state, trail, [other for other in actors if other != actor]))
                names_held += 2 * len(actors)
            state, trail = step(state, actor), (actor, trail)
            states += 1
        if outcome := endings.add(state, 1, trail):
            see_new(outcome, state, schedule_of(trail))

    def see_new(outcome: Outcome, state: Hashable, schedule: Sequence[str]) -> None:
        nonlocal bound
        for fault in lab.faults(outcome).keys() - failing.keys():
            failing[fault] = schedule
            tree.confirm(_execution(state))
        if until and until(outcome):
            bound = min(bound, _STATES_BEFORE_PROBES)

    def finish(departures: int, *, complete: bool) -> Exploration:
        # State that leaks from run to run has had the most time to show by now.
        tree.confirm(tree.initial().execution)
        found = endings.exploration(states, complete=complete and not tree.cut_because)
        caveats = tree.caveats() if found.complete and not failing else []
        if tree.used_chance:
            caveats.append("The program uses chance. Every run drew the same, fixed sequence.")
        stopped = "" if found.complete else _stopped(found, tree, departures - (not complete))
        return replace(found, stopped=stopped, caveats=caveats)

    follow(lab.initial(), None)
    tree.confirm(tree.initial().execution)
    departures = 0
    while forks:
        departures += 1
        for _ in range(len(forks)):
            state, trail, others = forks.popleft()
            names_held -= 2 * len(others) + 2
            for actor in others:
                if states >= _STATES_BEFORE_PROBES and not has_probed:
                    has_probed = True
                    for end in _probes(tree):
                        schedule = tuple(end.execution.schedule)
                        see_new(endings.add_probe(end, schedule), end, schedule)
                if tree.cut_because:
                    bound = min(bound, _QUICK_STATES)
                if states >= bound or names_held > _NAMES_PER_STATE * max(
                    max_states, _QUICK_STATES
                ):
                    return finish(departures, complete=False)
                states += 1
                follow(step(state, actor), (actor, trail))
                runs += 1
                if report and runs % _RUNS_PER_REPORT == 0:
                    report(Progress(states, departures, dict(failing) if has_probed else {}, runs))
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

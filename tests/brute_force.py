"""Slow and plain ways to find how a lab can end. They share no code with the explorer."""

import json
from collections import Counter

from statelab import Program
from statelab.core.explorer import explore
from statelab.core.runner import play


def key(outcome):
    return json.dumps([outcome.verdict, outcome.metrics], sort_keys=True)


def brute_force(lab):
    """Every schedule's outcome, one by one, with no merging."""

    def ends(state):
        if actors := lab.enabled(state):
            for actor in actors:
                yield from ends(lab.step(state, actor))
        else:
            yield key(lab.outcome(state))

    return Counter(ends(lab.initial()))


def last_states(lab):
    """A schedule to each state in which nobody can move, and the outcome there."""
    seen, waiting = set(), [([], lab.initial())]
    while waiting:
        schedule, state = waiting.pop()
        # A program's state ends with its schedule, so no two would be equal.
        known = lab.identity(state) if isinstance(lab, Program) else state
        if known not in seen:
            seen.add(known)
            actors = lab.enabled(state)
            waiting += [([*schedule, actor], lab.step(state, actor)) for actor in actors]
            if not actors:
                yield schedule, lab.outcome(state)


def counts(lab):
    """The explorer's answer, in the form that `brute_force` gives."""
    found = explore(lab)
    assert found.complete
    for ending in found.outcomes:
        run = play(lab, ending.example)
        assert (run.schedule, key(run.outcome)) == (ending.example, key(ending))
    return {key(ending): ending.schedules for ending in found.outcomes}


def unreduced(lab):
    """The same lab, in which only equal states count as one."""
    whole = type(lab)(lab.params)
    whole.identity = lambda state: state
    return whole

"""Count an exploration's schedules by fault, and put the counts into words."""

import re
from collections.abc import Sequence

from statelab.core.exploration import Ending, Exploration
from statelab.core.lab import AnyLab
from statelab.core.words import counted

NOT_A_PROBABILITY = (
    "A share of schedules is not a probability: real timing favours some orders over others, "
    "and one bad order is enough."
)


def fault_names(lab: AnyLab | type[AnyLab]) -> list[str]:
    return [name for name, verdict in lab.verdicts.items() if verdict.fault]


def endings_with(fault: str, lab: AnyLab, found: Exploration) -> Sequence[Ending]:
    """One run can have two faults, so these are not only the endings with that verdict."""
    return [ending for ending in found.outcomes if fault in lab.faults(ending.outcome)]


def headlines(lab: AnyLab, found: Exploration) -> dict[str, str]:
    """A sentence for each fault that was seen, by verdict; or the good news, if it is proven."""
    counts = {
        fault: sum(ending.schedules for ending in endings_with(fault, lab, found))
        for fault in fault_names(lab)
    }
    if found.complete and not any(counts.values()):
        counts = dict(found.verdicts)
    return {
        verdict: claim(count, found, lab.verdicts[verdict].phrase)
        for verdict, count in counts.items()
        if count
    }


def claim(count: int, found: Exploration, phrase: str) -> str:
    """Such as "64 of 70 schedules lose an update"."""
    predicate = singular(phrase) if count == 1 else phrase
    if not found.complete:
        return f"At least {counted(count, 'schedule')} {predicate}"
    if count == found.schedules and count >= 1_000_000:
        return f"All {count:,} schedules {predicate}"
    return f"{count:,} of {counted(found.schedules, 'schedule')} {predicate}"


def partial_answer(lab: AnyLab, found: Exploration) -> str:
    """What a check that stopped early can still say."""
    if any(lab.faults(ending.outcome) for ending in found.outcomes):
        return "This design fails in at least these ways"
    return "No fault was found, but one may still be possible"


def stopped_early(found: Exploration) -> str:
    return (
        f"There are too many schedules to check them all. The check stopped at its bound of "
        f"{counted(found.states, 'state')}, and saw the end of only "
        f"{counted(found.schedules, 'schedule')}."
    )


def one_fails(phrase: str) -> str:
    return f"At least one schedule {singular(phrase)}"


def singular(phrase: str) -> str:
    """A phrase for one schedule: "lose an update" becomes "loses an update"."""
    verb, space, rest = phrase.partition(" ")
    if re.search("(s|x|z|ch|sh|o)$", verb):
        verb += "e"
    return f"{re.sub('(?<=[^aeiou])y$', 'ie', verb)}s{space}{rest}"


def share(count: int, total: int) -> str:
    """A percentage that is 0% only for none, and 100% only for all."""
    if count in (0, total):
        return "100%" if count else "0%"
    if count * 1000 < total:
        return "<0.1%"
    if (total - count) * 1000 < total:
        return ">99.9%"
    return f"{count / total:.1%}"

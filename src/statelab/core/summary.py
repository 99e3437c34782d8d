"""The summary of a check, in words. Pages, notebooks and commands all take their verdicts here."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal

from statelab.core.exploration import Ending, Exploration
from statelab.core.lab import AnyLab
from statelab.core.runner import Run, play
from statelab.core.words import counted, rounded

#: A check is "unproven" if it stopped at its bound before it saw a failure.
Status = Literal["passed", "failed", "unproven"]

FAILED_SO_FAR = "At least one schedule fails."
NOT_A_PROBABILITY = (
    "A share of schedules is not a probability: real timing favours some orders over others, "
    "and one bad order is enough."
)


class Summary:
    """What checking the schedules of `lab` has shown."""

    def __init__(self, lab: AnyLab, found: Exploration) -> None:
        self.lab, self.found = lab, found
        self._failures = [ending for ending in found.outcomes if lab.faults(ending.outcome)]

    @property
    def status(self) -> Status:
        if self._failures:
            return "failed"
        return "passed" if self.found.complete else "unproven"

    @property
    def headline(self) -> str:
        """The verdict in one line, such as "64 of 70 schedules fail"."""
        failing, total = sum(ending.schedules for ending in self._failures), self.found.schedules
        verb = "fails" if failing == 1 else "fail"
        if self.status == "unproven":
            return "Not every schedule could be checked, so one may still fail"
        if not self.found.complete:
            return f"At least {rounded(failing)} schedule{'s' * (failing > 1)} {verb}"
        if total == 1:
            return f"The only schedule {'fails' if failing else 'passes'}"
        if failing in (0, total):
            which = "All" if rounded(total).startswith("about") else f"All {total:,}"
            return f"{which} schedules {'fail' if failing else 'pass'}"
        return f"{rounded(failing).capitalize()} of {rounded(total)} schedules {verb}"

    @property
    def claims(self) -> dict[str, str]:
        """A sentence for each fault that was seen, by verdict, or for each verdict of a pass."""
        lab, found = self.lab, self.found
        counts = {
            fault: sum(ending.schedules for ending in endings_with(fault, lab, found))
            for fault in fault_names(lab)
        }
        return {
            verdict: claim(count, found, lab.verdicts[verdict].phrase)
            for verdict, count in (found.verdicts if self.status == "passed" else counts).items()
            if count
        }

    @property
    def partial_answer(self) -> str:
        """The sentence that comes before the `claims` of a check that stopped early."""
        if self._failures:
            return "This design fails in at least these ways"
        return "No fault was found, but one may still be possible"

    @property
    def method(self) -> str:
        """How the schedules were counted, or why not all of them were."""
        if not self.found.complete:
            return stopped_early(self.found)
        return f"Counted exactly, over {counted(self.found.states, 'state')}. {NOT_A_PROBABILITY}"

    @property
    def caveats(self) -> list[str]:
        """What the headline does not prove."""
        return [*([] if self.found.complete else [self.method]), *self.found.caveats]

    @cached_property
    def run(self) -> Run[Any]:
        """The run to show: the shortest that fails, or the default one if none does."""
        default = play(self.lab)
        # The default run comes first, because of two equally short runs it is easier to follow.
        schedules = [default.schedule] if self.lab.faults(default.outcome) else []
        schedules += [ending.example for ending in self._failures]
        shortest = min(schedules, key=len, default=default.schedule)
        return default if shortest is default.schedule else play(self.lab, shortest)

    @property
    def run_title(self) -> str:
        if not self._failures:
            return "One passing run"
        return "The shortest failing run" if self.found.complete else "One failing run"


def trials_headline(reasons: Sequence[str]) -> str:
    """The verdict on an answer, from the reason why each trial failed. A pass has no reason."""
    if not (failed := [reason for reason in reasons if reason]):
        return "Solved. Every schedule of every trial passes."
    verb = "fails" if len(failed) == 1 else "fail"
    return f"Not yet. {len(failed)} of {counted(len(reasons), 'trial')} {verb}. {failed[0]}"


def fault_names(lab: AnyLab | type[AnyLab]) -> list[str]:
    return [name for name, verdict in lab.verdicts.items() if verdict.fault]


def endings_with(fault: str, lab: AnyLab, found: Exploration) -> Sequence[Ending]:
    """The endings that have a fault.

    One run can have two faults, so some of these endings may have another verdict.
    """
    return [ending for ending in found.outcomes if fault in lab.faults(ending.outcome)]


def claim(count: int, found: Exploration, phrase: str) -> str:
    """A sentence about a count, such as "64 of 70 schedules lose an update"."""
    predicate = singular(phrase) if count == 1 else phrase
    if not found.complete:
        return f"At least {counted(count, 'schedule')} {predicate}"
    if count == found.schedules and count >= 1_000_000:
        return f"All {count:,} schedules {predicate}"
    return f"{count:,} of {counted(found.schedules, 'schedule')} {predicate}"


def stopped_early(found: Exploration) -> str:
    return found.stopped or (
        f"There are too many schedules to check them all. The check stopped at its bound of "
        f"{counted(found.states, 'state')}, and saw the end of only "
        f"{counted(found.schedules, 'schedule')}."
    )


def cancelled(checked: str, has_failure: bool) -> str:
    """How far a check had come when it was stopped. `checked` is such as "1,200 schedules"."""
    return (
        f"The check had tried {checked}. {FAILED_SO_FAR if has_failure else 'Nothing is proven.'}"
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

"""Requests that check every schedule of a lab. They report progress, and stop at a time limit."""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from time import monotonic
from typing import NotRequired, TypedDict

from statelab.browser.request import LabBody, Request, TimeLimitError
from statelab.core.exploration import Exploration
from statelab.core.explorer import MAX_STATES, Progress, explore
from statelab.core.lab import AnyLab, Outcome
from statelab.core.runner import play
from statelab.core.summary import cancelled
from statelab.core.words import counted
from statelab.draw.designs import DesignRow, set_up_designs
from statelab.draw.markup import html
from statelab.draw.outcomes import failing_runs, outcomes
from statelab.draw.policy_table import policy_table

_SECONDS_BETWEEN_REPORTS = 0.1
_REMEMBERED_CHECKS = 16
_REMEMBERED_OUTCOMES = 2000

#: Recent checks are kept, because the chart's settings are usually a row of the policy table too.
_recent: dict[tuple[type[AnyLab], str], Exploration] = {}


class CheckBody(LabBody):
    #: The seconds that the check may take. If it takes longer, the result is null.
    timeLimit: NotRequired[float]


class CheckProgress(TypedDict):
    text: str
    fraction: float
    #: What to say of the check if it is stopped now.
    reached: str


class FoundSoFar(TypedDict):
    markup: str


CheckReport = CheckProgress | FoundSoFar
#: Takes a failing schedule for each fault that has been found so far.
OnFault = Callable[[Mapping[str, Sequence[str]]], None]


class ProgressReporter:
    """Tells the page how far a check has come. The check may have several parts of one `kind`."""

    def __init__(
        self,
        report: Callable[[CheckProgress], None],
        kind: str = "",
        parts: int = 1,
        max_states: int = MAX_STATES,
    ) -> None:
        self._report, self._kind, self._parts, self._max_states = report, kind, parts, max_states
        self._reported = -inf
        #: How many parts are finished.
        self.part = 0
        #: The number of steps in a typical schedule, if it is known.
        self.steps = inf

    def __call__(self, progress: Progress) -> None:
        if monotonic() - self._reported < _SECONDS_BETWEEN_REPORTS:
            return
        self._reported = monotonic()
        # A check ends at its bound on states, if not before.
        done = progress.states / self._max_states
        share = f", {done:.0%} of the way to the limit" if done >= 0.01 else ""
        if progress.runs is None:
            checked = counted(progress.states, "state")
            # Later steps hold far more states than early ones, so the fraction is cubed.
            done = max(done, min(progress.depth / self.steps, 0.98) ** 3)
        else:
            checked = counted(progress.runs, "schedule")
        subject = f"{self._kind} {self.part + 1} of {self._parts}" if self._kind else "Checking"
        self._report(
            {
                "text": f"{subject}: {checked} so far{share}",
                "fraction": (self.part + done) / self._parts,
                "reached": cancelled(checked, bool(progress.failing)) if progress.states else "",
            }
        )


class Checker:
    """Explores labs for one request, and stops at that request's time limit."""

    def __init__(
        self, request: Request[CheckBody, CheckProgress], kind: str = "", parts: int = 1
    ) -> None:
        self.progress = ProgressReporter(request.report, kind, parts)
        self._deadline = monotonic() + request.body.get("timeLimit", inf)

    def check(self, lab: AnyLab, *, on_fault: OnFault | None = None) -> Exploration:
        """Check every schedule, unless the same check was made recently."""
        key = type(lab), lab.params.model_dump_json()
        if key in _recent:
            return _recent[key]
        found = self.search(lab, on_fault=on_fault)
        if len(found.outcomes) <= _REMEMBERED_OUTCOMES:
            _recent[key] = found
            if len(_recent) > _REMEMBERED_CHECKS:
                del _recent[next(iter(_recent))]
        return found

    def search(
        self,
        lab: AnyLab,
        *,
        until: Callable[[Outcome], bool] | None = None,
        on_fault: OnFault | None = None,
    ) -> Exploration:
        """Explore afresh. A long check calls `on_fault` each time that it finds a new fault."""
        self.progress.steps, faults = len(play(lab).schedule) + 1, 0

        def report(progress: Progress) -> None:
            nonlocal faults
            if monotonic() >= self._deadline:
                raise TimeLimitError
            if on_fault and len(progress.failing) > faults:
                faults = len(progress.failing)
                on_fault(progress.failing)
            self.progress(progress)

        report(Progress(0, 0))
        return explore(lab, report=report, until=until)


def chart(request: Request[CheckBody, CheckReport]) -> str:
    """Chart the outcomes. A long check reports its failing runs as soon as it has any."""
    lab = request.lab()

    def show(failing: Mapping[str, Sequence[str]]) -> None:
        request.report({"markup": html(failing_runs(lab, failing))})

    return html(outcomes(lab, Checker(request).check(lab, on_fault=show)))


class DesignData(TypedDict):
    title: str
    params: Mapping[str, object]


class DesignsBody(CheckBody):
    designs: list[DesignData]


def table(request: Request[DesignsBody, CheckReport]) -> str:
    """Check each design, and draw their table."""
    designs = {design["title"]: design["params"] for design in request.body["designs"]}
    lab, checker = request.lab(), Checker(request, "Design", len(designs))
    rows: list[DesignRow] = []
    for number, (title, design) in enumerate(set_up_designs(lab, designs)):
        if "timeLimit" not in request.body:
            request.report({"markup": html(policy_table(lab, designs, rows))})
        checker.progress.part = number
        rows.append(DesignRow(title, design, checker.check(design)))
    return html(policy_table(lab, designs, rows))

"""Requests that check every schedule of a lab. They report progress, and stop at a time limit."""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from time import monotonic
from typing import NotRequired, TypedDict

from statelab.browser.request import LabBody, OutOfPatienceError, Request
from statelab.core.exploration import Exploration
from statelab.core.explorer import Progress, explore
from statelab.core.lab import AnyLab, Outcome
from statelab.core.runner import play
from statelab.core.words import counted
from statelab.draw.designs import Row, set_up_designs
from statelab.draw.markup import html
from statelab.draw.outcomes import failing_runs, outcomes
from statelab.draw.policy_table import policy_table

_SECONDS_BETWEEN_REPORTS = 0.1
_REMEMBERED_CHECKS = 16
_REMEMBERED_OUTCOMES = 2000

#: The chart's settings are usually a row of the policy table too.
_recent: dict[tuple[type[AnyLab], str], Exploration] = {}


class CheckBody(LabBody):
    #: The seconds that the check may take. If they run out, the result is null.
    patience: NotRequired[float]


class CheckProgress(TypedDict):
    text: str
    fraction: float


class FoundSoFar(TypedDict):
    markup: str


CheckReport = CheckProgress | FoundSoFar


class Checker:
    def __init__(self, request: Request[CheckBody, CheckProgress]) -> None:
        self._report = request.report
        self._reported = -inf
        self._deadline = monotonic() + request.body.get("patience", inf)

    def check(
        self,
        lab: AnyLab,
        subject: str,
        part: int = 0,
        parts: int = 1,
        *,
        on_fault: Callable[[Mapping[str, Sequence[str]]], None] | None = None,
    ) -> Exploration:
        """Each time a long check finds a new fault, `on_fault` gets all the failing runs."""
        key = type(lab), lab.params.model_dump_json()
        if key in _recent:
            return _recent[key]
        report_progress, faults = self._reporter(lab, subject, part, parts), 0

        def report(progress: Progress) -> None:
            nonlocal faults
            if on_fault and len(progress.failing) > faults:
                faults = len(progress.failing)
                on_fault(progress.failing)
            report_progress(progress)

        found = explore(lab, report=report)
        if len(found.outcomes) <= _REMEMBERED_OUTCOMES:
            _recent[key] = found
            if len(_recent) > _REMEMBERED_CHECKS:
                del _recent[next(iter(_recent))]
        return found

    def search(self, lab: AnyLab, *, until: Callable[[Outcome], bool]) -> Exploration:
        """A check that may stop at a counterexample, and so is not remembered."""
        return explore(lab, report=self._reporter(lab, "Checking", 0, 1), until=until)

    def _reporter(
        self, lab: AnyLab, subject: str, part: int, parts: int
    ) -> Callable[[Progress], None]:
        # Nobody knows how many states there will be, but the default run hints at the depth.
        # Later steps hold far more states than early ones, hence the cube.
        steps = len(play(lab).schedule) + 1

        def report(progress: Progress) -> None:
            now = monotonic()
            if now >= self._deadline:
                raise OutOfPatienceError
            if now - self._reported >= _SECONDS_BETWEEN_REPORTS:
                self._reported = now
                done = (part + min(progress.depth / steps, 0.98) ** 3) / parts
                text = f"{subject}: {counted(progress.states, 'state')} so far"
                self._report({"text": text, "fraction": done})

        report(Progress(0, 0))
        return report


def chart(request: Request[CheckBody, CheckReport]) -> str:
    """Chart the outcomes. A long check reports its failing runs as soon as it has any."""
    lab = request.lab()

    def show(failing: Mapping[str, Sequence[str]]) -> None:
        request.report({"markup": html(failing_runs(lab, failing))})

    return html(outcomes(lab, Checker(request).check(lab, "Checking", on_fault=show)))


class DesignData(TypedDict):
    title: str
    params: Mapping[str, object]


class DesignsBody(CheckBody):
    designs: list[DesignData]


def table(request: Request[DesignsBody, CheckReport]) -> str:
    """Check each design, and draw their table."""
    lab, checker = request.lab(), Checker(request)
    designs = {design["title"]: design["params"] for design in request.body["designs"]}
    rows: list[Row] = []
    for number, (title, design) in enumerate(set_up_designs(lab, designs)):
        if "patience" not in request.body:
            request.report({"markup": html(policy_table(lab, designs, rows))})
        subject = f"Design {number + 1} of {len(designs)}"
        rows.append(Row(title, design, checker.check(design, subject, number, len(designs))))
    return html(policy_table(lab, designs, rows))

"""Check every schedule, and chart the outcomes.

A long check reports the markup of its failing runs as soon as it has any.
"""

from collections.abc import Mapping, Sequence

from statelab.browser.checker import CheckBody, Checker, CheckReport
from statelab.browser.request import Request
from statelab.draw.markup import html
from statelab.draw.outcomes import failing_runs, outcomes


def answer(request: Request[CheckBody, CheckReport]) -> str:
    lab = request.lab()

    def show(failing: Mapping[str, Sequence[str]]) -> None:
        request.report({"markup": html(failing_runs(lab, failing))})

    return html(outcomes(lab, Checker(request).check(lab, "Checking", on_fault=show)))

"""Check each design, and draw their table."""

from collections.abc import Mapping
from typing import TypedDict

from statelab.browser.checker import CheckBody, Checker, CheckReport
from statelab.browser.request import Request
from statelab.draw.designs import Row, set_up_designs
from statelab.draw.markup import html
from statelab.draw.policy_table import policy_table


class DesignData(TypedDict):
    title: str
    params: Mapping[str, object]


class Body(CheckBody):
    designs: list[DesignData]


def answer(request: Request[Body, CheckReport]) -> str:
    lab, checker = request.lab(), Checker(request)
    designs = {design["title"]: design["params"] for design in request.body["designs"]}
    rows: list[Row] = []
    for number, (title, design) in enumerate(set_up_designs(lab, designs)):
        if "patience" not in request.body:
            request.report({"markup": html(policy_table(lab, designs, rows))})
        subject = f"Design {number + 1} of {len(designs)}"
        rows.append(Row(title, design, checker.check(design, subject, number, len(designs))))
    return html(policy_table(lab, designs, rows))

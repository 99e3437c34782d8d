"""Run the free cell's code. What it prints goes in reports."""

from typing import Literal, NotRequired, TypedDict

from statelab.browser.request import Request
from statelab.browser.script import run_cell
from statelab.programs.mistakes import Mistake, MistakeData
from statelab.programs.printing import Output


class Body(TypedDict):
    code: str


class CellResult(TypedDict):
    status: Literal["done", "mistake"]
    headline: str
    mistake: NotRequired[MistakeData]


def answer(request: Request[Body, str]) -> CellResult:
    try:
        run_cell(request.body["code"], Output(request.report))
    except Mistake as mistake:
        headline = "Your code did not finish."
        return {"status": "mistake", "headline": headline, "mistake": mistake.to_data()}
    return {"status": "done", "headline": "Your code ran to its end."}

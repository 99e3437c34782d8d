"""Draw one row of a comparison as a picture that stands alone."""

from statelab.browser.replays import view_of
from statelab.browser.request import Request
from statelab.browser.requests import compare
from statelab.draw.comparison import ComparisonView
from statelab.replays.comparison import Comparison


class Body(compare.Body):
    row: int


def answer(request: Request[Body, None]) -> str:
    sides = compare.open_sides(request)
    views = [view_of(side, request.catalog) for side in sides]
    view = ComparisonView(Comparison(*sides), views, request.body["otherName"])
    return view.svg(min(request.body["row"], len(view.rows)))

"""Show two runs together, or one that is waiting for its partner."""

from collections.abc import Sequence
from dataclasses import replace

from statelab.authoring.catalog import Catalog
from statelab.browser.replays import describe, open_file, view_of
from statelab.browser.request import Request
from statelab.core.jsontext import JsonObject
from statelab.draw.comparison import ComparisonView
from statelab.draw.markup import html
from statelab.draw.scene import scene
from statelab.draw.scene_data import Scene
from statelab.draw.swimlane import Swimlane
from statelab.draw.view import AnyView, View
from statelab.replays.comparison import Comparison
from statelab.replays.verification import Checked, trusted


def answer(request: Request) -> JsonObject | str:
    """Each of the body's `sources` names a run, or else stands for the next file."""
    files = iter(request.files)
    sides = [
        trusted(replace(request, body={"lab": request.body["lab"], **source["run"]}).run())
        if "run" in source
        else open_file(source["name"], next(files), request.catalog)
        for source in request.body["sources"]
    ]
    if "svgOfRow" in request.body:
        views = [view_of(side, request.catalog) for side in sides]
        view = ComparisonView(Comparison(*sides), views, request.body["otherName"])
        return view.svg(min(request.body["svgOfRow"], len(view.rows)))
    return report(sides, request.catalog, request.body["otherName"])


def report(sides: Sequence[Checked], catalog: Catalog, other_name: str) -> JsonObject:
    """`Report` in web/src/compare/types.ts."""
    views = [view_of(side, catalog) for side in sides]
    described = {"sides": [describe(side) for side in sides]}
    if len(sides) == 1:
        return described | {"headline": "", "same": False, "scene": _alone(views[0])}
    comparison = Comparison(*sides)
    view = ComparisonView(comparison, views, other_name)
    return described | {"headline": view.headline(), "same": comparison.same, "scene": view.scene()}


def _alone(view: AnyView) -> Scene:
    """Only what every lab has, because a view's own form works only on its lab's page."""
    return {
        **scene(view),
        "layout": "One run",
        "picture": html(Swimlane(view.diagram()).figure()),
        "details": html(View.details(view)),
    }

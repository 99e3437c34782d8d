"""Show two runs together, or one that is waiting for its partner."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from statelab.authoring.catalog import Catalog
from statelab.browser.replays import Opened, describe, open_file, view_of
from statelab.browser.request import Request
from statelab.core.parsing import read_schedule
from statelab.core.runner import play, set_up
from statelab.draw.comparison import ComparisonView
from statelab.draw.markup import html
from statelab.draw.recorded import program_panels
from statelab.draw.scene import scene
from statelab.draw.scene_data import RunName, Scene
from statelab.draw.timeline_view import TimelineView
from statelab.replays.comparison import Comparison
from statelab.replays.verification import Checked, trusted


class Body(TypedDict):
    #: A run, or the name of the next of the request's files.
    sources: list[RunName | str]
    #: The lab of any source that is a run.
    lab: NotRequired[str]
    otherName: str


class Compared(TypedDict):
    sides: list[Opened]
    #: Markup for what changed. Empty while there is only one side.
    headline: str
    same: bool
    scene: Scene


def answer(request: Request[Body, None]) -> Compared:
    return compared(open_sides(request), request.catalog, request.body["otherName"])


def open_sides(request: Request[Body, None]) -> list[Checked]:
    files, catalog = iter(request.files), request.catalog

    def opened(source: RunName | str) -> Checked:
        if isinstance(source, str):
            return open_file(source, next(files), catalog)
        if "file" in source:
            return open_file("this run", source["file"], catalog)
        lab = set_up(catalog.lab(request.body["lab"]), source["params"])
        return trusted(play(lab, read_schedule(source["schedule"])))

    return [opened(source) for source in request.body["sources"]]


def compared(sides: Sequence[Checked], catalog: Catalog, other_name: str) -> Compared:
    views = [view_of(side, catalog) for side in sides]
    opened = [describe(side) for side in sides]
    if len(sides) == 1:
        alone = _alone(views[0], sides[0])
        return {"sides": opened, "headline": "", "same": False, "scene": alone}
    view = ComparisonView(Comparison(*sides), views, other_name)
    same = view.comparison.same
    return {"sides": opened, "headline": view.headline(), "same": same, "scene": scene(view)}


def _alone(view: TimelineView, side: Checked) -> Scene:
    """Only what every lab has, because a view's own form works only on its lab's page."""
    return {
        **scene(view),
        "layout": "One run",
        "picture": html(TimelineView.picture(view)),
        "details": html(TimelineView.details(view), program_panels(side)),
    }

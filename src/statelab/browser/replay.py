"""Requests that open and compare replay files."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NotRequired, TypedDict

from statelab.authoring.catalog import Catalog
from statelab.browser.request import FileBody, Request
from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject
from statelab.core.params import Params
from statelab.core.parsing import read_params, read_schedule
from statelab.core.runner import play, set_up
from statelab.course.handin import read_hand_in
from statelab.draw.comparison import ComparisonView
from statelab.draw.markup import html
from statelab.draw.recorded import RecordedView, program_panels, warning
from statelab.draw.scene import lab_scene, replay_scene, run_name, scene, titled_figure
from statelab.draw.scene_data import LabScene, RunName, Scene
from statelab.draw.timeline_view import TimelineView
from statelab.replays.comparison import Comparison
from statelab.replays.verification import STATUS_LABELS, CheckedReplay, open_replay, trusted


class Opened(TypedDict):
    #: Null if this site has no such lab.
    lab: str | None
    status: str
    #: A file that verified has a run. Any other file has a warning.
    run: RunName | None
    warning: str | None


def open_file(name: str, data: str | bytes, catalog: Catalog) -> CheckedReplay:
    try:
        return open_replay(data, catalog)
    except StatelabError as error:
        raise StatelabError(f"Cannot open {name}. {error}") from None


def view_of(checked: CheckedReplay, catalog: Catalog) -> TimelineView:
    if checked.lab is None:
        return RecordedView(checked, {})
    view = catalog.view(checked.lab.id)
    return view(checked.run) if checked.run else RecordedView(checked, view.tones)


def describe(checked: CheckedReplay) -> Opened:
    run = checked.run
    return {
        "lab": checked.lab.id if checked.lab else None,
        "status": STATUS_LABELS[checked.status],
        "run": run_name(run) if run else None,
        "warning": None if run else warning(checked),
    }


def recorded_scene(file: str, lab: str, catalog: Catalog) -> LabScene:
    """The scene of a replay's text, on a lab's page."""
    checked = open_replay(file, catalog)
    if checked.run:
        return lab_scene(catalog.view(checked.run.lab.id)(checked.run), with_figure=True)
    params = _usable(checked.replay.params if checked.lab else {}, catalog.lab(lab).parameters)
    view = view_of(checked, catalog)
    shown = replay_scene(view, checked.replay, params)
    shown["figure"] = titled_figure(view)
    return {**shown, "run": {**shown["run"], "file": file}, "recorded": warning(checked)}


def _usable(recorded: JsonObject, model: type[Params]) -> Params:
    """The settings from a file that the lab accepts, and its defaults for the rest."""
    kept: JsonObject = {}
    for name in model.model_fields:
        with suppress(KeyError, StatelabError):
            read_params(model, kept | {name: recorded[name]})
            kept[name] = recorded[name]
    return read_params(model, kept)


class OpenedReplay(Opened):
    #: The text of a replay that can only be shown as recorded.
    file: str | None
    #: Where an altered replay first differs.
    step: int
    lastStep: int


class NotAReplay(TypedDict):
    isHandIn: Literal[True]


def identify(request: Request[FileBody, None]) -> OpenedReplay | NotAReplay:
    """Say what a file that was given to a lab page is. `lab.scene` then draws it."""
    try:
        checked = open_file(request.body["name"], request.files[0], request.catalog)
    except StatelabError:
        with suppress(StatelabError):
            read_hand_in(request.files[0])
            return {"isHandIn": True}
        raise
    return {
        **describe(checked),
        "file": None if checked.run else checked.replay.to_json(),
        "step": checked.step or 0,
        "lastStep": len(checked.replay.steps),
    }


class CompareBody(TypedDict):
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


def compare(request: Request[CompareBody, None]) -> Compared:
    """Show two runs together, or the first alone until the second is chosen."""
    return compared(_open_sides(request), request.catalog, request.body["otherName"])


def _open_sides(request: Request[CompareBody, None]) -> list[CheckedReplay]:
    files, catalog = iter(request.files), request.catalog

    def opened(source: RunName | str) -> CheckedReplay:
        if isinstance(source, str):
            return open_file(source, next(files), catalog)
        if "file" in source:
            return open_file("this run", source["file"], catalog)
        lab = set_up(catalog.lab(request.body["lab"]), source["params"])
        return trusted(play(lab, read_schedule(source["schedule"])))

    return [opened(source) for source in request.body["sources"]]


def compared(sides: Sequence[CheckedReplay], catalog: Catalog, other_name: str) -> Compared:
    views = [view_of(side, catalog) for side in sides]
    opened = [describe(side) for side in sides]
    if len(sides) == 1:
        alone = _alone(views[0], sides[0])
        return {"sides": opened, "headline": "", "same": False, "scene": alone}
    view = ComparisonView(Comparison(*sides), views, other_name)
    same = view.comparison.same
    return {"sides": opened, "headline": view.headline(), "same": same, "scene": scene(view)}


def _alone(view: TimelineView, side: CheckedReplay) -> Scene:
    """Draw one run in the general layout, since a view's form works only on its lab's page."""
    return {
        **scene(view),
        "layout": "One run",
        "picture": html(TimelineView.picture(view)),
        "details": html(TimelineView.details(view), program_panels(side)),
    }


class RowBody(CompareBody):
    row: int


def compare_svg(request: Request[RowBody, None]) -> str:
    """Draw one row of a comparison as a self-contained picture."""
    sides = _open_sides(request)
    views = [view_of(side, request.catalog) for side in sides]
    view = ComparisonView(Comparison(*sides), views, request.body["otherName"])
    return view.svg(min(request.body["row"], len(view.rows)))

"""What the requests that open and compare replays have in common."""

from contextlib import suppress
from typing import TypedDict

from statelab.authoring.catalog import Catalog
from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject
from statelab.core.params import Params
from statelab.core.parsing import read_params
from statelab.draw.recorded import RecordedView, warning
from statelab.draw.scene import lab_scene, replay_scene, run_name, titled_figure
from statelab.draw.scene_data import LabScene, RunName
from statelab.draw.timeline_view import TimelineView
from statelab.replays.verification import STATUS_LABELS, Checked, open_replay


class Opened(TypedDict):
    #: Null if this site has no such lab.
    lab: str | None
    status: str
    #: A file that verified has a run. Any other has a warning.
    run: RunName | None
    warning: str | None


def open_file(name: str, data: str | bytes, catalog: Catalog) -> Checked:
    try:
        return open_replay(data, catalog)
    except StatelabError as error:
        raise StatelabError(f"Cannot open {name}. {error}") from None


def view_of(checked: Checked, catalog: Catalog) -> TimelineView:
    if checked.lab is None:
        return RecordedView(checked, {})
    view = catalog.view(checked.lab.id)
    return view(checked.run) if checked.run else RecordedView(checked, view.tones)


def describe(checked: Checked) -> Opened:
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
    scene = replay_scene(view, checked.replay, params)
    scene["figure"] = titled_figure(view)
    return {**scene, "run": {**scene["run"], "file": file}, "recorded": warning(checked)}


def _usable(recorded: JsonObject, model: type[Params]) -> Params:
    """As many of a file's parameters as the form can show."""
    kept: JsonObject = {}
    for name in model.model_fields:
        with suppress(KeyError, StatelabError):
            read_params(model, kept | {name: recorded[name]})
            kept[name] = recorded[name]
    return read_params(model, kept)

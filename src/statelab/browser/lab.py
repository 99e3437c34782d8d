"""Requests about one run of a lab."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict

from statelab.browser.request import LabBody, Request, RunBody
from statelab.core.errors import StatelabError
from statelab.core.gc_tuning import collected_at_once
from statelab.core.lab import AnyLab
from statelab.core.parsing import read_schedule
from statelab.core.runner import play, valid_prefix
from statelab.core.words import counted
from statelab.draw.form import FormView, Input
from statelab.draw.scene import lab_scene, standalone_svg
from statelab.draw.scene_data import LabScene


class FormInput(TypedDict):
    """An `Input`, as the page sends it."""

    mark: int
    action: str
    field: str
    value: str
    continues: bool


class SceneBody(RunBody):
    #: The text of a replay, to be shown as recorded in place of the run.
    file: NotRequired[str]
    inputs: NotRequired[list[FormInput]]
    #: The reader changed the run, so the chosen schedule may be cut to fit.
    adapt: NotRequired[bool]
    #: Whether to draw the run as a small figure too.
    figure: NotRequired[bool]


class SceneResult(TypedDict):
    scene: LabScene
    #: Why inputs were refused, by field.
    refused: dict[str, str]
    notice: str | None


@collected_at_once()
def scene(request: Request[SceneBody, None]) -> SceneResult:
    """Compute a run, and all that its page shows."""
    if "file" in request.body:
        from statelab.browser.replay import recorded_scene  # Few pages ever open a file.

        shown = recorded_scene(request.body["file"], request.body["lab"], request.catalog)
        return {"scene": shown, "refused": {}, "notice": None}
    lab = request.lab()
    view = request.catalog.view(lab.id)

    refused: dict[str, str] = {}
    reader = None
    if issubclass(view, FormView):
        reader = view.reader.actor
        for done in (Input(**item) for item in request.body.get("inputs", ())):
            # This holds even if the text is now refused: "12x" does not mean 12.
            if done.continues:
                lab = type(lab)(view.absorb(lab.params, done._replace(action="withdraw")))
            try:
                lab = type(lab)(view.absorb(lab.params, done))
                refused.pop(done.field, None)
            except StatelabError as error:
                refused[done.field] = str(error)

    schedule, notice = read_schedule(request.body.get("schedule")), None
    if request.body.get("adapt"):
        wanted = _around_reader(lab, schedule, reader)
        schedule = valid_prefix(lab, wanted)
        if len(schedule) < len(wanted):
            notice = (
                f"Your schedule fits these settings for {counted(len(schedule), 'step')}. "
                "The rest follows the default schedule."
            )
    shown = lab_scene(view(play(lab, schedule)), with_figure=request.body.get("figure", False))
    return {"scene": shown, "refused": refused, "notice": notice}


def _around_reader(lab: AnyLab, schedule: Iterable[str], reader: str | None) -> list[str]:
    """Keep the order of the other actors, and put the reader's moves where they now belong."""
    others = [actor for actor in schedule if actor != reader]
    state, woven = lab.initial(), []
    while others and (enabled := lab.enabled(state)):
        actor = reader if reader is not None and reader in enabled else others[0]
        if actor not in enabled:
            break
        woven.append(actor if actor == reader else others.pop(0))
        state = lab.step(state, actor)
    return woven + others


class ExportBody(RunBody):
    format: str
    step: int


def export(request: Request[ExportBody, None]) -> str:
    """Write a run as a picture, or in one of its view's own formats."""
    run = request.run()
    view = request.catalog.view(run.lab.id)(run)
    name = request.body["format"]
    return standalone_svg(view, request.body["step"]) if name == "svg" else view.export(name)


def warm(request: Request[LabBody, None]) -> None:
    """Import the lab and its view, so that the page's first request is answered at once."""
    request.catalog.view(request.body["lab"])

"""<lab>.html, with the runs that play before Python arrives."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypedDict

from statelab.core.errors import StatelabError
from statelab.core.lab import AnyLab
from statelab.core.params import Setting, settings_of
from statelab.core.runner import Run, play, set_up
from statelab.course.content import Experiment
from statelab.draw.form import FormView
from statelab.draw.scene import lab_scene
from statelab.draw.scene_data import RunName

# TypeScript's types are generated from this import.
from statelab.site.lessons.data import FigureData as FigureData
from statelab.site.lessons.data import FigureIndex as FigureIndex
from statelab.site.lessons.lesson import lab_lesson
from statelab.site.lessons.saved_figure import page_around_scene
from statelab.site.links import fragment
from statelab.site.site import Site
from statelab.site.tools import challenges, explore


class Prebuilt(TypedDict):
    run: RunName
    #: The asset that holds the run's scene.
    asset: str


class LabConfig(TypedDict):
    lab: str
    onChange: Literal["play", "wait", "stay"]
    defaults: dict[str, str]
    #: The runs that the build has drawn. The default's scene is in the page too.
    prebuilt: list[Prebuilt]
    challenges: list[challenges.ChallengeData]
    #: The setting that holds the reader's own moves, if the view has a form.
    editsParam: str | None
    #: Whether every run must come with its small figure.
    wantsFigures: bool
    #: The asset that holds the text of a saved figure, before its scene and after.
    figurePage: str


class Form(NamedTuple):
    """A lab's settings, by the heading of their group."""

    groups: dict[str, list[Setting]]
    #: The settings that are folded away.
    advanced: dict[str, list[Setting]]

    @property
    def settings(self) -> list[Setting]:
        return [setting for part in self for group in part.values() for setting in group]

    @property
    def is_short(self) -> bool:
        """Whether the form fits on one line above the picture."""
        return not self.advanced and len(self.settings) <= 1


def add_to(site: Site) -> None:
    for name in site.contents:
        site.add_page(f"{name}.html", template="lab.html", script="lab", **lab_context(site, name))


@lru_cache(maxsize=16)
def lab_context(site: Site, name: str) -> dict[str, Any]:
    catalog, content = site.catalog, site.contents[name]
    lab, view = catalog.lab(name), catalog.view(name)
    lesson = lab_lesson(site, name)
    runs = [
        play(set_up(lab, {})),
        *(experiment.run(lab) for experiment in content.experiments),
        *(challenge.start(lab) for challenge in content.challenges),
        *main_runs(lab),
        *(figure.opening for figure in lesson.figures),
    ]
    distinct = {fragment(run): run for run in runs}.values()
    scenes = [lab_scene(view(run), with_figure=True) for run in distinct]
    scene = scenes[0].copy()
    del scene["figure"]  # Only Share needs the figure, and Share fetches it.
    config: LabConfig = {
        "lab": name,
        "onChange": view.on_change,
        "defaults": scene["values"],
        "prebuilt": [{"run": one["run"], "asset": site.add_data("run", one)} for one in scenes],
        "challenges": challenges.prepare(site, name),
        "editsParam": view.reader.parameter if issubclass(view, FormView) else None,
        "wantsFigures": False,
        "figurePage": site.add_data("figure-page", page_around_scene()),
    }
    experiments: dict[str | None, list[tuple[Experiment, str]]] = {}
    for experiment in content.experiments:
        link = fragment(experiment.run(lab), experiment=experiment.id)
        experiments.setdefault(experiment.group, []).append((experiment, link))
    return {
        "lab": name,
        "title": content.title,
        "description": content.summary,
        "content": content,
        "language": site.language_of(catalog.layers(name)[0]),
        "form": _form(lab),
        "experiments": experiments,
        "lesson": lesson,
        "exports": view.exports,
        "scene": scene,
        "scene_with_figure": scenes[0],
        "config": config,
        "explore": explore.prepare(site, name),
    }


def main_runs(lab: type[AnyLab]) -> Iterator[Run[Any]]:
    """A run with each value of the main setting that the lab allows beside its other defaults."""
    for main in list(settings_of(lab.parameters).values())[:1]:
        for value in main.choices:
            with suppress(StatelabError):
                yield play(set_up(lab, {main.name: value}))


def _form(lab: type[AnyLab]) -> Form:
    form = Form({}, {})
    for setting in settings_of(lab.parameters).values():
        if setting.kind != "structured":
            part = form.advanced if setting.advanced else form.groups
            part.setdefault(setting.group, []).append(setting)
    return form

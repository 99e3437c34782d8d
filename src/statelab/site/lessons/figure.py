"""A lesson's figure: its markup, and every run that it can reach, drawn ahead of time."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.params import Setting, settings_of
from statelab.core.runner import Run
from statelab.core.timeline import Step
from statelab.course.tables import parse_toml
from statelab.draw.figure import figure_code, figure_scene, paired_scene, room_for_all
from statelab.draw.markup import Child
from statelab.draw.scene_data import FigureScene
from statelab.draw.view import AnyView
from statelab.site.lessons.data import FigureData, FigureMove, FigureRun
from statelab.site.lessons.fence import (
    FigureOptions,
    Start,
    controls,
    reachable,
    read_pairs,
    value_of,
)
from statelab.site.lessons.questions import check_goal, ending, prediction, reaches, replies_to
from statelab.site.links import fragment
from statelab.site.site import Site


class LessonFigure(NamedTuple):
    """What the `figure` macro shows."""

    opening: Run[Any]
    question: str | None
    #: Each control, with the label of each of its values.
    controls: list[tuple[Setting, dict[str, str]]]
    #: The name and the tone of each actor that the reader may move.
    actors: Mapping[str, tuple[str, str]]
    #: All that it may reply, so that the page can keep room for the longest.
    replies: list[str]
    data: FigureData


@lru_cache(maxsize=128)  # A lab's page and its embed hold the same lesson.
def lesson_figure(site: Site, lab_id: str, words: str, body: str) -> LessonFigure:
    """From the rest of a fence's first line, and the lines inside it."""
    start = Start(site.catalog.lab(lab_id), words)
    options, view_of = FigureOptions.read(parse_toml(body)), site.catalog.view(lab_id)
    with at("settings"):
        offered = controls(start, options)
    runs = reachable(start, options, offered)
    views = [view_of(run) for run in runs]
    _check_lanes(views, options)
    if options.goal:
        check_goal(runs, options, options.goal)

    shown = [_shown(view, start, options) for view in views]
    if options.code and views[0].code() is None:
        raise StatelabError(f"code: The lab {lab_id} has no code to show. Remove this line.")
    codes = figure_code(shown) if options.code else [None] * len(shown)
    drawn = [_drawn(*run, options) for run in zip(shown, codes, strict=True)]
    data: FigureData = {
        "first": drawn[0],
        "step": start.step,
        "room": room_for_all(run["scene"]["room"] for run in drawn),
    }
    if drawn[1:]:
        data["more"] = site.add_data("figure", drawn[1:])
    actors, replies = {}, []
    if options.predict:
        data["prediction"] = prediction(start.run, options, options.predict)
        replies = replies_to(data["prediction"])
    if options.by_hand:
        until = data["byHandUntil"] = start.step + options.by_hand
        moving = {actor for run in runs for actor in run.schedule[start.step : until]}
        names = views[0].timeline.actors
        actors = {a: (names[a], views[0].tone(a)) for a in names if a in moving}
        replies = list(dict.fromkeys(run["ending"] for run in drawn))
    settings = settings_of(start.lab.parameters)
    labelled = [(settings[n], {v: _label(settings[n], v) for v in vs}) for n, vs in offered.items()]
    question = options.question or ("Choose who moves." if options.by_hand else None)
    return LessonFigure(start.run, question, labelled, actors, replies, data)


def _shown(view: AnyView, start: Start, options: FigureOptions) -> Mapping[str, AnyView]:
    """The run alone, or by their labels the run and the one that it is compared with."""
    if options.compare is None:
        return {"": view}
    values = {name: value_of(view.lab, name) for name in options.settings}
    with at("compare"):
        other = type(view)(start.changed(values | read_pairs(options.compare)))
        return _by_label(view, other, options)


def _drawn(shown: Mapping[str, AnyView], code: Child, options: FigureOptions) -> FigureRun:
    view = next(iter(shown.values()))
    run, settings = view.run, settings_of(view.lab.parameters)
    values = {name: value_of(run.lab, name) for name in options.settings}
    scene: FigureScene
    if options.compare is None:
        scene = figure_scene(view, options.hide, code)
    else:
        scene = paired_scene(shown, options.hide, code)
    return {
        "scene": scene,
        "link": fragment(run),
        "values": values,
        "idle": {name: settings[name].why_idle(run.lab.params) or "" for name in values},
        "moves": [_move(view, step) for step in run.steps if options.by_hand],
        "ending": ending(run, options) if options.by_hand else "",
        "reachesGoal": options.goal is not None and reaches(run, options.goal),
    }


def _move(view: AnyView, step: Step) -> FigureMove:
    words = view.move_words.get(step.action, step.action.replace("_", " "))
    return {"actor": step.actor, "action": words}


def _by_label(one: AnyView, other: AnyView, options: FigureOptions) -> Mapping[str, AnyView]:
    def label(view: AnyView) -> str:
        said = []
        for name, setting in settings_of(view.lab.parameters).items():
            if value_of(one.lab, name) != value_of(other.lab, name):
                value = _label(setting, value_of(view.lab, name))
                said.append(value if setting.kind == "choice" else f"{setting.label}: {value}")
        return ", ".join(said) or ("One order" if view is one else "Another order")

    first, second = options.labels or (label(one), label(other))
    if first == second:
        raise StatelabError(f"Both runs have the label {quote(first)}. Change one.")
    return {first: one, second: other}


def _label(setting: Setting, value: str) -> str:
    labels = {"true": "On", "false": "Off"} if setting.kind == "switch" else setting.choices
    return labels.get(value, value)


def _check_lanes(views: list[AnyView], options: FigureOptions) -> None:
    if options.hide:
        labels = dict.fromkeys(lane.label for view in views for lane in view.diagram().lanes)
        for name in options.hide:
            if name not in labels:
                raise StatelabError(
                    f"hide: There is no lane {quote(name)}. {suggest(name, labels)}"
                )

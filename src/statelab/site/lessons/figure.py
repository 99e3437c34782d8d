"""A lesson's figure: every run that it can reach, drawn ahead of time, and what its page holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.params import Setting, settings_of
from statelab.core.runner import Run
from statelab.course.tables import parse_toml
from statelab.draw.figure import Parts, code_of, empty_picture, scene_of, space_for_all, things_of
from statelab.draw.view import AnyView
from statelab.site.lessons.data import FigureData, FigureIndex, FigureRun, ListedRun
from statelab.site.lessons.fence import (
    FigureOptions,
    Start,
    controls,
    read_pairs,
    value_of,
    variants,
)
from statelab.site.lessons.questions import by_hand, check_goal, prediction, replies_to
from statelab.site.lessons.runs import Actors, FigureRuns, SliderControl, actors_of, values_of
from statelab.site.links import fragment
from statelab.site.site import Site

_RUNS_IN_AN_ASSET = 16
#: A reader watches many tiles, and compares their orders more than their sentences.
_TILE_STEP_SECONDS = 0.8


@dataclass(frozen=True)
class LessonFigure:
    """What lesson-figure.html shows."""

    id: str | None
    kind: str
    opening: Run[Any]
    question: str | None
    #: Each control, with the label of each of its values.
    controls: list[tuple[Setting, dict[str, str]]]
    #: The actors that the reader may move, and those that have a row on the time line.
    movers: Actors
    rows: Actors
    slider: SliderControl | None
    #: Every reply that the figure may give, so that the page can reserve space for the longest.
    replies: list[str]
    data: FigureData
    index: FigureIndex


@lru_cache(maxsize=128)  # A lab's page and its embed hold the same lesson.
def lesson_figure(site: Site, lab_id: str, words: str, body: str) -> LessonFigure:
    """Make a figure from the rest of a fence's first line, and the lines inside the fence."""
    start, options = Start(site.catalog.lab(lab_id), words), FigureOptions.read(parse_toml(body))
    with at("settings"):
        offered = controls(start, options)
    runs = FigureRuns(site.catalog.view(lab_id), options)
    openings = variants(start, offered)
    slider = None
    if options.drag:
        if start.schedule:
            raise StatelabError("The slider chooses the schedule. Remove schedule=.")
        slider = runs.add_slider(openings, options.drag)
    elif options.schedules:
        runs.add_tiles(openings)
    else:
        runs.add_branches(openings, start.step)
    views = runs.views
    _check_names(views, options)

    shown = [_compared(view, start, options) for view in views]
    parts = [_parts(one, options) for one in shown]
    drawn = [
        _drawn(*one, options, is_first=not n)
        for n, one in enumerate(zip(shown, parts, strict=True))
    ]
    listed = _publish(site, views, drawn)
    index: FigureIndex = {"picture": drawn[0]["picture"], "runs": listed, "variants": runs.variants}

    movers: Actors = {}
    replies, until = [], start.step + options.by_hand
    if options.by_hand:
        if options.goal:
            check_goal([view.run for view in views], options, options.goal)
        for view, entry in zip(views, listed, strict=True):
            said = entry["byHand"] = by_hand(view, options, until)
            replies += [said["chosenReply"], said["shownReply"]]
        movers = actors_of(views, slice(start.step, until))
    first = drawn[0].copy()
    first["picture"], first["reserved"] = (
        empty_picture(parts),
        space_for_all(r["reserved"] for r in drawn),
    )
    is_outcome_first = options.kind != "run" or options.rest is not None
    data: FigureData = {
        "first": first,
        "step": start.step,
        "opensAtRest": is_outcome_first and not (start.has_step or options.predict or movers),
        "index": site.add_data("figure", index),
    }
    if options.predict:
        data["prediction"] = prediction(views[0].run, options, options.predict)
        replies = replies_to(data["prediction"])
    if options.by_hand:
        data["byHandUntil"] = until
    rows = (
        runs.rows(slider.actor if slider else None)
        if slider or (options.schedules and not parts[0].has_lanes)
        else {}
    )
    settings = settings_of(start.lab.parameters)
    return LessonFigure(
        options.id,
        options.kind,
        views[0].run,
        options.question or ("Choose who moves." if options.by_hand else None),
        [(settings[n], {v: _label(settings[n], v) for v in vs}) for n, vs in offered.items()],
        movers,
        rows,
        slider,
        list(dict.fromkeys(replies)),
        data,
        index,
    )


def _compared(view: AnyView, start: Start, options: FigureOptions) -> Mapping[str, AnyView]:
    """The run alone, or both compared runs by their labels."""
    if options.compare is None:
        return {"": view}
    with at("compare"):
        other = type(view)(
            start.changed(values_of(view.run, options) | read_pairs(options.compare))
        )
        return _by_label(view, other, options)


def _parts(shown: Mapping[str, AnyView], options: FigureOptions) -> Parts:
    # A time line takes the place of the lanes. Two runs with both parts would be too tall.
    usual = "lanes" if options.compare else "both" if options.kind == "run" else "thing"
    show = options.show or usual
    things = None if show == "lanes" else things_of(shown)
    if options.show == "thing" and things is None:
        raise StatelabError("show: This lab's view has no things(). Add them, or remove this line.")
    code = code_of(shown) if options.code else None
    if options.code and code is None:
        raise StatelabError("code: This lab has no code to show. Remove this line.")
    steps = range(options.steps[0], options.steps[1] + 1) if options.steps else None
    return Parts(things, show != "thing" or things is None, code, steps)


def _drawn(
    shown: Mapping[str, AnyView], parts: Parts, options: FigureOptions, *, is_first: bool
) -> FigureRun:
    run = next(iter(shown.values())).run
    values, settings = values_of(run, options), settings_of(run.lab.parameters)
    last = max(view.last_step for view in shown.values())
    rest = options.step_of_rest(run, last)
    caption = options.caption
    if isinstance(caption, dict):
        caption = caption.get(run.outcome.verdict)
    elif not is_first:
        caption = None  # The author wrote the caption about one run.
    scene = scene_of(shown, parts, options.hide, {rest: caption} if caption else {})
    for frame in scene["frames"] if options.schedules else ():
        frame["seconds"] = min(frame["seconds"], _TILE_STEP_SECONDS)
    return {
        **scene,
        "run": {"params": values, "schedule": list(run.schedule)},
        "values": values,
        "idle": {name: settings[name].why_idle(run.lab.params) or "" for name in values},
        "link": fragment(run),
        "verdict": run.outcome.verdict,
        "rest": rest,
    }


def _publish(site: Site, views: Sequence[AnyView], drawn: Sequence[FigureRun]) -> list[ListedRun]:
    """Put the runs in assets, a few to each. The first is in the page and the index already."""
    assets = [""]
    for first in range(1, len(drawn), _RUNS_IN_AN_ASSET):
        some = drawn[first : first + _RUNS_IN_AN_ASSET]
        asset = site.add_data("figure", some)
        assets += [f"{asset}#{place}" for place in range(len(some))]
    return [
        {"run": run["run"], "asset": asset, "severity": view.severity()}
        for view, run, asset in zip(views, drawn, assets, strict=True)
    ]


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


def _check_names(views: Sequence[AnyView], options: FigureOptions) -> None:
    """Refuse a lane, a verdict or a step that the fence names and no run has."""
    unseen, labels = list(options.hide), dict[str, None]()
    for view in views:
        if unseen:
            labels |= dict.fromkeys(lane.label for lane in view.diagram().lanes)
            labels |= dict.fromkeys(view.timeline.actors.values() if options.kind != "run" else ())
            unseen = [name for name in unseen if name not in labels]
    for name in unseen:
        raise StatelabError(f"hide: There is no lane {quote(name)}. {suggest(name, labels)}")
    verdicts = views[0].lab.verdicts
    for name in options.caption if isinstance(options.caption, dict) else ():
        if name not in verdicts:
            hint = suggest(name, verdicts)
            raise StatelabError(f"caption: There is no verdict {quote(name)}. {hint}")
    rest, last = options.rest, max(view.last_step for view in views)
    if options.steps and not 0 <= options.steps[0] < options.steps[1] <= last:
        raise StatelabError(f"steps needs a first and a later step, as in [1, {last}].")
    if isinstance(rest, int) and rest > last and not options.compare:
        raise StatelabError(f"rest cannot be {rest}. Use a number from 1 to {last}.")
    if isinstance(rest, str) and rest != "end":
        steps = [step for view in views for step in view.run.steps]
        known = dict.fromkeys(n for s in steps for n in (s.action, f"{s.actor}.{s.action}"))
        if rest not in known:
            raise StatelabError(f"rest: No run has the step {quote(rest)}. {suggest(rest, known)}")

"""A replay, or two that are compared, as a figure."""

import sys
from collections.abc import Callable, Sequence

from statelab.authoring.catalog import BUILT_IN, Catalog
from statelab.authoring.package import LabPackage
from statelab.browser.replay import view_of
from statelab.core.display import origin_of
from statelab.core.errors import StatelabError
from statelab.core.runner import Run
from statelab.core.values import in_words
from statelab.draw.comparison import ComparisonView
from statelab.draw.figure import Parts, scene_of
from statelab.draw.markup import Child, html, tag
from statelab.draw.recorded import warning
from statelab.draw.scene import standalone_svg, titled_figure
from statelab.draw.timeline_view import TimelineView
from statelab.replays.comparison import Comparison
from statelab.replays.format import Replay
from statelab.replays.verification import CheckedReplay, trusted, verify
from statelab.site.notebook.parts import figure, note, table

_NAMES = "Baseline", "Other"


def replay(result: Replay) -> str:
    origin = origin_of(result)
    labs = {result.lab: origin} if isinstance(origin, type) else BUILT_IN
    return _drawn(_one, [_as_computed(result) or verify(result, labs)])


def comparison(result: Comparison) -> str:
    sides = result.baseline, result.other
    return _drawn(_two, [_as_computed(side.replay) or side for side in sides])


def _as_computed(replay: Replay) -> CheckedReplay | None:
    run = origin_of(replay)
    return trusted(run) if isinstance(run, Run) else None


def _drawn(draw: Callable[..., str], sides: Sequence[CheckedReplay]) -> str:
    try:
        return draw(*sides)
    except StatelabError as error:
        # Showing a program's variables runs it again, and a later cell may have changed it.
        reason = f"Its code no longer gives this run. {error}"
        return draw(*(CheckedReplay(side.replay, "unverified", reason, side.lab) for side in sides))


def _one(checked: CheckedReplay) -> str:
    view = _view(checked)
    svg = standalone_svg(view, view.last_step)
    description = f"The run's diagram. {view.timeline.result.verdict}. {view.summary()}"
    drawn = figure(svg, description, titled_figure(view))
    return drawn if checked.run else html(note(warning(checked))) + drawn


def _two(*sides: CheckedReplay) -> str:
    compared, views = Comparison(*sides), list(map(_view, sides))
    svg = ComparisonView(compared, views, _NAMES[1]).svg(len(compared.rows))
    scene = scene_of(dict(zip(_NAMES, views, strict=True)), Parts())
    scene["title"] = f"statelab {sides[0].replay.lab}: {compared.summary}"
    named = zip(_NAMES, sides, strict=True)
    warnings = (note(f"{name}: {warning(side)}") for name, side in named if not side.run)
    drawn = figure(svg, f"Both runs' diagrams. {compared.summary}", scene)
    return html(warnings) + drawn + html(table(("", *_NAMES), _differences(compared)))


def _differences(compared: Comparison) -> list[list[Child]]:
    """The settings that differ, then every result. What differs is bold."""
    labels = compared.labels
    rows = [
        (labels.parameter(name), True, [labels.value(name, value) for value in values])
        for name, *values in compared.params
    ]
    rows += [
        (label, pair.differs, [in_words(value, 120) for value in pair[1:]])
        for label, pair in compared.results
    ]
    return [
        [label, *(tag("strong", value) if differs else value for value in values)]
        for label, differs, values in rows
    ]


def _view(checked: CheckedReplay) -> TimelineView:
    """A lab's view is in the folder that the lab was loaded from. A program has no folder."""
    for finder in sys.meta_path if checked.lab else ():
        # This uses `vars`, since asking a package for its lab would load it.
        if isinstance(finder, LabPackage) and vars(finder).get("lab") is checked.lab:
            return view_of(checked, Catalog({finder.lab.id: finder}))
    return view_of(checked, Catalog({}))

"""The runs that a figure can reach: by its settings, by hand, by its slider or by its tiles."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from statelab.core.errors import StatelabError
from statelab.core.runner import Run
from statelab.draw.view import AnyView
from statelab.site.lessons.data import Variant
from statelab.site.lessons.drag import Slider, time_bar
from statelab.site.lessons.fence import (
    MOST_RUNS,
    FigureOptions,
    branches,
    value_of,
)
from statelab.site.lessons.schedules import Schedules, signs_of
from statelab.site.lessons.timed import TimedStep

_MOST_DRAWN = 600

#: The name and the tone of each actor, by its id.
Actors = Mapping[str, tuple[str, str]]


class SliderControl(NamedTuple):
    actor: str
    label: str
    #: The last position, and the one that the figure opens with.
    last: int
    opening: int


class FigureRuns:
    """Collects the runs of a figure, each once. The first is the one that it opens with."""

    def __init__(self, view: type[AnyView], options: FigureOptions) -> None:
        self.views: list[AnyView] = []
        self.variants: list[Variant] = []
        self._view, self._options = view, options
        self._numbers: dict[object, int] = {}

    def number_of(self, run: Run[Any]) -> int:
        name = (*values_of(run, self._options).values(), *run.schedule)
        if name not in self._numbers:
            if len(self.views) == _MOST_DRAWN:
                raise StatelabError(
                    f"This figure would draw more than {_MOST_DRAWN} runs. Offer fewer values."
                )
            self._numbers[name] = len(self.views)
            self.views.append(self._view(run))
        return self._numbers[name]

    def add_branches(self, openings: Sequence[Run[Any]], step: int) -> None:
        """Each run, and those that the reader can make of it by hand."""
        for opening in openings:
            self._add_variant(opening)
            for run in islice(branches(opening, step, step + self._options.by_hand), MOST_RUNS + 1):
                self.number_of(run)
            if len(self.views) > MOST_RUNS:
                raise StatelabError(
                    f"This figure can reach more than {MOST_RUNS} runs. Offer fewer values, open "
                    "at a later step, or let the reader choose fewer steps, as in by_hand = 4."
                )

    def add_slider(self, openings: Sequence[Run[Any]], dragged: str) -> SliderControl:
        slider = Slider([run.lab for run in openings], self._options, dragged)
        for place, timed in enumerate(slider.timed):
            variant = self._add_variant(timed[slider.opening].run)
            variant["positions"] = slider.positions(place, self.number_of, self._label)
        name = actors_of(self.views).get(slider.actor, (slider.actor,))[0]
        label = self._options.label or slider.label(name, self._view.move_label)
        return SliderControl(slider.actor, label, len(slider.values) - 1, slider.opening)

    def add_tiles(self, openings: Sequence[Run[Any]]) -> None:
        every = [Schedules(run.lab) for run in openings]
        signs = signs_of(openings[0].lab, [verdict for one in every for verdict in one.counts])
        for opening, schedules in zip(openings, every, strict=True):
            variant = self._add_variant(opening)
            variant["scale"], variant["tiles"] = schedules.scale(), []
            severities: dict[str, str] = {}
            for run in schedules.tiles(opening):
                number, verdict = self.number_of(run), run.outcome.verdict
                view = self.views[number]
                severities.setdefault(verdict, view.severity())
                steps = [s for s in view.timeline.steps[1:] if not view.is_folded(s.number)]
                order = ", ".join(view.timeline.actors[step.actor] for step in steps)
                steps = [
                    s for s in steps if view.timeline.actors[s.actor] not in self._options.hide
                ]
                waits = (
                    TimedStep(s.actor, s.action, n, n + 1, s.number) for n, s in enumerate(steps)
                )
                variant["tiles"].append(
                    {
                        "run": number,
                        "sign": signs[verdict],
                        "name": f"{run.lab.verdicts[verdict].label}: {order}",
                        "bars": [time_bar(w, len(steps), view.bar_label(w.step)) for w in waits],
                    }
                )
            variant["tallies"] = [
                {"sign": signs[verdict], "severity": severity, "text": schedules.tally(verdict)}
                for verdict, severity in severities.items()
            ]

    def rows(self, kept: str | None) -> Actors:
        """The actors on the time line. One that is always cancelled has a bar, but no step."""
        places = (p for v in self.variants for p in (*v.get("positions", ()), *v.get("tiles", ())))
        drawn = {bar["actor"] for place in places for bar in place["bars"]}
        known = {a: (name, v.tone(a)) for v in self.views for a, name in v.timeline.actors.items()}
        known |= {actor: (actor, "plain") for actor in sorted(drawn - known.keys())}
        return {
            a: row
            for a, row in known.items()
            if a in drawn and (a == kept or row[0] not in self._options.hide)
        }

    def _add_variant(self, opening: Run[Any]) -> Variant:
        values = values_of(opening, self._options)
        self.variants.append({"values": values, "run": self.number_of(opening)})
        return self.variants[-1]

    def _label(self, run: Run[Any], wait: TimedStep) -> str:
        """A wait that was cut short never became a step, so only its action is known."""
        view = self.views[self.number_of(run)]
        return view.move_label(wait.action) if wait.is_cut else view.bar_label(wait.step)


def values_of(run: Run[Any], options: FigureOptions) -> dict[str, str]:
    return {name: value_of(run.lab, name) for name in options.settings}


def actors_of(views: Sequence[AnyView], steps: slice = slice(None)) -> Actors:
    """The actors that move in these steps of any run."""
    moving = {actor for view in views for actor in view.run.schedule[steps]}
    named = ((view, *actor) for view in views for actor in view.timeline.actors.items())
    return {actor: (name, view.tone(actor)) for view, actor, name in named if actor in moving}

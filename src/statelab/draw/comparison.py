"""A comparison as a scene. Its frames are the aligned rows, and each run has its own clock."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from statelab.core.differences import Pair, differences
from statelab.core.timeline import Step, Timeline
from statelab.core.values import in_words, preview
from statelab.core.words import shorten
from statelab.draw import panels
from statelab.draw.markup import Child, html, tag
from statelab.draw.paired import Half, PairedSwimlane
from statelab.draw.recorded import program_panels
from statelab.draw.scene import what_was_chosen
from statelab.draw.still import svg_file
from statelab.draw.timeline_view import TimelineView
from statelab.draw.timing import over_time
from statelab.draw.view import View
from statelab.replays.alignment import Row
from statelab.replays.comparison import Comparison

_MOST_DIFFERENCES = 12


class _Side(NamedTuple):
    name: str
    view: TimelineView
    #: The run's own step in each frame, or None where only the other run moves.
    steps: Sequence[int | None]

    def clock(self) -> Iterator[int]:
        """The step that this run has reached at each frame."""
        return accumulate((step or 0 for step in self.steps), max)

    def half(self) -> Half:
        rows = {step: row for row, step in enumerate(self.steps) if step is not None}
        return Half(self.name, self.view.diagram(), rows)

    def text(self, step: int | None) -> str:
        return shorten(self.view.timeline.steps[step].text, 400) if step else "No matching step."


class ComparisonView(TimelineView):
    def __init__(
        self, comparison: Comparison, views: Sequence[TimelineView], other_name: str
    ) -> None:
        self.comparison = comparison
        self.rows = rows = comparison.rows
        self.names = "Baseline", other_name
        self.left = _Side("Baseline", views[0], [0, *(row.baseline for row in rows)])
        self.right = _Side(other_name, views[1], [0, *(row.other for row in rows)])
        self._reached = list(zip(self.left.clock(), self.right.clock(), strict=True))
        # Up to the first difference, rows and steps have the same numbers.
        self.parting = comparison.parting.step if comparison.parting else None
        self.step_seconds = views[1].step_seconds
        steps = [
            Step(n, row.actor, row.action, self._sentence(row)) for n, row in enumerate(rows, 1)
        ]
        super().__init__(Timeline(comparison.other.replay.lab, {}, [Step(0), *steps]))
        self._tones = {actor: view.tone(actor) for view in views for actor in view.timeline.actors}

    def headline(self) -> str:
        """What changed, what the result was, and a link to the first step that differs."""
        labels, items = self.comparison.labels, []
        for name, before, after in self.comparison.params[:_MOST_DIFFERENCES]:
            was = f"{labels.parameter(name)}: {labels.value(name, before)} → "
            items.append(tag("li", was, tag("b", labels.value(name, after))))
        if self.parting is not None:
            words = f"They part at step {self.parting}" + ", the opening state" * (not self.parting)
            items.append(tag("li", tag("button", words, type="button", data_row=self.parting)))
        return html(tag("h2", self.comparison.summary), tag("ul", items))

    def layout(self) -> str:
        return f"Comparison with {self.right.name}"

    def banner(self) -> Child:
        standings = map(self._standing, range(self.last_step + 1))
        return over_time(standings, lambda standing: panels.verdict(*standing))

    def picture(self) -> Child:
        return self._swimlane().figure("Both runs")

    def details(self) -> Child:
        programs = program_panels(self.comparison.baseline, self.comparison.other)
        return tag("div.panels.even", self._results(), self._states()), self.trace(), programs

    def opening(self) -> str:
        return "Nothing has happened yet in either run."

    def clocks(self, step: int) -> dict[str, int]:
        return dict(zip(self.names, self._reached[step], strict=True))

    def svg(self, row: int) -> str:
        """One frame, as a self-contained picture."""
        captions = [f"statelab {self.timeline.subject}: {self.comparison.summary}"]
        for name, view, _ in (self.left, self.right):
            chosen = what_was_chosen(view) if isinstance(view, View) else "a file, as recorded"
            captions.append(f"{name}: {chosen}")
        return svg_file(self._swimlane(), row, captions, self.clocks(row))

    def _swimlane(self) -> PairedSwimlane:
        return PairedSwimlane([self.left.half(), self.right.half()], self.parting)

    def _sentence(self, row: Row) -> str:
        left, right = self.left.text(row.baseline), self.right.text(row.other)
        if left == right:
            return f"Both: {left}"
        return f"{self.left.name}: {left}\n{self.right.name}: {right}"

    def _standing(self, number: int) -> tuple[str, str, str]:
        """How the two runs compare in a frame: a CSS class, a heading and a few words."""
        if self.parting is None or number < self.parting:
            return "together", "Together", "no difference so far"
        heading = "They part here" if number == self.parting else "Apart"
        for side, rest in ((self.left, self.right), (self.right, self.left)):
            if rest.steps[number] is None:
                return "apart", heading, f"{side.name.lower()} moves alone"
        parts = self.comparison.differing_parts(*self._reached[number])
        if not parts:
            return "together", "Together", "in the same state again"
        return "apart", heading, f"not the same: {shorten(', '.join(parts), 40)}"

    def _results(self) -> Element:
        rows = (
            tag(
                f"tr.{'differs' * pair.differs}",
                tag("th", label, scope="row"),
                (tag("td", tag("bdi", in_words(value, 120))) for value in pair[1:]),
            )
            for label, pair in self.comparison.results
        )
        return panels.panel("Results", panels.table("beside", ("Metric", *self.names), rows))

    def _states(self) -> Element:
        left, right = self.left.view.timeline.steps, self.right.view.timeline.steps
        found = (differences(left[a].snapshot, right[b].snapshot) for a, b in self._reached)
        shown = ([_spelt(p) for p in islice(pairs, _MOST_DIFFERENCES + 1)] for pairs in found)
        return panels.panel("State that differs at this step", over_time(shown, self._state_table))

    def _state_table(self, found: list[tuple[str, str, str]]) -> Element:
        if not found:
            return tag("p.empty", "None. The two states are the same here.")
        rows = (
            tag("tr", tag("th", tag("code", field), scope="row"), (tag("td", v) for v in values))
            for field, *values in found[:_MOST_DIFFERENCES]
        )
        more = tag("p.empty", "More fields differ.") if found[_MOST_DIFFERENCES:] else None
        return tag("div", panels.table("beside", ("Field", *self.names), rows), more)

    def trace(self) -> Element:
        def cell(side: _Side, step: int | None, actor: str) -> Element:
            if step is None:
                return tag("td.empty", side.text(step))
            number = tag(f"span.number.tone-{side.view.tone(actor)}", step)
            return tag("td", tag("p", number, tag("span", side.text(step))))

        rows = (
            tag(
                f"tr.{'parts' * (number == self.parting)}",
                cell(self.left, row.baseline, row.actor),
                cell(self.right, row.other, row.actor),
                data_at=number,
            )
            for number, row in enumerate(self.rows, 1)
        )
        table = panels.table("aligned", self.names, rows)
        return panels.panel("Steps, lined up by actor and action", table, follow=True)


def _spelt(pair: Pair) -> tuple[str, str, str]:
    return shorten(pair.field, 60), preview(pair.left), preview(pair.right)

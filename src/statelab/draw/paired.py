"""Two runs' diagrams, one above the other, with a column for each row of their comparison."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from statelab.draw import shapes
from statelab.draw.diagram import Bar, Diagram
from statelab.draw.layout import RULER, Box, text_width
from statelab.draw.markup import tag
from statelab.draw.swimlane import Swimlane

#: The gap between lanes is smaller than in one run's diagram, so that both runs fit a screen.
_LANE_GAP = 9
_BELOW_BAND = 5.5
_BETWEEN = 8
_SPREAD = 820


class Half(NamedTuple):
    #: The run's label, which is also the name of its clock.
    name: str
    diagram: Diagram
    #: The row of each of its steps.
    rows: Mapping[int, int]


class PairedSwimlane(Swimlane):
    def __init__(
        self, halves: Sequence[Half], parting: int | None, spread: float = _SPREAD
    ) -> None:
        # A combined diagram of both runs is laid out only to find column widths that suit both.
        super().__init__(_merged(halves, spread))
        self._parting = parting
        self._halves: list[tuple[Half, Swimlane, float]] = []
        top = 0.0
        for half in halves:
            swimlane = self._in_shared_columns(half)
            self._halves.append((half, swimlane, top))
            top += swimlane.layout.height + _BETWEEN
        self.layout.height = top - _BETWEEN
        names = (text_width(half.name) + 8 for half in halves)
        self.layout.label_width = max(self.layout.label_width, *names)

    def labels(self) -> Iterator[Element]:
        for half, swimlane, top in self._halves:
            _, *lanes = swimlane.labels()
            name = shapes.label(half.name, 0, RULER / 2, "start")
            yield shapes.moved(0, top, _band(self.layout.label_width), name, lanes)

    def body(self) -> Iterator[Element]:
        height = self.layout.height
        for row, column in self.layout.columns.items():
            box = Box(column.x, height / 2, column.width, height)
            yield tag("g.column", shapes.rect(box, rx=8), data_at=row)
        for half, swimlane, top in self._halves:
            own = tag("g", swimlane.body(), data_clock=half.name)
            yield shapes.moved(0, top, _band(self.layout.width), self._gaps(half, swimlane), own)
        if self._parting is not None:
            later = (c.left for row, c in self.layout.columns.items() if row >= self._parting)
            x = next(later, self.layout.width - 2)
            yield shapes.line((x, 0), (x, height), "parting")

    def pictures(self) -> list[Element]:
        return [shapes.sized_svg(self.layout.width, self.layout.height, self.body())]

    def _in_shared_columns(self, half: Half) -> Swimlane:
        swimlane = Swimlane(half.diagram)
        layout = swimlane.layout
        layout.stack_lanes(RULER + _BELOW_BAND, _LANE_GAP)
        layout.width = self.layout.width
        for step in layout.columns:
            shared = self.layout.columns[half.rows[step]]
            layout.columns[step] = Box(shared.x, layout.height / 2, shared.width, layout.height)
        return swimlane

    def _gaps(self, half: Half, swimlane: Swimlane) -> Iterator[Element]:
        """A grey box for each column in which only the other run has a step."""
        height, own = swimlane.layout.height - RULER - 4, set(half.rows.values())
        for row, column in self.layout.columns.items():
            if row not in own:
                box = Box(column.x, RULER + 4 + height / 2, column.width - 8, height)
                words = shapes.label("no step", column.x, RULER / 2, "small")
                gap = shapes.rect(box, "gap", rx=8)
                yield shapes.toned("plain", gap, words)


def _merged(halves: Sequence[Half], spread: float) -> Diagram:
    rows = [half.rows[step] for half in halves for step in half.diagram.steps]
    legend = dict.fromkeys(key for half in halves for key in half.diagram.legend)
    merged = Diagram(sorted({*rows}), [], legend=list(legend), spread=spread)
    for name, diagram, row in halves:
        lanes = [lane._replace(id=name + lane.id) for lane in diagram.lanes]
        merged.lanes = [*merged.lanes, *lanes]
        merged.cards += [c._replace(lane=name + c.lane, step=row[c.step]) for c in diagram.cards]
        merged.bars += [Bar(name + b.lane, row[b.start], row[b.end], b.label) for b in diagram.bars]
        merged.spread = max(merged.spread, diagram.spread)
    return merged


def _band(width: float) -> Element:
    box = Box(width / 2, RULER / 2, width, RULER)
    return shapes.rect(box, "band")

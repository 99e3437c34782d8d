"""A diagram for a narrow screen: the lanes are columns, and time runs down them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from xml.etree.ElementTree import Element

from statelab.core.words import shorten
from statelab.draw import shapes
from statelab.draw.diagram import Bar, Card, Diagram, Lane
from statelab.draw.layout import (
    CAPTION_HEIGHT,
    CAPTION_SIZE,
    CHIP_SIZE,
    LINE_HEIGHT,
    RULER,
    TEXT_SIZE,
    Box,
    Layout,
    chip_width,
    line_count,
    name_width,
    text_width,
)
from statelab.draw.markup import Child, tag
from statelab.draw.swimlane import Swimlane

#: The width inside a figure on a screen of 360 px.
WIDTH = 330
#: Text is wrapped to the first of these widths at which the diagram fits.
_TEXT_WIDTHS = (150, 115, 90, 75, 62, 50, 36)
#: A word or a chip is cut short only if it is wider than both this and its card's limit.
_WIDEST_WORD = 84


class DownwardLayout(Layout):
    _LANE_GAP = 10
    _SHORTEST_STEP = 14
    _DETOUR = 8
    _ASIDE = 7
    _TRACK_GAP = 4

    def __init__(self, diagram: Diagram, widest_text: int) -> None:
        self._widest_text = widest_text
        super().__init__(diagram)
        spare = max(WIDTH - self.height, 0) // len(diagram.lanes)
        self.stack_lanes(RULER, self._LANE_GAP + spare)
        for step, column in self.columns.items():
            self.columns[step] = Box(column.x, self.height / 2, column.width, self.height)

    def turn(self, box: Box) -> Box:
        return Box(box.y, box.x, box.height, box.width)

    def _size(self, card: Card) -> tuple[float, float]:
        width, height = super()._size(card)
        return height, width

    def _chips_in_a_row(self, card: Card) -> int:
        fitting = max(self._widest_text // chip_width(card), 1)
        return min(super()._chips_in_a_row(card), fitting)

    def _empty_lanes(self, diagram: Diagram) -> dict[str, float]:
        """A name has no border, so it may reach a little into the gap beside its lane."""
        widths: dict[str, float] = {lane.id: name_width(lane) - 5 for lane in diagram.lanes}
        for bar in diagram.bars:
            widths[bar.lane] = max(widths[bar.lane], text_width(bar.label, CAPTION_SIZE))
        return widths

    def _bar_length(self, bar: Bar) -> float:
        return CAPTION_HEIGHT * line_count(bar.label) + 16


class DownwardSwimlane(Swimlane):
    def __init__(self, diagram: Diagram) -> None:
        for widest in _TEXT_WIDTHS:
            wrapped = _wrapped(diagram, widest)
            layout = DownwardLayout(wrapped, widest)
            if layout.height <= WIDTH * 1.05:
                break
        super().__init__(wrapped, layout)
        self._names_height = LINE_HEIGHT * max(line_count(lane.label) for lane in wrapped.lanes)
        self._notes_height = CAPTION_HEIGHT * max(line_count(lane.note) for lane in wrapped.lanes)
        self.heading_height = self._names_height + self._notes_height + 6

    def labels(self) -> Iterator[Element]:
        for lane in self.diagram.lanes:
            x, foot = self.layout.lanes[lane.id].y, self._names_height + 2
            y = foot - LINE_HEIGHT * line_count(lane.label) / 2
            name = shapes.label(lane.label, x, y, "" if lane.tone == "plain" else "lane")
            yield shapes.toned(lane.tone, name)
            if lane.note:
                y = foot + CAPTION_HEIGHT * line_count(lane.note) / 2
                yield shapes.toned("plain", shapes.label(lane.note, x, y, "small"))

    def _on_bar(self, text: str, box: Box) -> Child:
        return shapes.note(text, box.x, box.y)


def downward(runs: Mapping[str, Diagram], description: str) -> tuple[Element, float, float]:
    """One picture of one run, or of several by name, and the picture's width and height."""
    drawn, width, top = [], 0.0, 0.0
    for name, diagram in runs.items():
        swimlane = DownwardSwimlane(diagram)
        breadth, length = swimlane.layout.height, swimlane.layout.width
        if len(runs) > 1:
            top += 8 * bool(top)
            band = shapes.rect(Box(breadth / 2, top + RULER / 2, breadth, RULER), "band", rx=4)
            drawn += [band, *shapes.label(name, breadth / 2, top + RULER / 2)]
            top += RULER + 2
        body = tag("g", swimlane.body(), data_clock=len(runs) > 1 and name)
        lanes = swimlane.labels(), shapes.moved(0, swimlane.heading_height, body)
        drawn.append(shapes.moved(0, top, lanes))
        width, top = max(width, breadth), top + swimlane.heading_height + length
    return shapes.sized_svg(width, top, drawn, role="img", aria_label=description), width, top


def _wrapped(diagram: Diagram, widest: int) -> Diagram:
    # A lane is as wide as its widest word or chip in any case, so its other text may be too.
    needed = {lane.id: [widest, *map(text_width, lane.label.split())] for lane in diagram.lanes}
    for one in diagram.cards:
        needed[one.lane] += map(text_width, one.text.split())
        needed[one.lane] += (text_width(chip.text, CHIP_SIZE) for chip in one.chips)
    room = {lane: max(widest, min(max(widths), _WIDEST_WORD)) for lane, widths in needed.items()}

    def wrap(text: str, lane: str, size: float = CAPTION_SIZE) -> str:
        lines: list[str] = []
        for word in text.split():
            if lines and text_width(f"{lines[-1]} {word}", size) <= room[lane]:
                lines[-1] += f" {word}"
            else:
                lines.append(_cut(word, widest, size))
        return "\n".join(lines)

    def card(one: Card) -> Card:
        text, caption, joined = one.text, one.caption, f"{one.caption}: {one.text}"
        # One line in place of two makes each step shorter, so more of the run is in view.
        if text and caption and text_width(joined) <= room[one.lane] and one.lane[:1] != "/":
            text, caption = joined, ""
        return one._replace(
            text=wrap(text, one.lane, TEXT_SIZE),
            caption=wrap(caption, one.lane),
            chips=[chip._replace(text=_cut(chip.text, widest, CHIP_SIZE)) for chip in one.chips],
        )

    def heading(lane: Lane) -> Lane:
        return lane._replace(
            label=wrap(lane.label, lane.id, TEXT_SIZE), note=wrap(lane.note, lane.id)
        )

    return replace(
        diagram,
        lanes=list(map(heading, diagram.lanes)),
        cards=list(map(card, diagram.cards)),
        bars=[bar._replace(label=wrap(bar.label, bar.lane)) for bar in diagram.bars],
        spread=0,
    )


def _cut(text: str, widest: int, size: float) -> str:
    while text_width(text, size) > max(widest, _WIDEST_WORD):
        text = shorten(text, len(text) - 1)
    return text

"""Where everything in a swimlane diagram goes. Cells grow to fit, so that no labels overlap.

A layout is worked out with time along x and the lanes along y. Where time runs down the screen,
`turn` swaps the two at the end.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from statelab.draw.diagram import Arrow, Bar, Card, Diagram, Lane

TEXT_SIZE = 12.5
CHIP_SIZE = 11.5
CAPTION_SIZE = 10.5
RULER = 20
CHIP_HEIGHT = 20
CAPTION_HEIGHT = 13
LINE_HEIGHT = 15
_CHIP_GAP = 3
_PADDING = 4
_COLUMN_GAP = 5
_NARROWEST_CARD = 42
_WIDEST_SPREAD = 36
_ROW_HEIGHT = 16

# These widths are in hundredths of an em, for the widest of the usual system fonts. They are whole
# numbers, because Python versions sum floats differently, and a picture should be the same file
# everywhere.
_GLYPHS = {" ": 28} | dict.fromkeys("ijl.,:;'|!·", 30) | dict.fromkeys('frt()/-[]"', 42)
_GLYPHS |= dict.fromkeys("mwMW@%…", 95) | dict.fromkeys("0123456789+−×", 64)

Point = tuple[float, float]


class Box(NamedTuple):
    """A rectangle, by its centre."""

    x: float
    y: float
    width: float
    height: float

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def right(self) -> float:
        return self.x + self.width / 2

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + self.height / 2


class Stretch(NamedTuple):
    """The horizontal part of an arrow. Its ends are counted in steps."""

    left: float
    right: float
    #: The lane below which the stretch runs.
    lane: str
    #: Stretches from one origin share a track, so that a message to several lanes forks.
    origin: Hashable


def line_count(text: str) -> int:
    return text.count("\n") + bool(text)


@lru_cache(maxsize=2048)
def text_width(text: str, size: float = TEXT_SIZE) -> int:
    """An estimate of the width of the widest line."""

    def guess(glyph: str) -> int:
        return 125 if glyph > "\u2000" else 73 if glyph.isupper() else 60

    lines = (sum(_GLYPHS.get(glyph) or guess(glyph) for glyph in line) for line in text.split("\n"))
    return round(size * max(lines) / 100)


class Layout:
    """A layout in which time runs across the screen."""

    _LANE_GAP = 20
    _SHORTEST_STEP = _NARROWEST_CARD
    #: The extra length of a step in which an arrow goes around a card.
    _DETOUR = 14
    #: How far from the middle of a card's edge a bent arrow meets it.
    _ASIDE = 12
    _TRACK_GAP = 6

    def __init__(self, diagram: Diagram) -> None:
        self._sizes = {(card.lane, card.step): self._size(card) for card in diagram.cards}
        widths = dict.fromkeys(diagram.steps, float(self._SHORTEST_STEP))
        self._heights = self._empty_lanes(diagram)
        for (lane, step), (width, height) in self._sizes.items():
            widths[step] = max(widths[step], width)
            self._heights[lane] = max(self._heights[lane], height)
        self._rows = list(self._heights)
        self._tracks = _assign_tracks(s for arrow in diagram.arrows for s in self._stretches(arrow))
        self.stack_lanes(RULER, self._LANE_GAP)

        for step in {arrow.step for arrow in diagram.arrows if self._is_blocked(arrow)}:
            widths[step] += self._DETOUR

        self.columns: dict[int, Box] = {}
        self.width: float = 2
        slack = (diagram.spread - sum(widths.values())) // len(widths)
        gap = min(max(slack, _COLUMN_GAP), _WIDEST_SPREAD)
        for step, width in widths.items():
            bars = (bar for bar in diagram.bars if bar.end == step and bar.label)
            ends = [self.box(b.lane, b.start).right + self._bar_length(b) + width / 2 for b in bars]
            x = max([self.width + (width + gap) / 2, *ends])
            self.columns[step] = Box(x, self.height / 2, width + gap, self.height)
            self.width = self.columns[step].right
        self.width += 2
        self.label_width = max(30, *map(name_width, diagram.lanes)) + 8

    def turn(self, box: Box) -> Box:
        """Where a box of this layout is on the screen."""
        return box

    def stack_lanes(self, top: float, gap: float) -> None:
        self.lanes: dict[str, Box] = {}
        for lane, height in self._heights.items():
            self.lanes[lane] = Box(0, top + (height + gap) / 2, 0, height + gap)
            tracks = max(self._tracks.get(lane, {}).values(), default=0)
            top += height + gap + self._TRACK_GAP * tracks
        self.height = top

    def box(self, lane: str, step: int) -> Box:
        """A card's box, or a point on the lane where there is no card."""
        return Box(self.columns[step].x, self.lanes[lane].y, *self._sizes.get((lane, step), (0, 0)))

    def route(self, arrow: Arrow) -> list[Point]:
        """An arrow's corners. It turns only on the edges of lanes and columns, where no card is."""
        start, end = self.box(arrow.source, arrow.start), self.box(arrow.target, arrow.step)
        leaves = start.top if end.y < start.y else start.bottom
        arrives = end.top if end.y > start.y else end.bottom
        levels = [self._level(stretch) for stretch in self._stretches(arrow)]
        if not levels:
            return [(start.x, leaves), (end.x, arrives)]
        # The middle of a card's edge is kept for straight arrows.
        out, into = start.x + (self._ASIDE if arrow.delay else -self._ASIDE), end.x - self._ASIDE
        side = self.columns[arrow.step].left + 2 if self._is_blocked(arrow) else into
        first, last = levels[0], levels[-1]
        turns = [(out, first), (side, first), (side, last), (into, last)]
        return [(out, leaves), *dict.fromkeys(turns), (into, arrives)]

    def chip_boxes(self, card: Card) -> list[Box]:
        """Where a card's chips are on the screen."""
        box, count = self.turn(self.box(card.lane, card.step)), self._chips_in_a_row(card)
        width, height = chip_width(card), _chip_height(card)
        across, down = width + _CHIP_GAP, height + _CHIP_GAP
        left = box.x - (count - 1) * across / 2
        top = box.top + _PADDING + CAPTION_HEIGHT * line_count(card.caption) + 1 + height / 2
        places = (divmod(index, count) for index in range(len(card.chips)))
        return [Box(left + x * across, top + y * down, width, height) for y, x in places]

    def _size(self, card: Card) -> tuple[float, float]:
        width: float = max(text_width(card.text), text_width(card.caption, CAPTION_SIZE))
        height: float = LINE_HEIGHT * line_count(card.text)
        height += CAPTION_HEIGHT * line_count(card.caption)
        if card.chips:
            count = self._chips_in_a_row(card)
            chips = count * (chip_width(card) + _CHIP_GAP)
            width = max(width, chips - 2 * _CHIP_GAP * card.stacked)
            height += -(-len(card.chips) // count) * (_chip_height(card) + _CHIP_GAP)
        return max(width + 2 * _PADDING + 2, _NARROWEST_CARD), height + 2 * _PADDING

    def _chips_in_a_row(self, card: Card) -> int:
        """Long lists get longer rows, so that a card stays wider than it is tall."""
        count = 1 if card.stacked else len(card.chips)
        return count if count <= 4 else 3 if count <= 6 else 4 if count <= 8 else 6

    def _empty_lanes(self, diagram: Diagram) -> dict[str, float]:
        """How much room each lane needs, apart from its cards."""
        return {lane.id: 26 if lane.note else 20 for lane in diagram.lanes}

    def _bar_length(self, bar: Bar) -> float:
        return max(text_width(bar.label, CAPTION_SIZE) + 4 * _PADDING, 70)

    def _stretches(self, arrow: Arrow) -> Iterator[Stretch]:
        """The horizontal parts of an arrow: beside its source, and after a detour, its target."""
        source, target = map(self._rows.index, (arrow.source, arrow.target))
        origin, is_blocked = (arrow.source, arrow.start), self._is_blocked(arrow)
        if arrow.delay or is_blocked:
            left = arrow.start + (0.25 if arrow.delay else -0.5)
            yield Stretch(left, arrow.step, self._rows[source - (target < source)], origin)
        if is_blocked:
            lane = self._rows[target - (target > source)]
            yield Stretch(arrow.step - 0.5, arrow.step, lane, origin)

    def _level(self, stretch: Stretch) -> float:
        edge = self.lanes[stretch.lane].bottom
        return edge + self._TRACK_GAP * self._tracks[stretch.lane][stretch.origin]

    def _is_blocked(self, arrow: Arrow) -> bool:
        """Whether a card stands between an arrow's two lanes, in the column where it arrives."""
        top, bottom = sorted(map(self._rows.index, (arrow.source, arrow.target)))
        return any((lane, arrow.step) in self._sizes for lane in self._rows[top + 1 : bottom])


def name_width(lane: Lane) -> int:
    return max(text_width(lane.label), text_width(lane.note, CAPTION_SIZE))


def chip_width(card: Card) -> int:
    padding = 8 if card.stacked else 12
    return max(text_width(chip.text, CHIP_SIZE) for chip in card.chips) + padding


def _chip_height(card: Card) -> float:
    return _ROW_HEIGHT if card.stacked else CHIP_HEIGHT


def _assign_tracks(stretches: Iterable[Stretch]) -> dict[str, dict[Hashable, int]]:
    """Below each lane, each origin's track, from 0. A track is used again once it is free."""
    extents: dict[tuple[str, Hashable], tuple[float, float]] = {}
    for stretch in sorted(stretches, key=lambda stretch: stretch.left):
        place = stretch.lane, stretch.origin
        left, right = extents.get(place, (stretch.left, stretch.right))
        extents[place] = left, max(right, stretch.right)
    tracks: dict[str, dict[Hashable, int]] = {}
    for (lane, origin), (left, _) in extents.items():
        placed = tracks.setdefault(lane, {})
        busy = {track for other, track in placed.items() if extents[lane, other][1] >= left}
        placed[origin] = min(set(range(len(busy) + 1)) - busy)
    return tracks

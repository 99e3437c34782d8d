"""Where everything in a swimlane diagram goes. Cells grow to fit, so that no labels overlap."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from statelab.draw.diagram import Arrow, Bar, Card, Diagram
from statelab.draw.tracks import Stretch, assign_tracks

TEXT_SIZE = 12.5
CHIP_SIZE = 11.5
CAPTION_SIZE = 10.5
RULER = 20
CHIP_HEIGHT = 20
CAPTION_HEIGHT = 13
_CHIP_GAP = 3
_CHIPS_IN_A_ROW = 3
_PADDING = 4
_COLUMN_GAP = 5
_LANE_GAP = 20
_NARROWEST_CARD = 42
_WIDEST_SPREAD = 36
_SHORTEST_BAR = 80
_DETOUR = 14
_ASIDE = 12
_TRACK_GAP = 6
_ROW_HEIGHT = 16

# In hundredths of an em, for the widest of the usual system fonts. Whole numbers, because Python
# versions sum floats differently, and a picture should be the same file everywhere.
_GLYPHS = {" ": 28} | dict.fromkeys("ijl.,:;'|!·", 30) | dict.fromkeys('frt()/-[]"', 42)
_GLYPHS |= dict.fromkeys("mwMW@%…", 95) | dict.fromkeys("0123456789+−×", 64)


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


@lru_cache(maxsize=2048)
def text_width(text: str, size: float = TEXT_SIZE) -> int:
    def guess(glyph: str) -> int:
        return 125 if glyph > "\u2000" else 73 if glyph.isupper() else 60

    return round(size * sum(_GLYPHS.get(glyph) or guess(glyph) for glyph in text) / 100)


class Layout:
    def __init__(self, diagram: Diagram) -> None:
        self._sizes = {(card.lane, card.step): _card_size(card) for card in diagram.cards}
        widths = dict.fromkeys(diagram.steps, float(_NARROWEST_CARD))
        self._heights = {lane.id: 26.0 if lane.note else 20.0 for lane in diagram.lanes}
        for (lane, step), (width, height) in self._sizes.items():
            widths[step] = max(widths[step], width)
            self._heights[lane] = max(self._heights[lane], height)
        self._rows = list(self._heights)
        self._tracks = assign_tracks(s for arrow in diagram.arrows for s in self._stretches(arrow))
        self.stack_lanes(RULER, _LANE_GAP)

        for step in {arrow.step for arrow in diagram.arrows if self._is_blocked(arrow)}:
            widths[step] += _DETOUR

        self.columns: dict[int, Box] = {}
        self.width: float = 2
        slack = (diagram.spread - sum(widths.values())) / len(widths)
        gap = min(max(slack, _COLUMN_GAP), _WIDEST_SPREAD)
        for step, width in widths.items():
            bars = (bar for bar in diagram.bars if bar.end == step and bar.label)
            ends = [self.box(b.lane, b.start).right + _bar_length(b) + width / 2 for b in bars]
            x = max([self.width + (width + gap) / 2, *ends])
            self.columns[step] = Box(x, self.height / 2, width + gap, self.height)
            self.width = self.columns[step].right
        self.width += 2

        labels = (text_width(lane.label) for lane in diagram.lanes)
        notes = (text_width(lane.note, CAPTION_SIZE) for lane in diagram.lanes)
        self.label_width = max(*labels, *notes, 30) + 8

    def stack_lanes(self, top: float, gap: float) -> None:
        self.lanes: dict[str, Box] = {}
        for lane, height in self._heights.items():
            self.lanes[lane] = Box(0, top + (height + gap) / 2, 0, height + gap)
            top += height + gap + _TRACK_GAP * max(self._tracks.get(lane, {}).values(), default=0)
        self.height = top

    def box(self, lane: str, step: int) -> Box:
        """A card's box, or a point on the lane where there is no card."""
        return Box(self.columns[step].x, self.lanes[lane].y, *self._sizes.get((lane, step), (0, 0)))

    def route(self, arrow: Arrow) -> list[tuple[float, float]]:
        """An arrow's corners. It turns only on the edges of lanes and columns, where no card is."""
        start, end = self.box(arrow.source, arrow.start), self.box(arrow.target, arrow.step)
        leaves = start.top if end.y < start.y else start.bottom
        arrives = end.top if end.y > start.y else end.bottom
        levels = [self._level(stretch) for stretch in self._stretches(arrow)]
        if not levels:
            return [(start.x, leaves), (end.x, arrives)]
        # The middle of a card's edge is kept for straight arrows.
        out, into = start.x + (_ASIDE if arrow.delay else -_ASIDE), end.x - _ASIDE
        side = self.columns[arrow.step].left + 2 if self._is_blocked(arrow) else into
        first, last = levels[0], levels[-1]
        turns = [(out, first), (side, first), (side, last), (into, last)]
        return [(out, leaves), *dict.fromkeys(turns), (into, arrives)]

    def _stretches(self, arrow: Arrow) -> Iterator[Stretch]:
        """It runs level beside its source, and after a detour beside its target. In steps."""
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
        return edge + _TRACK_GAP * self._tracks[stretch.lane][stretch.origin]

    def _is_blocked(self, arrow: Arrow) -> bool:
        """Whether a card stands between its two lanes, in the column where it arrives."""
        top, bottom = sorted(map(self._rows.index, (arrow.source, arrow.target)))
        return any((lane, arrow.step) in self._sizes for lane in self._rows[top + 1 : bottom])

    def chip_boxes(self, card: Card) -> list[Box]:
        box, width = self.box(card.lane, card.step), _chip_width(card)
        left = box.x - (_across(card) - 1) * (width + _CHIP_GAP) / 2
        top = box.top + _PADDING + CAPTION_HEIGHT + 1 + _chip_height(card) / 2
        places = (divmod(index, _across(card)) for index in range(len(card.chips)))
        across, down = width + _CHIP_GAP, _chip_height(card) + _CHIP_GAP
        return [Box(left + x * across, top + y * down, width, down - _CHIP_GAP) for y, x in places]


def _bar_length(bar: Bar) -> float:
    return max(text_width(bar.label, CAPTION_SIZE) + 4 * _PADDING, _SHORTEST_BAR)


def _chip_width(card: Card) -> float:
    return max(text_width(chip.text, CHIP_SIZE) for chip in card.chips) + (
        8 if card.stacked else 12
    )


def _chip_height(card: Card) -> float:
    return _ROW_HEIGHT if card.stacked else CHIP_HEIGHT


def _across(card: Card) -> int:
    """Long lists get longer rows, so that a card stays wider than it is tall."""
    count = 1 if card.stacked else len(card.chips)
    return count if count <= 5 else _CHIPS_IN_A_ROW if count == 6 else 4 if count <= 8 else 6


def _card_size(card: Card) -> tuple[float, float]:
    width: float = max(text_width(card.text), text_width(card.caption, CAPTION_SIZE))
    height = 15.0 * bool(card.text) + CAPTION_HEIGHT * bool(card.caption)
    if card.chips:
        rows = -(-len(card.chips) // _across(card))
        width = max(width, _across(card) * (_chip_width(card) + _CHIP_GAP))
        width -= 2 * _CHIP_GAP * card.stacked  # A list's rows come close to its card's sides.
        height += rows * (_chip_height(card) + _CHIP_GAP)
    return max(width + 2 * _PADDING + 2, _NARROWEST_CARD), height + 2 * _PADDING

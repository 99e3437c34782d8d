"""Draw a whole run as one swimlane diagram, with every element tagged by its step."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from xml.etree.ElementTree import Element

from statelab.draw import shapes
from statelab.draw.diagram import Arrow, Bar, Card, Diagram, Key, Thread
from statelab.draw.layout import RULER, Box, Layout, Point
from statelab.draw.markup import Child, tag
from statelab.draw.shapes import label, sized_svg, toned
from statelab.draw.timing import Span, during

_BAR_HEIGHT = 18
#: A diagram of more steps is cut into tiles, so that a page lays out only those in view.
_MOST_STEPS_UNCUT = 64
_STEPS_PER_TILE = 16


class Swimlane:
    def __init__(self, diagram: Diagram, layout: Layout | None = None) -> None:
        self.diagram = diagram
        self.layout = layout or Layout(diagram)
        self._tones = {lane.id: lane.tone for lane in diagram.lanes}

    def figure(self, name: str = "Diagram") -> Element:
        """The diagram for a page, with its legend. The lanes' labels stay put while it scrolls."""
        parts = self.parts(f"{name}. The trace and the snapshot say the same in words.")
        box = {"role": "region", "aria_label": name, "tabindex": "0"}
        lanes = tag("div.lanes", parts, data_slot=f"{name} lanes", data_follow=True, **box)
        legend = tag("ul.legend", map(_key, self.diagram.legend), data_slot=f"{name} legend")
        return tag("figure.diagram", lanes, legend)

    def parts(self, description: str) -> list[Element]:
        """The lanes' labels and then the steps, as SVGs to set side by side."""
        first, *others = self.pictures()
        first.attrib |= {"role": "img", "aria-label": description}
        names = sized_svg(self.layout.label_width, self.layout.height, self.labels())
        for picture in (names, *others):
            picture.set("aria-hidden", "true")
        return [names, first, *others]

    def labels(self) -> Iterator[Element]:
        yield toned("plain", label("Step", 0, RULER / 2, "small.start"))
        for lane in self.diagram.lanes:
            y = self.layout.lanes[lane.id].y
            kind = "start" if lane.tone == "plain" else "lane.start"
            yield toned(lane.tone, label(lane.label, 0, y - 7 * bool(lane.note), kind))
            if lane.note:
                yield toned("plain", label(lane.note, 0, y + 8, "small.start"))

    def body(self) -> Iterator[Element]:
        return self._drawn(self.diagram.steps)

    def pictures(self) -> list[Element]:
        """The body, as SVGs to set side by side."""
        steps, layout = self.diagram.steps, self.layout
        if len(steps) <= _MOST_STEPS_UNCUT:
            return [sized_svg(layout.width, layout.height, self.body())]
        tiles = [steps[n : n + _STEPS_PER_TILE] for n in range(0, len(steps), _STEPS_PER_TILE)]
        edges = [0, *(layout.columns[tile[0]].left for tile in tiles[1:]), layout.width]
        return [
            sized_svg(
                right - left, layout.height, self._drawn(tile), left=left, class_="drawn tile"
            )
            for tile, (left, right) in zip(tiles, pairwise(edges), strict=True)
        ]

    def _drawn(self, steps: Sequence[int]) -> Iterator[Element]:
        """All that shows in the columns of some steps."""
        diagram, layout = self.diagram, self.layout

        def crosses(start: int, end: int) -> bool:
            return start <= steps[-1] and end >= steps[0]

        yield toned("plain", map(self._column, steps))
        for lane in layout.lanes.values():
            yield self._line(0, layout.width, lane.y, "rule")
        yield from (self._bar(bar) for bar in diagram.bars if crosses(bar.start, bar.end))
        for arrow in diagram.arrows:
            if crosses(arrow.start, arrow.step):
                yield from self._arrow(arrow)
        # Where an actor has several threads at once, the one that went stale first must show.
        threads = (thread for thread in diagram.threads if crosses(thread.start, thread.end))
        for thread in sorted(threads, key=lambda thread: -(thread.stale_at or inf)):
            yield self._thread(thread, steps)
        # Later cards go on top, so that their chips travel over earlier ones.
        cards = (card for card in diagram.cards if card.step in steps)
        yield from map(self._card, sorted(cards, key=lambda card: card.step))

    def _column(self, step: int) -> Element:
        column = self.layout.columns[step]
        number = label(str(step), *self._point(column.x, RULER / 2), "small")
        return tag("g.column", shapes.rect(self.layout.turn(column), rx=8), number, data_at=step)

    def _arrow(self, arrow: Arrow) -> Iterator[Element]:
        corners = [self._point(*corner) for corner in self.layout.route(arrow)]
        yield toned(arrow.tone, shapes.arrow(corners), data_at=arrow.step)
        if arrow.delay:
            on_its_way = toned(arrow.tone, shapes.arrow(corners, dashed=True))
            yield during(Span(arrow.start, arrow.step), on_its_way)

    def _bar(self, bar: Bar) -> Element:
        start, end = self.layout.box(bar.lane, bar.start), self.layout.box(bar.lane, bar.end)
        length, tone = end.left - start.right, bar.tone or self._tones[bar.lane]
        box = self.layout.turn(Box(start.right + length / 2, start.y, length, _BAR_HEIGHT))
        if bar.idle:
            waiting = self._line(start.right, end.left, start.y, "thread.dashed")
            return toned(tone, waiting, shapes.note(bar.label, box.x, box.y), data_at=bar.start)
        drawn = [during(Span(0, bar.stale_at), shapes.bar(box, self._on_bar(bar.label, box)))]
        if bar.stale_at is not None:
            stale = shapes.bar(box, self._on_bar("stale read", box), dashed=True)
            drawn.append(during(Span(bar.stale_at), stale))
        return toned(tone, drawn, data_at=bar.start)

    def _on_bar(self, text: str, box: Box) -> Child:
        return label(text, box.x, box.y, "small.ink")

    def _thread(self, thread: Thread, steps: Sequence[int]) -> Element:
        start, end = (self.layout.box(thread.lane, step) for step in (thread.start, thread.end))
        whole, y = self._line(start.right, end.left, start.y, "thread"), start.y
        if thread.stale_at is None:
            return toned(self._tones[thread.lane], whole, data_at=thread.start)
        x = self.layout.columns[thread.stale_at].x
        stale = [self._line(x, end.left, y, kind) for kind in ("backing", "thread.dashed")]
        others = (other for other in self.diagram.threads if other.lane == thread.lane)
        is_said = any((other.stale_at or inf) < thread.stale_at < other.end for other in others)
        if thread.stale_at in steps and not is_said:
            stale += shapes.note("stale", *self._point(x, y))
        from_then = during(Span(thread.stale_at), tag("g", stale))
        return toned(self._tones[thread.lane], whole, from_then, data_at=thread.start)

    def _line(self, left: float, right: float, y: float, kind: str) -> Element:
        return shapes.line(self._point(left, y), self._point(right, y), kind)

    def _point(self, x: float, y: float) -> Point:
        return self.layout.turn(Box(x, y, 0, 0))[:2]

    def _card(self, card: Card) -> Element:
        layout = self.layout
        tone = card.tone or self._tones[card.lane]
        box = layout.turn(layout.box(card.lane, card.step))
        parts = shapes.card(card, tone, box)
        if card.chips:
            for chip, place in zip(card.chips, layout.chip_boxes(card), strict=True):
                source = chip.source and layout.turn(layout.box(*chip.source))
                parts.append(shapes.chip(chip, place, source))
        if card.secret:
            blank = shapes.card(Card(card.lane, card.step), "plain", box)[0]
            parts = [during(Span(card.step), part) for part in parts]
            parts.append(during(Span(0, card.step), blank))
        return tag("g.card", parts, data_at=card.step)


def _key(key: Key) -> Element:
    picture, width = shapes.sample(key)
    return tag("li", sized_svg(width, 20, picture, aria_hidden="true"), key.meaning)

"""Draw a whole run as one swimlane diagram, with every element tagged by its step."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from xml.etree.ElementTree import Element

from statelab.draw import shapes
from statelab.draw.diagram import Arrow, Bar, Card, Diagram, Key, Thread
from statelab.draw.layout import CAPTION_SIZE, RULER, Box, Layout
from statelab.draw.markup import Child, tag
from statelab.draw.shapes import label, toned
from statelab.draw.timing import Span, during

_EM = 16
#: A diagram of more steps is cut into tiles, so that a page lays out only those in view.
_MOST_STEPS_UNCUT = 64
_STEPS_PER_TILE = 16


class Swimlane:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        self.layout = Layout(diagram)
        self._tones = {lane.id: lane.tone for lane in diagram.lanes}

    def figure(self, name: str = "Diagram") -> Element:
        """The diagram for a page, with its legend."""
        lanes = self._lanes(name, "region", "The trace and the snapshot say the same in words.")
        legend = tag("ul.legend", map(_key, self.diagram.legend), data_slot=f"{name} legend")
        return tag("figure.diagram", lanes, legend)

    def bare(self) -> Element:
        """The diagram for a small figure, of which a page may have many."""
        return tag("div.diagram", self._lanes("Diagram", "group", "A sentence tells each step."))

    def _lanes(self, name: str, role: str, in_words: str) -> Element:
        """The lanes' labels stay put while the steps scroll."""
        layout = self.layout
        first, *others = pictures = self.pictures()
        first.attrib |= {"role": "img", "aria-label": f"{name}. {in_words}"}
        for picture in others:
            picture.set("aria-hidden", "true")
        names = sized_svg(layout.label_width, layout.height, self.labels(), aria_hidden="true")
        box = {"role": role, "aria_label": name, "tabindex": "0"}
        return tag("div.lanes", names, pictures, data_slot=f"{name} lanes", data_follow=True, **box)

    def labels(self) -> Iterator[Element]:
        yield toned("plain", label("Step", 0, RULER / 2, CAPTION_SIZE, anchor="start"))
        for lane in self.diagram.lanes:
            y = self.layout.lanes[lane.id].y
            name = label(lane.label, 0, y - 7 * bool(lane.note), anchor="start")
            yield toned(lane.tone, shapes.ink(name) if lane.tone == "plain" else name)
            if lane.note:
                yield toned("plain", label(lane.note, 0, y + 8, CAPTION_SIZE, anchor="start"))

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
            sized_svg(right - left, layout.height, self._drawn(tile), left=left, class_="tile")
            for tile, (left, right) in zip(tiles, pairwise(edges), strict=True)
        ]

    def _drawn(self, steps: Sequence[int]) -> Iterator[Element]:
        """All that shows in the columns of some steps."""
        diagram, layout = self.diagram, self.layout

        def crosses(start: int, end: int) -> bool:
            return start <= steps[-1] and end >= steps[0]

        yield toned("plain", map(self._column, steps))
        rules = "".join(f"M0 {lane.y:.1f}H{layout.width:.1f}" for lane in layout.lanes.values())
        yield tag("path.rule", d=rules, stroke=shapes.RULE)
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
        number = label(str(step), column.x, RULER / 2, CAPTION_SIZE)
        return tag("g.column", shapes.rect(column, rx=8), number, data_at=step)

    def _arrow(self, arrow: Arrow) -> Iterator[Element]:
        corners = self.layout.route(arrow)
        yield toned(arrow.tone, shapes.arrow(corners), data_at=arrow.step)
        if arrow.delay:
            on_its_way = toned(arrow.tone, shapes.arrow(corners, dashed=True))
            yield during(Span(arrow.start, arrow.step), on_its_way)

    def _bar(self, bar: Bar) -> Element:
        start, end = self.layout.box(bar.lane, bar.start), self.layout.box(bar.lane, bar.end)
        tone, extent = bar.tone or self._tones[bar.lane], (start.right, end.left, start.y)
        if bar.idle:
            middle = (start.right + end.left) / 2
            waiting = shapes.line(*extent, dashed=True), shapes.note(bar.label, middle, start.y)
            return toned(tone, waiting, data_at=bar.start)
        drawn = [during(Span(0, bar.stale_at), shapes.bar(*extent, bar.label))]
        if bar.stale_at is not None:
            drawn.append(during(Span(bar.stale_at), shapes.bar(*extent, "stale read", dashed=True)))
        return toned(tone, drawn, data_at=bar.start)

    def _thread(self, thread: Thread, steps: Sequence[int]) -> Element:
        start, end = (self.layout.box(thread.lane, step) for step in (thread.start, thread.end))
        whole, y = shapes.line(start.right, end.left, start.y), start.y
        if thread.stale_at is None:
            return toned(self._tones[thread.lane], whole, data_at=thread.start)
        x = self.layout.columns[thread.stale_at].x
        fresh, stale = shapes.line(start.right, x, y), shapes.line(x, end.left, y, dashed=True)
        cover = shapes.rect(Box((x + end.left) / 2, y, end.left - x, 3), "paper", fill=shapes.PAPER)
        others = (other for other in self.diagram.threads if other.lane == thread.lane)
        is_said = any((other.stale_at or inf) < thread.stale_at < other.end for other in others)
        word = shapes.note("stale", x, y) if thread.stale_at in steps and not is_said else None
        return toned(
            self._tones[thread.lane],
            during(Span(0, thread.stale_at), whole),
            during(Span(thread.stale_at), tag("g", fresh, cover, stale, word)),
            data_at=thread.start,
        )

    def _card(self, card: Card) -> Element:
        layout = self.layout
        tone = card.tone or self._tones[card.lane]
        box = layout.box(card.lane, card.step)
        parts = shapes.card(card, tone, box)
        if card.chips:
            for chip, place in zip(card.chips, layout.chip_boxes(card), strict=True):
                parts.append(shapes.chip(chip, place, chip.source and layout.box(*chip.source)))
        if card.secret:
            blank = shapes.card(Card(card.lane, card.step), "plain", box)[0]
            parts = [during(Span(card.step), part) for part in parts]
            parts.append(during(Span(0, card.step), blank))
        return tag("g.card", parts, data_at=card.step)


def _key(key: Key) -> Element:
    picture, width = shapes.sample(key)
    return tag("li", sized_svg(width, 20, picture, aria_hidden="true"), key.meaning)


def sized_svg(
    width: float, height: float, *children: Child, left: float = 0, **attributes: str
) -> Element:
    """Sized in ems, so that a page scales a diagram by setting its font size."""
    size = {"width": f"{width / _EM:.3f}em", "height": f"{height / _EM:.3f}em"}
    box = f"{left:.1f} 0 {width:.1f} {height:.1f}"
    return shapes.svg(*children, viewBox=box, **size, **attributes)

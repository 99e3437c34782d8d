"""The SVG for each part of a diagram.

A shape has classes and no colours, to keep a page small. diagram.css styles it in a page, and
still.py in a saved picture.
"""

from collections.abc import Sequence
from math import dist
from xml.etree.ElementTree import Element

from statelab.draw.diagram import Card, Chip, Key, Tone
from statelab.draw.layout import (
    CAPTION_HEIGHT,
    CAPTION_SIZE,
    CHIP_SIZE,
    LINE_HEIGHT,
    TEXT_SIZE,
    Box,
    Point,
    line_count,
    text_width,
)
from statelab.draw.markup import Child, tag
from statelab.draw.timing import during

_EM = 16
#: The classes of text that set its size. Text with no class is bold, and in the colour of ink.
TEXT_SIZES = {"small": CAPTION_SIZE, "chip": CHIP_SIZE}


def svg(*children: Child, **attributes: str | float | None) -> Element:
    return tag("svg.drawn", *children, **attributes)


def sized_svg(
    width: float, height: float, *children: Child, left: float = 0, **attributes: str
) -> Element:
    """An SVG that is sized in ems, so that a page scales it by setting the font size."""
    size = {"width": f"{width / _EM:.3f}em", "height": f"{height / _EM:.3f}em"}
    return svg(*children, viewBox=f"{left:.1f} 0 {width:.1f} {height:.1f}", **size, **attributes)


def toned(tone: Tone, *children: Child, **attributes: str | int | None) -> Element:
    return tag(f"g.tone-{tone}", *children, **attributes)


def moved(x: float, y: float, *children: Child) -> Element:
    return tag("g", *children, transform=f"translate({x:.1f} {y:.1f})")


def label(text: str, x: float, y: float, kind: str = "") -> list[Element]:
    """Lines of text, centred on a point. `kind` is their classes, with dots between them."""
    size = TEXT_SIZES.get(kind.partition(".")[0], TEXT_SIZE)
    return [
        tag(f"text.{kind}", words, x=x, y=round(middle + size * 0.36))
        for words, middle in _lines(text, y, size)
    ]


def rect(box: Box, kind: str = "", **attributes: str | float | None) -> Element:
    x, y, width, height = box.left, box.top, box.width, box.height
    return tag(f"rect.{kind}", x=x, y=y, width=width, height=height, **attributes)


def line(start: Point, end: Point, kind: str) -> Element:
    return tag(f"path.{kind}", d=_through([start, end]))


def arrow(corners: Sequence[Point], *, dashed: bool = False) -> Element:
    """Draw an arrow. A dashed arrow has not arrived yet, so it has no head."""
    *before, (x, y) = corners
    length = dist(before[-1], (x, y)) or 1
    dx, dy = (x - before[-1][0]) / length, (y - before[-1][1]) / length
    x, y = x - dx, y - dy
    barbs = [(x - 5 * dx + side * dy, y - 5 * dy - side * dx) for side in (4, -4)]
    head = "" if dashed else _through([barbs[0], (x, y), barbs[1]])
    return tag(f"path.arrow{'.dashed' * dashed}", d=_through([*before, (x, y)]) + head)


def bar(box: Box, words: Child = None, *, dashed: bool = False) -> Element:
    return tag("g", rect(box, "paper"), rect(box, f"strip{'.dashed' * dashed}"), words)


def note(text: str, x: float, y: float) -> list[Element]:
    """Words that interrupt a line."""
    backing = Box(x, y, text_width(text, CAPTION_SIZE) + 6, CAPTION_HEIGHT * line_count(text) + 1)
    return [rect(backing, "paper", rx=7), *label(text, x, y, "small")] if text else []


def card(drawn: Card, tone: Tone, box: Box) -> list[Element]:
    return [_face(drawn, tone, box), *(during(s, _face(drawn, "loss", box)) for s in drawn.lost)]


def chip(drawn: Chip, box: Box, source: Box | None) -> Element:
    def face(tone: Tone) -> Element:
        return _face(Card("", 0, drawn.text, dashed=drawn.dashed), tone, box, "chip")

    travel = source and f"{source.x - box.x:.0f} {source.y - box.y:.0f}"
    lost = (during(span, face("loss")) for span in drawn.lost)
    struck = toned(drawn.tone, _strike(drawn.text, box.x, box.y)) if drawn.removed else None
    return tag("g", face(drawn.tone), struck, lost, data_travel=travel)


def sample(key: Key) -> tuple[Element, float]:
    """A legend's small picture, 20 high, and its width."""
    width = max(text_width(key.text) + 12, 28)
    box = Box(width / 2, 10, width - 2, 18)
    if key.sample in ("thread", "stale"):
        kind = "thread.dashed" if key.sample == "stale" else "thread"
        return toned("plain", line((box.left, box.y), (box.right, box.y), kind)), width
    example = Card("", 0, key.text, dashed=key.sample == "dashed")
    return _face(example, "loss" if key.sample == "lost" else "plain", box), width


def _face(drawn: Card, tone: Tone, box: Box, kind: str = "") -> Element:
    caption_height = CAPTION_HEIGHT * line_count(drawn.caption)
    text_y = box.y + caption_height / 2
    return toned(
        tone,
        rect(box, f"plate{'.dashed' * drawn.dashed}", rx=box.height / 2 if kind else 7),
        label(drawn.caption, box.x, box.top + 4.5 + caption_height / 2, "small"),
        label(drawn.text, box.x, text_y, kind),
        _strike(drawn.text, box.x, text_y) if tone == "loss" else None,
    )


def _strike(text: str, x: float, y: float) -> list[Element]:
    halves = ((text_width(words) / 2 + 1, middle) for words, middle in _lines(text, y, TEXT_SIZE))
    return [line((x - half, middle), (x + half, middle), "strike") for half, middle in halves]


def _lines(text: str, y: float, size: float) -> list[tuple[str, float]]:
    """Each line of a text that is centred on y, with the middle of that line."""
    height = CAPTION_HEIGHT if size == CAPTION_SIZE else LINE_HEIGHT
    first = y - height * (line_count(text) - 1) / 2
    return [(words, first + height * n) for n, words in enumerate(text.split("\n")) if words]


def _through(points: Sequence[Point]) -> str:
    return "M" + " ".join(f"{round(x, 1):g} {round(y, 1):g}" for x, y in points)

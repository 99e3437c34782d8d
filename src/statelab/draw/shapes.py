"""The SVG for each part of a diagram.

Colours are written as attributes, so that a saved picture needs no style sheet. A page overrides
them by class, for its dark theme.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from statelab.draw.diagram import Card, Chip, Key, Tone
from statelab.draw.layout import CAPTION_HEIGHT, CAPTION_SIZE, CHIP_SIZE, TEXT_SIZE, Box, text_width
from statelab.draw.markup import Child, tag
from statelab.draw.timing import during

PAPER, INK, QUIET, RULE = "#ffffff", "#1b2130", "#565f73", "#d9dde6"
#: Each tone's colour, and the tint that fills its cards.
_COLOURS: dict[Tone, tuple[str, str]] = {
    "blue": ("#1a62c6", "#edf2fa"),
    "amber": ("#8f5a00", "#f6f2eb"),
    "teal": ("#00716b", "#ebf4f3"),
    "violet": ("#7344c4", "#f4f0fa"),
    "plain": (QUIET, "#f1f2f4"),
    "loss": ("#c21d2e", "#faedee"),
}


def svg(*children: Child, **attributes: str | float | None) -> Element:
    """Every shape goes in one of these, and inherits what most shapes would repeat."""
    return tag("svg", *children, fill="none", text_anchor="middle", **attributes)


def toned(tone: Tone, *children: Child, **attributes: str | int | None) -> Element:
    return tag(f"g.tone-{tone}", *children, color=_COLOURS[tone][0], **attributes)


def moved(x: float, y: float, *children: Child) -> Element:
    return tag("g", *children, transform=f"translate({x:.1f} {y:.1f})")


def label(
    text: str, x: float, y: float, size: float = TEXT_SIZE, *, anchor: str | None = None
) -> Element:
    """Text in the current tone, centred on y. All but a caption is bold."""
    font = {"font_size": size, "font_weight": None if size == CAPTION_SIZE else 600}
    baseline = y + size * 0.36
    return tag("text", text, x=x, y=baseline, fill="currentColor", text_anchor=anchor, **font)


def ink(text: Element) -> Element:
    text.attrib |= {"class": "ink", "fill": INK}
    return text


def rect(box: Box, kind: str = "", **attributes: str | float | None) -> Element:
    x, y, width, height = box.left, box.top, box.width, box.height
    return tag(f"rect.{kind}", x=x, y=y, width=width, height=height, **attributes)


def line(left: float, right: float, y: float, *, dashed: bool = False) -> Element:
    return _path(f"M{left:.1f} {y:.1f}H{right:.1f}", 2, "2 4" if dashed else None)


def arrow(corners: Sequence[tuple[float, float]], *, dashed: bool = False) -> Element:
    """Its last stretch is upright."""
    *before, (_, end) = corners
    back = 5 if before[-1][1] > end else -5
    stem = "L".join(f"{x:.1f} {y:.1f}" for x, y in before)
    head = "" if dashed else f"m-4 {back}l4 {-back}l4 {back}"
    return _path(f"M{stem}V{end + back / 5:.1f}{head}", 1.5, "2 4" if dashed else None)


def bar(left: float, right: float, y: float, text: str, *, dashed: bool = False) -> Element:
    box = Box((left + right) / 2, y, right - left, 18)
    edge = {"stroke": "currentColor", "stroke_dasharray": "3 3"} if dashed else {}
    fill = rect(box, "", fill="currentColor", fill_opacity=0.06 if dashed else 0.18, **edge)
    words = ink(label(text, box.x, y, CAPTION_SIZE)) if text else None
    return tag("g", rect(box, "paper", fill=PAPER), fill, words)


def note(text: str, x: float, y: float) -> list[Element]:
    """A word that interrupts a line."""
    backing = Box(x, y, text_width(text, CAPTION_SIZE) + 6, 14)
    return [rect(backing, "paper", fill=PAPER, rx=7), label(text, x, y, CAPTION_SIZE)]


def card(drawn: Card, tone: Tone, box: Box) -> list[Element]:
    return [_face(drawn, tone, box), *(during(s, _face(drawn, "loss", box)) for s in drawn.lost)]


def chip(drawn: Chip, box: Box, source: Box | None) -> Element:
    def face(tone: Tone) -> Element:
        small_card = Card("", 0, drawn.text, dashed=drawn.dashed)
        return _face(small_card, tone, box, radius=box.height / 2, size=CHIP_SIZE)

    travel = source and f"{source.x - box.x:.0f} {source.y - box.y:.0f}"
    lost = (during(span, face("loss")) for span in drawn.lost)
    struck = toned(drawn.tone, _strike(drawn.text, box.x, box.y)) if drawn.removed else None
    return tag("g", face(drawn.tone), struck, lost, data_travel=travel)


def sample(key: Key) -> tuple[Element, float]:
    """A legend's small picture, 20 high, and its width."""
    width = max(text_width(key.text) + 12, 28)
    if key.sample in ("thread", "stale"):
        return toned("plain", line(1, width - 1, 10, dashed=key.sample == "stale")), width
    if key.sample == "bar":
        return toned("plain", bar(1, width - 1, 10, "")), width
    example = Card("", 0, key.text, dashed=key.sample == "dashed")
    tone: Tone = "loss" if key.sample == "lost" else "plain"
    return _face(example, tone, Box(width / 2, 10, width - 2, 18)), width


def _face(drawn: Card, tone: Tone, box: Box, radius: float = 7, size: float = TEXT_SIZE) -> Element:
    text_y = box.y + (CAPTION_HEIGHT / 2 if drawn.caption else 0)
    kind, fill = ("plate.paper", PAPER) if drawn.dashed else ("plate", _COLOURS[tone][1])
    dashes = "3 3" if drawn.dashed else None
    return toned(
        tone,
        rect(box, kind, rx=radius, fill=fill, stroke="currentColor", stroke_dasharray=dashes),
        label(drawn.caption, box.x, box.top + 11, CAPTION_SIZE) if drawn.caption else None,
        ink(label(drawn.text, box.x, text_y, size)) if drawn.text else None,
        _strike(drawn.text, box.x, text_y) if tone == "loss" and drawn.text else None,
    )


def _strike(text: str, x: float, y: float) -> Element:
    half = text_width(text) / 2 + 1
    return _path(f"M{x - half:.1f} {y:.1f}h{2 * half:.1f}", 1.2)


def _path(d: str, width: float, dashes: str | None = None) -> Element:
    pen = {"stroke": "currentColor", "stroke_linecap": "round", "stroke_dasharray": dashes}
    return tag("path", d=d, stroke_width=width, **pen)

"""The SVG for each part of a diagram.

Colours are written as attributes, so that a saved picture needs no style sheet. A page overrides
them by class, for its dark theme.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from statelab.draw.diagram import Card, Chip, Key, Tone
from statelab.draw.layout import CAPTION_HEIGHT, CAPTION_SIZE, TEXT_SIZE, Box, text_width
from statelab.draw.markup import Child, tag
from statelab.draw.timing import during

PAPER, INK, QUIET, RULE = "#ffffff", "#1b2130", "#565f73", "#d9dde6"
_COLOURS: dict[Tone, str] = {
    "blue": "#1a62c6",
    "amber": "#8f5a00",
    "teal": "#00716b",
    "violet": "#7344c4",
    "plain": QUIET,
    "loss": "#c21d2e",
}


def toned(tone: Tone, *children: Child, **attributes: str | int | None) -> Element:
    return tag(f"g.tone-{tone}", *children, color=_COLOURS[tone], **attributes)


def label(text: str, x: float, y: float, *, small: bool = False, anchor: str = "") -> Element:
    """Text in the current tone, centred on y."""
    size = CAPTION_SIZE if small else TEXT_SIZE
    return tag(
        "text",
        text,
        x=x,
        y=y + size * 0.36,
        fill="currentColor",
        font_size=size,
        font_weight=None if small else 600,
        text_anchor=anchor or "middle",
    )


def ink(text: Element) -> Element:
    text.attrib |= {"class": "ink", "fill": INK}
    return text


def rect(box: Box, kind: str = "", **attributes: str | float | None) -> Element:
    x, y, width, height = box.left, box.top, box.width, box.height
    return tag(f"rect.{kind}", x=x, y=y, width=width, height=height, **attributes)


def line(left: float, right: float, y: float, *, dashed: bool = False) -> Element:
    dashes = "2 4" if dashed else None
    return _path(f"M{left:.1f} {y:.1f}H{right:.1f}", 2, stroke_dasharray=dashes)


def arrow(corners: Sequence[tuple[float, float]]) -> Element:
    """Its last stretch is upright."""
    *before, (_, end) = corners
    back = 5 if before[-1][1] > end else -5
    stem = "L".join(f"{x:.1f} {y:.1f}" for x, y in before)
    return _path(f"M{stem}V{end + back / 5:.1f}m-4 {back}l4 {-back}l4 {back}", 1.5)


def bar(left: float, right: float, y: float, text: str, *, dashed: bool = False) -> Element:
    box = Box((left + right) / 2, y, right - left, 18)
    edge = {"stroke": "currentColor", "stroke_dasharray": "3 3"} if dashed else {}
    fill = rect(box, "", fill="currentColor", fill_opacity=0.06 if dashed else 0.18, **edge)
    return tag("g", rect(box, "paper", fill=PAPER), fill, ink(label(text, box.x, y, small=True)))


def note(text: str, x: float, y: float) -> list[Element]:
    """A word that interrupts a line."""
    backing = Box(x, y, text_width(text, CAPTION_SIZE) + 6, 14)
    return [rect(backing, "paper", fill=PAPER, rx=7), label(text, x, y, small=True)]


def card(drawn: Card, tone: Tone, box: Box) -> list[Element]:
    text_y = box.y + (CAPTION_HEIGHT / 2 if drawn.caption else 0)

    def face(tone: Tone) -> Element:
        return toned(
            tone,
            _plate(box, 7, dashed=drawn.dashed),
            label(drawn.caption, box.x, box.top + 11, small=True) if drawn.caption else None,
            ink(label(drawn.text, box.x, text_y)) if drawn.text else None,
            _strike(drawn.text, box.x, text_y) if tone == "loss" and drawn.text else None,
        )

    return [face(tone), *(during(span, face("loss")) for span in drawn.lost)]


def chip(drawn: Chip, box: Box, source: Box | None) -> Element:
    def face(tone: Tone) -> Element:
        text = ink(label(drawn.text, box.x, box.y))
        text.set("font-size", str(CAPTION_SIZE + 1))
        strike = _strike(drawn.text, box.x, box.y) if tone == "loss" else None
        return toned(tone, _plate(box, box.height / 2, dashed=drawn.dashed), text, strike)

    travel = source and f"{source.x - box.x:.0f} {source.y - box.y:.0f}"
    lost = (during(span, face("loss")) for span in drawn.lost)
    return tag("g", face(drawn.tone), lost, data_travel=travel)


def sample(key: Key) -> tuple[Element, float]:
    """A legend's small picture, 20 high, and its width."""
    width = max(text_width(key.text) + 12, 28)
    if key.sample in ("thread", "stale"):
        return toned("plain", line(1, width - 1, 10, dashed=key.sample == "stale")), width
    if key.sample == "bar":
        return toned("plain", bar(1, width - 1, 10, "")), width
    example = Card("", 0, key.text, dashed=key.sample == "dashed")
    tone: Tone = "loss" if key.sample == "lost" else "plain"
    return card(example, tone, Box(width / 2, 10, width - 2, 18))[0], width


def _plate(box: Box, radius: float, *, dashed: bool) -> list[Element]:
    tint = rect(
        box,
        "plate",
        rx=radius,
        fill="currentColor",
        fill_opacity=0 if dashed else 0.08,
        stroke="currentColor",
        stroke_dasharray="3 3" if dashed else None,
    )
    return [rect(box, "paper", rx=radius, fill=PAPER), tint]


def _strike(text: str, x: float, y: float) -> Element:
    half = text_width(text) / 2 + 1
    return _path(f"M{x - half:.1f} {y:.1f}h{2 * half:.1f}", 1.2)


def _path(d: str, width: float, stroke_dasharray: str | None = None) -> Element:
    return tag(
        "path",
        d=d,
        fill="none",
        stroke="currentColor",
        stroke_width=width,
        stroke_linecap="round",
        stroke_dasharray=stroke_dasharray,
    )

"""One step of a diagram as a picture that is self-contained, for slides and handouts."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap
from xml.etree.ElementTree import Element

from statelab.draw import shapes
from statelab.draw.diagram import Key
from statelab.draw.layout import CAPTION_SIZE, CHIP_SIZE, TEXT_SIZE, text_width
from statelab.draw.markup import Child, tag, xml
from statelab.draw.shapes import moved
from statelab.draw.swimlane import Swimlane
from statelab.draw.timing import freeze

_FONTS = "Segoe UI, Helvetica Neue, Roboto, Liberation Sans, Arial, sans-serif"
_MARGIN = 16
_LINE = 20

_PAPER, _INK, _QUIET, _RULE = "#ffffff", "#1b2130", "#565f73", "#d9dde6"
#: Each tone's colour, and the tint that fills its cards.
_TONES = {
    "tone-blue": ("#1a62c6", "#edf2fa"),
    "tone-amber": ("#8f5a00", "#f6f2eb"),
    "tone-teal": ("#00716b", "#ebf4f3"),
    "tone-violet": ("#7344c4", "#f4f0fa"),
    "tone-plain": (_QUIET, "#f1f2f4"),
    "tone-loss": ("#c21d2e", "#faedee"),
}
#: What diagram.css says, as attributes, because many programs ignore a style sheet in an SVG file.
_LOOKS = {
    "text": {"fill": _INK, "font-size": str(TEXT_SIZE), "font-weight": "600"},
    "text.small": {"fill": "currentColor", "font-size": str(CAPTION_SIZE), "font-weight": "400"},
    "text.chip": {"font-size": str(CHIP_SIZE)},
    "text.lane": {"fill": "currentColor"},
    "text.ink": {"fill": _INK},
    "text.start": {"text-anchor": "start"},
    "path": {"stroke": "currentColor", "stroke-linecap": "round"},
    "path.thread": {"stroke-width": "2"},
    "path.arrow": {"stroke-width": "1.5"},
    "path.strike": {"stroke-width": "1.2"},
    "path.dashed": {"stroke-dasharray": "2 4"},
    "path.backing": {"stroke": _PAPER, "stroke-width": "3"},
    "path.rule": {"stroke": _RULE},
    "path.parting": {"stroke": _INK, "stroke-dasharray": "5 4"},
    "rect.plate": {"stroke": "currentColor"},
    "rect.paper": {"fill": _PAPER},
    "rect.strip": {"fill": "currentColor", "fill-opacity": "0.18"},
    "rect.dashed": {"fill": _PAPER, "stroke": "currentColor", "stroke-dasharray": "3 3"},
    "rect.band": {"fill": _QUIET, "fill-opacity": "0.1"},
    "rect.gap": {"fill": _QUIET, "fill-opacity": "0.06"},
}


def svg_file(
    swimlane: Swimlane, step: int, captions: Sequence[str], clocks: Mapping[str, int] | None = None
) -> str:
    lanes, width, height = lanes_at(swimlane, step, clocks)
    width = max(width, 560)
    lines = [line for caption in captions for line in wrap(caption, int(width / 8))]
    heading = [shapes.label(line, 0, _LINE * (n + 0.5), "start") for n, line in enumerate(lines)]
    top = _LINE * len(lines) + 8
    keys = list(_legend(swimlane.diagram.legend, width))
    legend = [moved(x, top + height + 4 + y, key) for x, y, key in keys]
    height += top + (keys[-1][1] + 24 if keys else 0)
    outer = {"width": round(width + 2 * _MARGIN), "height": round(height + 2 * _MARGIN)}
    picture = shapes.svg(
        tag("title", captions[0]),
        tag("rect.paper", **outer),
        moved(_MARGIN, _MARGIN, heading, moved(0, top, lanes), legend),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {outer['width']} {outer['height']}",
        fill="none",
        text_anchor="middle",
        font_family=_FONTS,
        role="img",
        **outer,
    )
    _set_looks(picture, _PAPER)
    return xml(picture)


def _set_looks(element: Element, tint: str) -> None:
    classes = element.get("class", "").split()
    for name in classes:
        if name in _TONES:
            element.attrib["color"], tint = _TONES[name]
    if "plate" in classes:
        element.set("fill", tint)
    for selector in (element.tag, *(f"{element.tag}.{name}" for name in classes)):
        element.attrib |= _LOOKS.get(selector, {})
    for child in element:
        _set_looks(child, tint)


def lanes_at(
    swimlane: Swimlane, step: int, clocks: Mapping[str, int] | None = None
) -> tuple[Element, float, float]:
    layout = swimlane.layout
    drawn = tag("g", swimlane.labels(), moved(layout.label_width, 0, swimlane.body()))
    return freeze(drawn, step, clocks), layout.label_width + layout.width, layout.height


def _legend(keys: Sequence[Key], width: float) -> Iterator[tuple[float, float, Child]]:
    x = y = 0.0
    for key in keys:
        picture, picture_width = shapes.sample(key)
        meaning = shapes.label(key.meaning, picture_width + 5, 10, "small.start")
        length = picture_width + 5 + text_width(key.meaning, CAPTION_SIZE)
        if x and x + length > width:
            x, y = 0, y + 24
        yield x, y, (picture, shapes.toned("plain", meaning))
        x += length + 14

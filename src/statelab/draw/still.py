"""One step of a diagram as a picture that stands alone, for slides and handouts."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap
from xml.etree.ElementTree import Element

from statelab.draw import shapes
from statelab.draw.diagram import Key
from statelab.draw.layout import CAPTION_SIZE, text_width
from statelab.draw.markup import Child, tag, xml
from statelab.draw.shapes import moved
from statelab.draw.swimlane import Swimlane
from statelab.draw.timing import freeze

_FONTS = "Segoe UI, Helvetica Neue, Roboto, Liberation Sans, Arial, sans-serif"
_MARGIN = 16
_LINE = 20


def svg_file(
    swimlane: Swimlane, step: int, captions: Sequence[str], clocks: Mapping[str, int] | None = None
) -> str:
    lanes, width, height = lanes_at(swimlane, step, clocks)
    width = max(width, 560)
    lines = [line for caption in captions for line in wrap(caption, int(width / 8))]
    heading = [
        shapes.ink(shapes.label(line, 0, _LINE * (n + 0.5), anchor="start"))
        for n, line in enumerate(lines)
    ]
    top = _LINE * len(lines) + 8
    keys = list(_legend(swimlane.diagram.legend, width))
    legend = [moved(x, top + height + 4 + y, key) for x, y, key in keys]
    height += top + (keys[-1][1] + 24 if keys else 0)
    outer = {"width": round(width + 2 * _MARGIN), "height": round(height + 2 * _MARGIN)}
    return xml(
        shapes.svg(
            tag("title", captions[0]),
            tag("rect", fill=shapes.PAPER, **outer),
            moved(_MARGIN, _MARGIN, heading, moved(0, top, lanes), legend),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {outer['width']} {outer['height']}",
            font_family=_FONTS,
            role="img",
            **outer,
        )
    )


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
        meaning = shapes.label(key.meaning, picture_width + 5, 10, CAPTION_SIZE, anchor="start")
        length = picture_width + 5 + text_width(key.meaning, CAPTION_SIZE)
        if x and x + length > width:
            x, y = 0, y + 24
        yield x, y, (picture, shapes.toned("plain", meaning))
        x += length + 14

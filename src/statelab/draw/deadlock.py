"""A deadlock as a circle: each actor waits for a lock, and the next actor holds that lock."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import cos, pi, sin
from typing import NamedTuple
from xml.etree.ElementTree import Element

from statelab.core.timeline import Timeline
from statelab.core.words import shorten
from statelab.draw import shapes
from statelab.draw.diagram import Card, Tone
from statelab.draw.layout import Box, Point, text_width
from statelab.draw.markup import tag
from statelab.draw.timing import during, stretches

#: What each actor waits for at each step: a lock, another actor, or "" for nothing.
Waits = Mapping[str, Sequence[str]]

_POINTS_IN_AN_ARC = 24


class _Link(NamedTuple):
    """An actor or a lock, and how it leads to the next one around the circle."""

    name: str
    tone: Tone
    verb: str
    #: Whether the link is there, at each step.
    is_there: Sequence[bool]


def circle_of_waiting(
    timeline: Timeline, waits: Waits, tone: Callable[[str], Tone]
) -> Element | None:
    """Draw the circle of waiting that a run ends in, or return None if there is none.

    Each arrow appears at the step that causes it.
    """
    holds = [step.touches.holds for step in timeline.steps]
    links = []
    for actor in _circle(waits, holds[-1]):
        wanted, name = waits[actor][-1], timeline.actors.get(actor, actor)
        links.append(_Link(name, tone(actor), "waits for", [w == wanted for w in waits[actor]]))
        if holder := holds[-1].get(wanted):
            is_held = [at.get(wanted) == holder for at in holds]
            links.append(_Link(wanted, "plain", "held by", is_held))
    if not links:
        return None
    across, down = max(92, 19 * len(links)), max(44, 13 * len(links))
    width, height = 2 * across + 110, 2 * down + 28

    def at(turns: float) -> Point:
        angle = 2 * pi * turns / len(links)
        return width / 2 - across * cos(angle), height / 2 - down * sin(angle)

    names = [shorten(link.name, 14) for link in links]
    boxes = [Box(*at(n), text_width(name) + 12, 23) for n, name in enumerate(names)]

    def shapes_of(n: int, link: _Link) -> Iterator[Element]:
        yield from shapes.card(Card("", 0, names[n]), link.tone, boxes[n])
        arc = (at(n + part / _POINTS_IN_AN_ARC) for part in range(_POINTS_IN_AN_ARC))
        clear = [point for point in arc if not any(_covers(box, point) for box in boxes)]
        for span, is_there in stretches(link.is_there):
            if is_there and clear[1:]:
                words = shapes.note(link.verb, *clear[len(clear) // 2])
                yield during(span, shapes.toned(link.tone, shapes.arrow(clear), words))

    said = " ".join(f"{link.name} {link.verb}" for link in links)
    picture = shapes.sized_svg(
        width,
        height,
        (shapes_of(n, link) for n, link in enumerate(links)),
        role="img",
        aria_label=f"At the end, {said} {links[0].name}.",
    )
    return tag("div.thing.as-circle", tag("p", "Who waits for whom"), picture)


def _circle(waits: Waits, holders: Mapping[str, str]) -> list[str]:
    """The actors who wait for one another at the end, in order."""
    following = {actor: holders.get(at[-1], at[-1]) for actor, at in waits.items()}
    for actor in following:
        path = [actor]
        while (after := following[path[-1]]) in following and after not in path:
            path.append(after)
        if after == actor:
            return path
    return []


def _covers(box: Box, point: Point) -> bool:
    return abs(point[0] - box.x) < box.width / 2 + 2 and abs(point[1] - box.y) < box.height / 2 + 2

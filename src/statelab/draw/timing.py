"""Tagging markup by step, so that the player can scrub without asking Python.

`data-at` says which step an element belongs to: it is faint before then, and a click goes there.
`data-from` and `data-until` say when an element exists at all.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple, TypeVar
from xml.etree.ElementTree import Element

T = TypeVar("T")

FAINT = "0.2"


class Span(NamedTuple):
    """From step `start`, up to but not including step `end`. None is for ever."""

    start: int
    end: int | None = None


def during(span: Span, element: Element) -> Element:
    if span.start:
        element.set("data-from", str(span.start))
    if span.end is not None:
        element.set("data-until", str(span.end))
    return element


def stretches(values: Iterable[T]) -> Iterator[tuple[Span, T]]:
    """Given a value for each step from 0, each stretch of steps over which it stays the same."""
    groups = [(value, len(list(same))) for value, same in groupby(values)]
    start = 0
    for position, (value, length) in enumerate(groups, 1):
        yield Span(start, None if position == len(groups) else start + length), value
        start += length


def over_time(values: Iterable[T], draw: Callable[[T], Element | None]) -> list[Element]:
    """Draw each value once, and show it for as long as it lasts."""
    drawn = ((span, draw(value)) for span, value in stretches(values))
    return [during(span, element) for span, element in drawn if element is not None]


def freeze(element: Element, step: int, clocks: Mapping[str, int] | None = None) -> Element:
    """Turn tagged SVG into a still picture of one step, in place."""
    step = (clocks or {}).get(element.get("data-clock", ""), step)
    element[:] = [freeze(child, step, clocks) for child in element if exists(child, step)]
    if int(element.get("data-at", 0)) > step:
        element.set("opacity", FAINT)
    element.attrib = {k: v for k, v in element.attrib.items() if not k.startswith("data-")}
    return element


def exists(element: Element, step: int) -> bool:
    return int(element.get("data-from", 0)) <= step < int(element.get("data-until", step + 1))

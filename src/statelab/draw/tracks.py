"""Give each arrow that runs between two lanes a line of its own."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple


class Stretch(NamedTuple):
    """The level part of an arrow."""

    left: float
    right: float
    #: The lane that it runs below.
    lane: str
    #: Stretches from one origin share a track, so that a message to several lanes forks.
    origin: Hashable


def assign_tracks(stretches: Iterable[Stretch]) -> dict[str, dict[Hashable, int]]:
    """Below each lane, each origin's track, from 0. A track is used again once it is free."""
    extents: dict[tuple[str, Hashable], tuple[float, float]] = {}
    for stretch in sorted(stretches, key=lambda stretch: stretch.left):
        place = stretch.lane, stretch.origin
        left, right = extents.get(place, (stretch.left, stretch.right))
        extents[place] = left, max(right, stretch.right)
    tracks: dict[str, dict[Hashable, int]] = {}
    for (lane, origin), (left, _) in extents.items():
        placed = tracks.setdefault(lane, {})
        busy = {track for other, track in placed.items() if extents[lane, other][1] >= left}
        placed[origin] = min(set(range(len(busy) + 1)) - busy)
    return tracks

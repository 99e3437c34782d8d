"""What the inspector's page is told of a trace."""

from typing import TypedDict

from statelab.draw.scene_data import Scene


class FindingsPage(TypedDict):
    #: The index of its first finding.
    first: int
    count: int
    markup: str


class Overview(TypedDict):
    """A position is a step as the player counts them: among those that the filter keeps."""

    facts: str
    #: Markup.
    verdict: str
    notes: list[str]
    keys: list[str]
    #: A label for each kind of finding that the trace has.
    kinds: dict[str, str]
    #: How much the filter keeps.
    showing: str
    #: The position of each finding, in order.
    marks: list[int]
    findings: FindingsPage
    position: int
    scene: Scene

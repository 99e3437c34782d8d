"""What a swimlane diagram says, before anything is measured or drawn.

Each step is a column and each actor or store a lane. A lane has at most one card in a column.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from statelab.draw.timing import Span

#: "loss" is red, and means loss and nothing else.
Tone = Literal["blue", "amber", "teal", "violet", "plain", "loss"]
ACTOR_TONES: Sequence[Tone] = ("blue", "amber", "teal", "violet")


class Lane(NamedTuple):
    id: str
    label: str
    tone: Tone = "plain"
    note: str = ""


class Chip(NamedTuple):
    """One item on a card."""

    text: str
    tone: Tone
    lost: Sequence[Span] = ()
    #: The lane and step of the card that the chip travels from.
    source: tuple[str, int] | None = None
    dashed: bool = False
    #: The item was taken out on purpose, so it is struck out but not red.
    removed: bool = False


class Card(NamedTuple):
    lane: str
    step: int
    text: str = ""
    caption: str = ""
    chips: Sequence[Chip] = ()
    #: None means that the card has the tone of its lane.
    tone: Tone | None = None
    #: The steps during which the card is struck out.
    lost: Sequence[Span] = ()
    #: Dashed cards are attempts that changed nothing.
    dashed: bool = False
    #: The card is blank before its step, so that it does not give the verdict away.
    secret: bool = False
    #: The card's chips stand one above another, for a list whose order matters.
    stacked: bool = False


class Arrow(NamedTuple):
    """Data that moves from one lane to another, and arrives at `step`."""

    step: int
    source: str
    target: str
    tone: Tone
    #: How many steps earlier the data was sent.
    delay: int = 0

    @property
    def start(self) -> int:
        return self.step - self.delay


class Thread(NamedTuple):
    """Joins a read to the write that is based on it."""

    lane: str
    start: int
    end: int
    #: The step at which another write made the read stale.
    stale_at: int | None = None


class Bar(NamedTuple):
    """Something that lasts from one step to another. The steps move apart to fit its label."""

    lane: str
    start: int
    end: int
    label: str
    #: An idle bar shows waiting, and is drawn as a dashed line.
    idle: bool = False
    stale_at: int | None = None
    #: None means that the bar has the tone of its lane.
    tone: Tone | None = None


class Key(NamedTuple):
    """An entry in the legend."""

    sample: Literal["card", "dashed", "lost", "thread", "stale"]
    meaning: str
    text: str = ""


@dataclass
class Diagram:
    steps: Sequence[int]
    lanes: Sequence[Lane]
    cards: list[Card] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    threads: list[Thread] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)
    legend: Sequence[Key] = ()
    #: The columns of a short run spread out, up to this width.
    spread: float = 0

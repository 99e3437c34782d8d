"""Draw what follows from the steps' touches: arrows, threads, strike-outs and held bars.

A view gives the lanes and the cards. An actor's lane has the actor's id, and a key's lane has the
key after a slash. A key such as "plan/title" that has no lane is shown in the lane of "plan".
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from statelab.core.timeline import Step, Timeline
from statelab.core.words import humanise, shorten
from statelab.draw.diagram import Arrow, Bar, Card, Diagram, Lane, Thread, Tone
from statelab.draw.history import is_within, lost_writes, uses_of, with_writes
from statelab.draw.timing import Span, stretches


def add_causes(
    drawn: Diagram, timeline: Timeline, tone: Callable[[str], Tone], *, is_exact: bool = False
) -> None:
    """Add the arrows, threads and bars to a diagram.

    `is_exact` says that the steps name every write, and that the caller draws the threads.
    """
    steps = timeline.steps if is_exact else with_writes(timeline.steps)
    cards = _Cards(drawn)
    senders: dict[str, Step] = {}
    for step in (steps[number] for number in drawn.steps if number):
        received = [senders[name] for name in step.touches.received if name in senders]
        drawn.arrows += _arrows(cards, step, received, tone)
        senders |= dict.fromkeys(step.touches.sent, step)
        if not is_exact and (lane := cards.actor_lane(step)):
            drawn.threads += (Thread(lane, step.number, *use) for use in uses_of(step, steps))
            if step.touches.refused:
                cards[lane, step.number] = cards[lane, step.number]._replace(dashed=True)
    for key in dict.fromkeys(key for step in steps for key in step.touches.erased):
        for number, lost in lost_writes(key, steps):
            _strike_out(cards, steps[number], key, lost)
    drawn.cards = list(cards.values())
    for name in dict.fromkeys(name for step in steps for name in step.touches.holds):
        _add_holders(drawn, name, timeline, tone, is_code=is_exact)


class _Cards(dict[tuple[str, int], Card]):
    """A diagram's cards, by lane and step."""

    def __init__(self, drawn: Diagram) -> None:
        super().__init__(((card.lane, card.step), card) for card in drawn.cards)
        #: Each lane's place, from the top.
        self.rows = {lane.id: row for row, lane in enumerate(drawn.lanes)}
        self._key_lanes = [lane for lane in self.rows if lane.startswith("/")]

    def actor_lane(self, step: Step) -> str | None:
        """Where the actor's own card is. A view may give it none."""
        lanes = [lane for lane in self._lanes_at(step) if lane not in self._key_lanes]
        return step.actor if step.actor in lanes else next(iter(lanes), None)

    def ends(self, step: Step) -> list[str]:
        """Where an arrow may meet a step: at the actor's card, or a write's, or any other card."""
        own, lanes = self.actor_lane(step), self._lanes_at(step)
        written = self.key_lanes(*step.touches.wrote, *step.touches.refused)
        return [own] if own else [lane for lane in lanes if lane in written] or lanes

    def key_lanes(self, *keys: str) -> list[str]:
        """The lanes that show some keys, from the top.

        Each key uses the most specific lane that contains it.
        """
        fitting = ([lane for lane in self._key_lanes if is_within(f"/{key}", lane)] for key in keys)
        narrowest = {max(lanes, key=len) for lanes in fitting if lanes}
        return [lane for lane in self._key_lanes if lane in narrowest]

    def _lanes_at(self, step: Step) -> list[str]:
        return [lane for lane in self.rows if (lane, step.number) in self]


def _arrows(
    cards: _Cards, step: Step, received: Sequence[Step], tone: Callable[[str], Tone]
) -> Iterator[Arrow]:
    number, rows, own = step.number, cards.rows, cards.actor_lane(step)
    sources = [(lane, step) for lane in cards.key_lanes(*step.touches.read)]
    for sender in received:
        sources += [(lane, sender) for lane in cards.ends(sender)[:1]]
    for source, origin in sources:
        targets = [lane for lane in cards.ends(step) if lane != source or origin is not step]
        if targets:
            target = min(targets, key=lambda lane: abs(rows[lane] - rows[source]))
            yield Arrow(number, source, target, tone(origin.actor), number - origin.number)
    if own:
        # One arrow leads on to the next, on each side of the actor.
        written = cards.key_lanes(*step.touches.wrote, *step.touches.erased)
        above = [lane for lane in reversed(written) if rows[lane] < rows[own]]
        below = [lane for lane in written if rows[lane] > rows[own]]
        for ends in (*pairwise([own, *above]), *pairwise([own, *below])):
            yield Arrow(number, *ends, tone(step.actor))


def _strike_out(cards: _Cards, write: Step, key: str, lost: list[Span]) -> None:
    """Strike out the items that a write added and that are now gone, or else its whole card."""
    lanes, gone = cards.key_lanes(key), set()
    for lane in lanes:
        made, then = cards.get((lane, write.number)), cards.get((lane, lost[0].start))
        if made and then:
            gone |= {c.text for c in made.chips if c.source} - {c.text for c in then.chips}
    for lane in filter(None, (*lanes, cards.actor_lane(write))):
        if card := cards.get((lane, write.number)):
            chips = [chip._replace(lost=lost) if chip.text in gone else chip for chip in card.chips]
            struck = card._replace(chips=chips) if gone and chips else card._replace(lost=lost)
            cards[lane, write.number] = struck._replace(secret=False)


def _add_holders(
    drawn: Diagram, name: str, timeline: Timeline, tone: Callable[[str], Tone], *, is_code: bool
) -> None:
    """A lane for a lock, below those of the keys, with a bar for as long as each actor holds it."""
    lane, last = f"#{name}", drawn.steps[-1]
    row = max((n for n, other in enumerate(drawn.lanes, 1) if other.id[:1] in "/#"), default=1)
    added = Lane(lane, shorten(name if is_code else humanise(name), 22), note="held by")
    drawn.lanes = [*drawn.lanes[:row], added, *drawn.lanes[row:]]
    holders = (timeline.steps[number].touches.holds.get(name) for number in drawn.steps)
    for span, holder in stretches(holders):
        start, end = drawn.steps[span.start], span.end and drawn.steps[span.end]
        if holder:
            who = shorten(timeline.actors.get(holder, holder), 18)
            drawn.cards.append(Card(lane, start, who, tone=tone(holder)))
            if start < last:
                drawn.bars.append(Bar(lane, start, end or last, "", tone=tone(holder)))
        elif start:
            drawn.cards.append(Card(lane, start, "nobody", dashed=True))

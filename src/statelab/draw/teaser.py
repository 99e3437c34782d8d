"""The home page's picture of a lab that has no things: the first steps of its diagram."""

from xml.etree.ElementTree import Element

from statelab.draw import shapes
from statelab.draw.diagram import Card, Diagram
from statelab.draw.layout import Layout
from statelab.draw.still import lanes_at
from statelab.draw.swimlane import Swimlane

#: The width inside a card on a screen of 360 px.
WIDTH = 320


def teaser(diagram: Diagram, description: str) -> Element:
    """Draw as many of the first steps as fit, and question marks for the next step.

    The picture ends before anything goes wrong.
    """
    first_half = diagram.steps[: max(1, len(diagram.steps) // 2)]
    calm = [step for step in first_half if step < _first_trouble(diagram)] or first_half[:1]
    beginnings = [_beginning(diagram, 0, last) for last in calm[:8]]
    # Without the opening column, there may be room for a second actor.
    shorter = [_beginning(diagram, 1, last) for last in calm[1:8]]
    fitting = [
        b for b in shorter + beginnings if (size := Layout(b)).label_width + size.width <= WIDTH
    ]
    shown = max(reversed(fitting or beginnings[:1]), key=_movers)
    shown.spread = WIDTH - Layout(shown).label_width - 4
    lanes, width, height = lanes_at(Swimlane(shown), shown.steps[-1])
    box = f"0 0 {max(width, WIDTH):.0f} {height:.0f}"
    return shapes.svg(lanes, viewBox=box, role="img", aria_label=description)


def _first_trouble(diagram: Diagram) -> int:
    cards = diagram.cards
    losses = [*(card.lost for card in cards), *(chip.lost for card in cards for chip in card.chips)]
    steps = [span.start for spans in losses for span in spans]
    steps += [card.step for card in cards if card.secret or card.tone == "loss"]
    return min([*steps, diagram.steps[-1]])


def _movers(diagram: Diagram) -> int:
    """How many actors move in a diagram. They are counted by their colours."""
    actors = {lane.id: lane.tone for lane in diagram.lanes if lane.tone != "plain"}
    moves = (c for c in diagram.cards if c.lane in actors and 0 < c.step < diagram.steps[-1])
    return len({card.tone or actors[card.lane] for card in moves})


def _beginning(diagram: Diagram, first: int, last: int) -> Diagram:
    """The steps from `first` to `last`, with the lanes of the actors and of the keys in use."""
    arrows = [arrow for arrow in diagram.arrows if arrow.step <= last]
    actors = [lane.id for lane in diagram.lanes if lane.tone != "plain"] or [diagram.lanes[0].id]
    used = {*actors, *(lane for arrow in arrows for lane in (arrow.source, arrow.target))}
    used |= {card.lane for card in diagram.cards if 0 < card.step <= last}
    cards = [
        card._replace(lost=(), chips=[chip._replace(lost=(), source=None) for chip in card.chips])
        for card in diagram.cards
        if first <= card.step <= last and card.lane in used
    ]
    threads = [
        thread._replace(end=min(thread.end, last + 1), stale_at=None)
        for thread in diagram.threads
        if thread.start <= last and thread.lane in used
    ]
    return Diagram(
        [*(step for step in diagram.steps if first <= step <= last), last + 1],
        [lane._replace(note="") for lane in diagram.lanes if lane.id in used],
        [*cards, *(Card(lane, last + 1, "?", dashed=True) for lane in actors)],
        arrows,
        threads,
    )

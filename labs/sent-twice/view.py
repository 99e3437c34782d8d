"""The general picture, with the checkpoint beside the inbox wherever they may disagree."""

from statelab.draw.diagram import Card, Diagram
from statelab.draw.view import View
from statelab.programs.lab import State


class SentTwiceView(View[State]):
    def cards(self) -> Diagram:
        drawn = super().cards()
        for step in self.timeline.steps:
            lanes = ["/checkpoint", "/inbox"] if step.action == "resume" else []
            for lane in [*lanes, *(f"/{key}" for key in step.touches.refused)]:
                earlier = (c for c in drawn.cards if c.lane == lane and c.step <= step.number)
                drawn.cards.append(_unchanged(max(earlier, key=lambda c: c.step), step.number))
        return drawn


def _unchanged(card: Card, step: int) -> Card:
    chips = [chip._replace(tone="plain", source=None) for chip in card.chips]
    return card._replace(step=step, tone="plain", chips=chips)

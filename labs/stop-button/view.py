"""The general picture, with each message's text in full on the chat's cards."""

from typing import Any

from statelab.draw.diagram import Card, Diagram
from statelab.draw.view import View
from statelab.programs.lab import State


class StopButtonView(View[State]):
    def diagram(self) -> Diagram:
        drawn = super().diagram()
        drawn.cards = list(map(self._with_texts, drawn.cards))
        return drawn

    def _with_texts(self, card: Card) -> Card:
        """A chip has no room for both a message's role and its text."""
        if card.lane != "/chat" or not card.chips:
            return card
        chat: Any = self.timeline.steps[card.step].snapshot["chat"]
        newest = zip(card.chips, chat[-len(card.chips) :], strict=True)
        return card._replace(chips=[chip._replace(text=text) for chip, (_, text) in newest])

"""The agent stands between its checkpoint and the inbox, because no step writes to both."""

from typing import ClassVar

from statelab.core.words import listing
from statelab.draw.diagram import Card, Chip, Diagram, Key, Lane
from statelab.draw.view import View
from statelab.programs.lab import State

from .model import SentTwice
from .params import EMAILS

_SHOWN = ("/checkpoint", "agent", "crash", "/inbox")
_SENDS = ("send", "resend", "refused")


class SentTwiceView(View[State]):
    lab: SentTwice
    move_words: ClassVar = {"look": "find draft", "keep": "save draft", "refused": "resend"}

    def cards(self) -> Diagram:
        drawn = super().cards()
        drawn.lanes = [
            Lane("/checkpoint", "Checkpoint", note="saved progress"),
            self.lane("agent"),
            Lane("/inbox", "Inbox", note="the customer's"),
        ]
        drawn.cards = [self._in_the_story(card) for card in drawn.cards if card.lane in _SHOWN]
        for step in self.timeline.steps:  # Show both wherever they may disagree.
            lanes = ["/checkpoint", "/inbox"] if step.action == "resume" else []
            for lane in [*lanes, *(f"/{key}" for key in step.touches.refused)]:
                earlier = (c for c in drawn.cards if c.lane == lane and c.step <= step.number)
                drawn.cards.append(_unchanged(max(earlier, key=lambda c: c.step), step.number))
        drawn.legend = [Key("card", "in colour when it is written, else grey", EMAILS[0])]
        if self.lab.params.design == "idempotency_key":
            drawn.legend = [*drawn.legend, Key("dashed", "dropped by the mail service", "key")]
        return drawn

    def diagram(self) -> Diagram:
        drawn = super().diagram()
        drawn.threads = []  # There is one writer, so no read goes stale.
        return drawn

    def opening(self) -> str:
        emails = [f"a {email}" for email in EMAILS[: self.lab.params.emails]]
        task = f"The agent must email {listing(emails)} to a customer."
        return f"{task} It saves its progress in a checkpoint."

    def summary(self) -> str:
        failed = self.run.outcome.verdict == "raised"
        return "The key was used for another text." if failed else super().summary()

    def _in_the_story(self, card: Card) -> Card:
        if card.lane == "crash":
            return card._replace(lane="agent", tone=self.tone("crash"))
        if card.lane != "agent":
            return self._counted(card) if card.chips else card
        action = self.timeline.steps[card.step].action
        if action == "resume":
            return Card("agent", card.step, "Resume")
        key = self.variables("agent", card.step - 1).get("key") if action in _SENDS else None
        return card._replace(caption=card.text, text=key) if key else card

    def _counted(self, card: Card) -> Card:
        count = len(self.timeline.steps[card.step].snapshot[card.lane[1:]])
        verb = "sent" if card.lane == "/checkpoint" else "arrived"
        chips = card.chips if count == len(card.chips) else [Chip("…", "plain"), *card.chips[1:]]
        return card._replace(caption=f"{count} {verb}", chips=chips, stacked=True)


def _unchanged(card: Card, step: int) -> Card:
    chips = [chip._replace(tone="plain", source=None) for chip in card.chips]
    return card._replace(step=step, tone="plain", chips=chips)

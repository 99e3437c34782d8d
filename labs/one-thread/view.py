"""The general picture, with the messages in the story's words, one below another."""

from statelab.core.words import counted
from statelab.draw.diagram import Card, Diagram, Key
from statelab.draw.view import View
from statelab.programs.lab import State

from .model import OneThread, vanished
from .words import TEXTS, exchanges, is_summarised, messages_in

_SHORT = {"Q1": "hotel?", "A1": "Hotel Sol", "Q2": "train?", "A2": "at 9:05"}


class OneThreadView(View[State]):
    lab: OneThread

    def diagram(self) -> Diagram:
        drawn = super().diagram()
        labels = {"#thread": "Lock", "/busy": "Busy with"}
        drawn.lanes = [lane._replace(label=labels.get(lane.id, lane.label)) for lane in drawn.lanes]
        drawn.cards = list(map(self._in_the_story, drawn.cards))
        drawn.legend = [
            Key("card", "Q1 in the code. A1 is its answer", _SHORT["Q1"]),
            *drawn.legend[1:],
        ]
        return drawn

    def opening(self) -> str:
        return "The user will ask for a hotel and for a train. Each question starts a run."

    def summary(self) -> str:
        end = self.timeline.steps[-1].snapshot
        if gone := vanished(end):
            return f"{exchanges(gone).capitalize()} are gone."
        if refused := end.get("refused"):
            return f"“{TEXTS[refused[0]]}” must be sent again."
        if is_summarised(end["thread"]):
            return "The summary lasts."
        actions = {step.action for step in self.timeline.steps}
        if "replace" in actions:
            return "A run saved over the summary."
        return "The summary was refused." if "refused" in actions else ""

    def _in_the_story(self, card: Card) -> Card:
        step = self.timeline.steps[card.step]
        if card.lane == step.actor and step.action == "load":
            count = len(messages_in(step.snapshot["thread"]))
            return card._replace(caption="Load", text=counted(count, "item") if count else "empty")
        chips = [chip._replace(text=_in_short(chip.text)) for chip in card.chips]
        return card._replace(text=_in_short(card.text), chips=chips, stacked=True)


def _in_short(text: str) -> str:
    return "summary" if text.startswith("[") else _SHORT.get(text, text)

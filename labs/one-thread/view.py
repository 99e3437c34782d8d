"""The general picture, with a thread's messages one below another, as in a chat."""

from statelab.draw.diagram import Card, Diagram, Key
from statelab.draw.view import View
from statelab.programs.lab import State

from .model import OneThread


class OneThreadView(View[State]):
    lab: OneThread

    def cards(self) -> Diagram:
        drawn = super().cards()
        drawn.cards = list(map(self._in_the_story, drawn.cards))
        names = [Key("card", "a question", "Q1"), Key("card", "its answer", "A1")]
        if self.lab.params.summariser:
            names.append(Key("card", "their summary", "[Q1 A1]"))
        drawn.legend = [*names, *drawn.legend[1:]]
        return drawn

    def diagram(self) -> Diagram:
        drawn = super().diagram()
        labels = {"#thread": "Lock", "/busy": "Busy with"}
        drawn.lanes = [lane._replace(label=labels.get(lane.id, lane.label)) for lane in drawn.lanes]
        return drawn

    def opening(self) -> str:
        return "The user has two questions. Q1 starts Run 1, and Q2 starts Run 2."

    def _in_the_story(self, card: Card) -> Card:
        step = self.timeline.steps[card.step]
        if card.lane == step.actor and step.action == "load":
            loaded = " ".join(step.snapshot["thread"]) or "empty"
            return card._replace(caption="Load", text=loaded)
        return card._replace(stacked=True)

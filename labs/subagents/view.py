"""The general picture, with what each subagent holds drawn on its cards."""

from statelab.core.words import counted
from statelab.draw.diagram import Card, Chip, Diagram, Key
from statelab.draw.view import View
from statelab.programs.lab import State

from .model import Subagents
from .words import VERSIONS, handed_back, items


class SubagentsView(View[State]):
    lab: Subagents

    @property
    def key(self) -> str:
        return "notes" if self.lab.params.work == "list" else "files"

    def cards(self) -> Diagram:
        drawn = super().cards()
        drawn.cards = [self._with_contents(card) for card in drawn.cards]
        drawn.lanes = [
            lane._replace(note="the parent's") if lane.id == f"/{self.key}" else lane
            for lane in drawn.lanes
        ]
        return drawn

    def diagram(self) -> Diagram:
        drawn = super().diagram()
        if self.key == "notes":  # A list doubles whether or not the copy is stale.
            drawn.threads = [thread._replace(stale_at=None) for thread in drawn.threads]
            drawn.legend = [key for key in drawn.legend if key.sample in ("card", "thread")]
        else:
            drawn.cards = [c._replace(chips=list(map(_in_words, c.chips))) for c in drawn.cards]
            drawn.legend = [Key("card", "old+A in the code", VERSIONS["old+A"]), *drawn.legend[1:]]
        return drawn

    def opening(self) -> str:
        return {
            "two_files": "The parent asks subagent A to edit app, and subagent B to edit docs.",
            "one_file": "The parent asks both subagents to edit app.",
            "list": "The parent has one note, the task. It asks each subagent to add a note.",
        }[self.lab.params.work]

    def summary(self) -> str:
        return {"edit_lost": "Nobody was told", "conflict": "The parent must decide"}.get(
            self.run.outcome.verdict, ""
        )

    def _with_contents(self, card: Card) -> Card:
        step = self.timeline.steps[card.step]
        tone, shared = self.tone(step.actor), items(step.snapshot[self.key])
        if card.lane == "/notes" and card.step:  # The whole list, however long it grows.
            had = len(self.timeline.steps[card.step - 1].snapshot["notes"])
            chips = [Chip(note, "plain") for note in shared[:had]]
            chips += [Chip(note, tone, source=(step.actor, card.step)) for note in shared[had:]]
            return card._replace(caption=counted(len(chips), "note"), chips=chips, stacked=True)
        if card.lane != step.actor:
            noun = "note" if self.key == "notes" else "file"
            return card._replace(caption=card.caption.replace("item", noun), stacked=True)
        if step.action == "report":
            return card

        held, own = shared, None
        if step.action != "copy":
            variables = self.variables(step.actor, card.step - (step.action == "hand_back"))
            result, file = handed_back(variables), variables.get("file")
            own = items({file: result[file]} if file else result)[-1]
            held = [own] if step.action == "edit" else items(result)
        chips = [Chip(text, tone if text == own else "plain") for text in held]
        return card._replace(text="", caption=card.text, chips=chips, stacked=True)


def _in_words(chip: Chip) -> Chip:
    file, colon, version = chip.text.rpartition(": ")
    return chip._replace(text=file + colon + VERSIONS.get(version, version))

"""A replay that was not computed here, drawn from nothing but what its file says."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Harm, Lab, Move, Outcome, Verdict
from statelab.core.params import Params
from statelab.core.runner import Run
from statelab.draw import panels
from statelab.draw.diagram import Diagram, Lane, Tone
from statelab.draw.markup import Child
from statelab.draw.view import View
from statelab.replays.labels import Labels, faults_of
from statelab.replays.verification import Checked


class RecordedView(View[int]):
    def __init__(self, checked: Checked, tones: Mapping[str, Tone]) -> None:
        super().__init__(_tape(checked))
        self.checked = checked
        self._tones = tones

    def tone(self, actor: str) -> Tone:
        return self._tones.get(actor) or super().tone(actor)

    def diagram(self) -> Diagram:
        drawn = super().diagram()
        drawn.lanes = drawn.lanes or [Lane("", "No steps")]
        return drawn

    def details(self) -> Child:
        # The page's form cannot be relied on to show these: its lab may refuse them.
        params = panels.snapshot([self.checked.replay.params], "Parameters in the file")
        return super().details(), params

    def opening(self) -> str:
        return "This is the opening state, as the file records it."

    def summary(self) -> str:
        return "As recorded, not computed."


def warning(checked: Checked) -> str:
    """What to tell whoever is looking at a replay that did not verify."""
    if checked.status == "altered":
        return f"This file has been altered, and is shown as recorded. {checked.reason}"
    return f"This file is shown as recorded, unverified. {checked.reason}"


def _tape(checked: Checked) -> Run[int]:
    """The file as the run of a lab whose state is a step number, so that any view can draw it."""
    replay, labels = checked.replay, Labels(checked.lab)
    schedule = [step.actor for step in replay.steps]
    cast = [*(checked.lab.actors if checked.lab else ()), *schedule]
    verdict = replay.outcome.verdict
    # Never without a fault, because green would vouch for the file.
    harms = faults_of(checked) or {verdict: None}

    class Tape(Lab[Params, int]):
        id = replay.lab
        parameters = Params
        actors: ClassVar = {actor: labels.actor(actor) for actor in cast}
        verdicts: ClassVar = {v: Verdict(labels.verdict(v), "") for v in (verdict, *harms)}
        metric_labels: ClassVar = {name: labels.metric(name) for name in replay.outcome.metrics}

        def initial(self) -> int:
            return 0

        def enabled(self, state: int) -> Sequence[str]:
            return schedule[state : state + 1]

        def step(self, state: int, actor: str) -> int:
            return state + 1

        def outcome(self, state: int) -> Outcome:
            return Outcome(verdict, replay.outcome.metrics)

        def faults(self, outcome: Outcome) -> Mapping[str, Harm | None]:
            return harms

        def snapshot(self, state: int) -> JsonObject:
            return replay.steps[state - 1].state if state else replay.initial

        def describe(self, before: int, actor: str, after: int) -> Move:
            return Move(replay.steps[before].action, replay.steps[before].text)

    return Run(Tape(Params()), schedule, range(len(schedule) + 1))

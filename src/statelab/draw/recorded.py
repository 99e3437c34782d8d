"""A replay that was not computed here, drawn from nothing but what its file says."""

from collections.abc import Mapping
from functools import cached_property

from statelab.core.timeline import Result, Step, Timeline
from statelab.core.words import counted
from statelab.draw import panels
from statelab.draw.diagram import Diagram, Key, Tone
from statelab.draw.markup import Child, tag
from statelab.draw.timeline_view import TimelineView
from statelab.replays.verification import CheckedReplay

_STEPS_AT_EACH_END = 32


class RecordedView(TimelineView):
    def __init__(self, checked: CheckedReplay, tones: Mapping[str, Tone]) -> None:
        super().__init__(_timeline(checked))
        self.checked = checked
        self._tones |= tones

    def is_folded(self, step: int) -> bool:
        return step not in self._unfolded

    @cached_property
    def _unfolded(self) -> dict[int, None]:
        """The steps to show.

        A program's "run" steps are folded, and so is the middle of a long run.
        """
        steps, is_program = self.timeline.steps, self.checked.replay.program is not None
        kept = [step.number for step in steps if not (is_program and step.action == "run")]
        if len(kept) > 2 * _STEPS_AT_EACH_END and is_program:
            del kept[_STEPS_AT_EACH_END:-_STEPS_AT_EACH_END]
        return dict.fromkeys(kept)

    def cards(self) -> Diagram:
        drawn = super().cards()
        if folded := len(drawn.steps) - len(self._unfolded):
            drawn.steps = [*self._unfolded]
            drawn.cards = [card for card in drawn.cards if card.step in self._unfolded]
            used = {card.lane for card in drawn.cards}
            drawn.lanes = [lane for lane in drawn.lanes if lane.id in used] or drawn.lanes[:1]
            note = Key("dashed", f"{counted(folded, 'step')} folded away", "…")
            drawn.legend = [*drawn.legend, note]
        return drawn

    def details(self) -> Child:
        # The settings are listed here, because the lab may refuse them, and then the page's form
        # cannot show them.
        params = panels.snapshot([self.checked.replay.params], "Settings in the file")
        program = program_panels(self.checked)
        return super().details(), params if program is None else program

    def opening(self) -> str:
        return "This is the opening state, as the file records it."

    def summary(self) -> str:
        return "As recorded, not computed."


def program_panels(*files: CheckedReplay) -> Child:
    """The code that one replay holds, or two that are compared, as text."""
    texts = [file.replay.program for file in files if not file.run]
    if not any(texts):
        return None
    if len(set(texts)) == 1:
        return panels.panel("Program in the file", tag("pre.json", texts[0]))
    titles = "Program of the baseline", "Program of the other run"
    pairs = zip(titles, texts, strict=True)
    return tag("div.panels.even", (panels.panel(t, tag("pre.json", text)) for t, text in pairs))


def _timeline(checked: CheckedReplay) -> Timeline:
    replay, labels = checked.replay, checked.labels
    steps = [Step(0, snapshot=replay.initial)]
    steps += [Step(n, s.actor, s.action, s.text, s.state) for n, s in enumerate(replay.steps, 1)]
    moved = [step.actor for step in replay.steps]
    actors = {a: labels.actor(a) for a in (*(checked.lab.actors if checked.lab else ()), *moved)}
    # The result always has a fault, because a green verdict would say that the file is right.
    faults = checked.faults or {replay.outcome.verdict: None}
    result = Result(
        " + ".join(map(labels.verdict, faults)),
        list(faults.values()),
        [(labels.metric(n), labels.metric_value(v)) for n, v in replay.outcome.metrics.items()],
    )
    return Timeline(replay.lab, actors, steps, result, absent=actors.keys() - moved)


def warning(checked: CheckedReplay) -> str:
    """What to tell whoever is looking at a replay that did not verify."""
    if checked.status == "altered":
        return f"This file has been altered, and is shown as recorded. {checked.reason}"
    return f"This file is shown as recorded, unverified. {checked.reason}"

"""How a timeline looks. Every other view starts from this one, and overrides what it likes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import cycle
from typing import ClassVar
from xml.etree.ElementTree import Element

from statelab.core.timeline import Step, Timeline
from statelab.core.words import listing, shorten
from statelab.draw import panels
from statelab.draw.causes import add_causes
from statelab.draw.deadlock import Waits, circle_of_waiting
from statelab.draw.diagram import ACTOR_TONES, Diagram, Lane, Tone
from statelab.draw.general import general_cards
from statelab.draw.history import victim_of
from statelab.draw.markup import Child, tag
from statelab.draw.swimlane import Swimlane
from statelab.draw.things import Things
from statelab.draw.timing import Span, during

_SPREAD_BESIDE_THINGS = 520


class TimelineView:
    step_seconds: float = 2.5
    #: Actors not named here take the colours in turn.
    tones: ClassVar[Mapping[str, Tone]] = {}

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.last_step = timeline.steps[-1].number
        in_turn = zip(timeline.actors, cycle(ACTOR_TONES))
        self._tones = {**dict(in_turn), **self.tones}
        for actor in timeline.actors.keys() - self.tones.keys():
            if (victim := victim_of(actor)) and victim in timeline.actors:
                self._tones[actor] = self._tones[victim]

    def tone(self, actor: str) -> Tone:
        return self._tones.get(actor, "plain")

    def lane(self, actor: str, note: str = "") -> Lane:
        return Lane(actor, shorten(self.timeline.actors[actor], 22), self.tone(actor), note)

    def cards(self) -> Diagram:
        """The diagram's lanes and cards, with nothing between them yet."""
        actors = (actor for actor in self.timeline.actors if actor not in self.timeline.absent)
        return general_cards(list(map(self.lane, actors)), self.timeline.steps)

    def diagram(self) -> Diagram:
        drawn = self.cards()
        add_causes(drawn, self.timeline, self.tone)
        return drawn

    def layout(self) -> str:
        """The name of the layout. Views with the same name have the same slots."""
        return f"{type(self).__name__} of {self.timeline.subject}{', things' * self._has_things}"

    def banner(self) -> Child:
        """What stands beside the sentence."""
        waiting = panels.verdict("waiting", "Verdict", "at the end of the run")
        ended = panels.verdict(self.severity(), self.timeline.result.verdict, self.summary())
        return during(Span(0, self.last_step), waiting), during(Span(self.last_step), ended)

    def severity(self) -> str:
        faults = self.timeline.result.faults
        return panels.severity(faults) if faults else "good"

    def things(self) -> Child:
        """What a person would see at each step, or None. Its height is the same at every step."""
        if not self._has_things:
            return None
        return tag("div.things", self._circle, Things(self.timeline, self.tone).boxes())

    def waits(self) -> Waits:
        return {}

    @cached_property
    def _circle(self) -> Element | None:
        return circle_of_waiting(self.timeline, self.waits(), self.tone)

    @property
    def _has_things(self) -> bool:
        return bool(self.timeline.things) or self._circle is not None

    def code(self) -> Child:
        """The actors' code, if they have any."""
        return None

    def picture(self) -> Child:
        """What stands between the sentence and the transport."""
        things = self.things()
        if things is None:
            return Swimlane(self.diagram()).figure()
        box = {"role": "group", "aria_label": "What a person would see", "tabindex": "0"}
        pane = tag("div.things-pane", things, data_slot="things", **box)
        return pane, Swimlane(replace(self.diagram(), spread=_SPREAD_BESIDE_THINGS)).figure()

    def details(self) -> Child:
        """What stands below the transport."""
        return tag(
            "div.panels",
            self.snapshot(),
            self.trace(),
            panels.metrics(self.timeline.result.metrics, self.last_step),
        )

    def snapshot(self) -> Element:
        return panels.snapshot([step.snapshot for step in self.timeline.steps])

    def trace(self) -> Element:
        """The steps so far, newest first."""

        def row(step: Step) -> Element:
            cells = tag("span.number", step.number), tag("span", self.trace_entry(step))
            item = tag(f"li.tone-{self.tone(step.actor)}", cells, data_at=step.number)
            return during(Span(step.number), item)

        rows = (row(step) for step in reversed(self.timeline.steps) if step.number)
        waiting = panels.empty("Each step will be listed here.", until=1)
        return panels.panel("Trace", waiting, tag("ol.trace", rows), follow=True)

    def trace_entry(self, step: Step) -> Child:
        return step.text

    def opening(self) -> str:
        """The sentence at step 0."""
        return "Nothing has happened yet."

    def summary(self) -> str:
        """A few words beside the verdict."""
        harms = [str(harm) for harm in self.timeline.result.faults if harm]
        return listing(harms).capitalize() if harms else ""

    def seconds(self, step: Step) -> float:
        """How long the player takes to reach a step from the one before, at normal speed."""
        return self.step_seconds

    def is_folded(self, step: int) -> bool:
        """A folded step has no column in the diagram, and the player passes over it."""
        return False

    def readout(self, step: int) -> str:
        return f"{step} / {self.last_step}"

    def clocks(self, step: int) -> dict[str, int]:
        """The step to show under each `data-clock`, if the markup does not count frames."""
        return {}

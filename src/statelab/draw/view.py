"""How a run looks. This general view serves any lab; a lab's view.py overrides what it likes."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from statelab.core.jsontext import JsonObject
from statelab.core.params import Params
from statelab.core.runner import Run
from statelab.core.words import listing, shorten
from statelab.draw import panels
from statelab.draw.diagram import ACTOR_TONES, Diagram, Lane, Tone
from statelab.draw.general import general_diagram
from statelab.draw.markup import Child, tag
from statelab.draw.swimlane import Swimlane

S = TypeVar("S", bound=Hashable)


class Input(NamedTuple):
    """Something that the reader did in a view's own form."""

    #: The mark of the frame that was showing.
    mark: int
    action: str
    field: str
    value: str
    #: Whether this goes on with the typing before it. That move is then withdrawn first.
    continues: bool = False


class Reader(NamedTuple):
    """Whose moves come from a view's own form, and the parameter that holds them."""

    actor: str
    parameter: str


class Export(NamedTuple):
    """A further file that a run can be saved as."""

    label: str
    suffix: str


class View(Generic[S]):
    #: After a change of settings the new run plays from the start, waits there, or stays put.
    on_change: ClassVar[Literal["play", "wait", "stay"]] = "wait"
    step_seconds: ClassVar[float] = 2.5
    #: Actors not named here take the colours in turn.
    tones: ClassVar[Mapping[str, Tone]] = {}
    reader: ClassVar[Reader | None] = None
    exports: ClassVar[Mapping[str, Export]] = {}

    def __init__(self, run: Run[S]) -> None:
        self.run = run
        self.lab = run.lab
        self.last_step = len(run.schedule)
        self.snapshots = [run.lab.snapshot(state) for state in run.states]

    def tone(self, actor: str) -> Tone:
        actors = list(self.lab.actors)
        position = actors.index(actor) if actor in actors else len(actors)
        return self.tones.get(actor, ACTOR_TONES[position % len(ACTOR_TONES)])

    def lane(self, actor: str, note: str = "") -> Lane:
        return Lane(actor, shorten(self.lab.actors.get(actor, actor), 22), self.tone(actor), note)

    def diagram(self) -> Diagram:
        """A lane for each actor, around one for each entry of the snapshot."""
        able = {actor for state in self.run.states for actor in self.lab.enabled(state)}
        actors = dict.fromkeys([*self.lab.actors, *self.run.schedule])
        lanes = [self.lane(actor) for actor in actors if actor in able]
        return general_diagram(lanes, self.run.steps, self.snapshots)

    def picture(self) -> Child:
        """What stands between the sentence and the transport."""
        return Swimlane(self.diagram()).figure()

    def details(self) -> Child:
        """What stands below the transport."""
        rows = [(self.lab.metric_label(m), value) for m, value in self.run.outcome.metrics.items()]
        return tag(
            "div.panels",
            panels.snapshot(self.snapshots),
            panels.trace(self.run.steps, self.tone),
            panels.metrics(rows, self.last_step),
        )

    def opening(self) -> str:
        """The sentence at step 0."""
        return "Nothing has happened yet."

    def summary(self) -> str:
        """A few words beside the verdict."""
        harms = [str(harm) for harm in self.lab.faults(self.run.outcome).values() if harm]
        return listing(harms).capitalize() if harms else ""

    def durations(self) -> Sequence[float]:
        """The seconds that lead up to each step, at normal speed."""
        return [self.step_seconds] * self.last_step

    def readout(self, step: int) -> str:
        return f"{step} / {self.last_step}"

    def decided_by_schedule(self) -> Mapping[str, str]:
        """The settings that the chosen schedule overrules, and the value that it gives each."""
        return {}

    def mark(self, step: int) -> int:
        """Where a step is in the story, in a way that the reader's own moves do not shift."""
        return step

    def fields(self, step: int) -> JsonObject:
        """The text of each control in the view's own form, or None where it is absent."""
        return {}

    @classmethod
    def absorb(cls, params: Any, done: Input) -> Params:
        """The parameters once the reader has done something in the view's own form."""
        raise NotImplementedError

    def export(self, name: str) -> str:
        """The text of one of `exports`."""
        raise NotImplementedError


AnyView = View[Any]

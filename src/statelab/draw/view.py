"""How a lab's run looks. This serves any lab; a lab's view.py overrides what it likes."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from statelab.core.runner import Run
from statelab.draw.code import CodePanel
from statelab.draw.diagram import Diagram
from statelab.draw.general import add_waits, hide_results
from statelab.draw.markup import Child
from statelab.draw.timeline_view import TimelineView
from statelab.programs.lab import Program
from statelab.programs.link import playground_link
from statelab.programs.listing import Listing, listing_of
from statelab.programs.standalone import standalone_text, without_annotations

S = TypeVar("S", bound=Hashable)


class Export(NamedTuple):
    """A further file that a run can be saved as."""

    label: str
    suffix: str


class View(TimelineView, Generic[S]):
    #: After a change of settings the new run plays from the start, waits there, or stays put.
    on_change: ClassVar[Literal["play", "wait", "stay"]] = "wait"
    exports: ClassVar[Mapping[str, Export]] = {}
    #: For the button that makes a move, where its action is unclear or would give its result away.
    move_words: ClassVar[Mapping[str, str]] = {}
    #: False where a learner's function has taken the place of the rules that the code shows.
    shows_code = True

    def __init__(self, run: Run[S]) -> None:
        timeline = run.timeline()
        if isinstance(run.lab, Program):
            # An actor that waits from start to end needs a lane, to show what it waits for.
            timeline = timeline._replace(absent={*timeline.absent} - run.lab.rules.trees.keys())
        super().__init__(timeline)
        self.run = run
        self.lab = run.lab

    def listing(self) -> Listing | None:
        """The code to show beside the picture. A state machine's view can `follow` a program."""
        lab = self.lab
        if not isinstance(lab, Program):
            return None
        listing = listing_of(lab, self.run.states)  # type: ignore[arg-type]
        if lab.program_text:  # It is the reader's own, and in their hands already.
            return listing
        code = {
            actor: [{line: without_annotations(text) for line, text in b.items()} for b in blocks]
            for actor, blocks in listing.code.items()
        }
        return listing._replace(code=code, program=standalone_text(lab.rules.world))

    def cards(self) -> Diagram:
        drawn, lab = super().cards(), self.lab
        if isinstance(lab, Program):
            states: Sequence[Any] = self.run.states
            waits = {
                actor: [lab.waits(s, actor) and lab.place(s, actor).next.key for s in states]
                for actor in lab.rules.trees
            }
            add_waits(drawn, waits)
        hide_results(drawn)
        return drawn

    def variables(self, actor: str, step: int) -> Mapping[str, Any]:
        """Those of a program's actor, after a step."""
        lab: Any = self.lab
        place = lab.place(self.run.states[step], actor)
        found: Mapping[str, Any] = lab.rules.trees[actor].look(place.parent, place.answer).variables
        return found

    def code(self, *, with_link: bool = False) -> Child:
        listing = self._listing
        if listing is None:
            return None
        text = with_link and listing.program
        link = playground_link(text, self.lab.id.replace("-", "_")) if text else None
        return CodePanel(listing, self.timeline.actors, self.tone).draw(link)

    def picture(self) -> Child:
        return super().picture(), self.code(with_link=True)

    def layout(self) -> str:
        return super().layout() + (", with code" if self._listing else "")

    @cached_property
    def _listing(self) -> Listing | None:
        return self.listing() if self.shows_code else None

    def summary(self) -> str:
        if not isinstance(self.lab, Program):
            return super().summary()
        failure = self.lab.failure(self.run.states[-1])  # type: ignore[arg-type]
        return failure.message if failure else ""

    def decided_by_schedule(self) -> Mapping[str, str]:
        """The settings that the chosen schedule overrules, and the value that it gives each."""
        return {}

    def export(self, name: str) -> str:
        """The text of one of `exports`."""
        raise NotImplementedError


AnyView = View[Any]

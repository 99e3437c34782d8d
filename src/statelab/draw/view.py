"""How a lab's run looks. This serves any lab; a lab's view.py overrides what it likes."""

from collections.abc import Container, Hashable, Mapping
from functools import cached_property
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar
from xml.etree.ElementTree import Element

from statelab.core.runner import Run
from statelab.draw import panels
from statelab.draw.code import CodePanel
from statelab.draw.deadlock import Waits
from statelab.draw.diagram import Diagram
from statelab.draw.general import add_waits, hide_results
from statelab.draw.markup import Child, tag
from statelab.draw.tasks import shown_steps, task_diagram
from statelab.draw.timeline_view import TimelineView
from statelab.draw.timing import Span, during
from statelab.programs.asyncio_lab import AsyncioProgram
from statelab.programs.lab import Program
from statelab.programs.listing import Listing, playground_link
from statelab.programs.worlds.standalone import without_annotations

S = TypeVar("S", bound=Hashable)


class Export(NamedTuple):
    """A further file that a run can be saved as."""

    label: str
    suffix: str


class View(TimelineView, Generic[S]):
    #: After a change of settings the new run plays from the start, waits there, or keeps its step.
    on_change: ClassVar[Literal["play", "wait", "stay"]] = "wait"
    exports: ClassVar[Mapping[str, Export]] = {}
    #: Labels for the buttons that make moves, where an action's name is unclear or would reveal its
    #: result.
    move_words: ClassVar[Mapping[str, str]] = {}

    def __init__(self, run: Run[S]) -> None:
        timeline = run.timeline()
        self._program: Program[Any] | None = run.lab if isinstance(run.lab, Program) else None
        #: The account of a run of plain asyncio.
        self.story = run.lab.story(run.states[-1]) if isinstance(run.lab, AsyncioProgram) else None
        #: At each state of a program's run, what each actor will do next.
        self._pending = [*map(self._program.pending, run.states)] if self._program else []
        # An actor that waits from start to end needs a lane, to show what it waits for.
        timeline = timeline._replace(absent={*timeline.absent}.difference(*self._pending))
        super().__init__(timeline)
        self.run = run
        self.lab = run.lab

    @classmethod
    def move_label(cls, action: str) -> str:
        return cls.move_words.get(action, action.replace("_", " "))

    def bar_label(self, step: int) -> str:
        """The words on a step's bar, in a figure's time line."""
        return self.move_label(self.timeline.steps[step].action)

    def listing(self) -> Listing | None:
        """The code to show beside the picture. A state machine's view can `follow` a program."""
        if not (program := self._program):
            return None
        listing = program.listing(self.run.states)
        if program.program_text:  # The reader wrote this program, so it needs no link to a copy.
            return listing
        if self.story:
            return listing._replace(program=program.standalone_text())
        code = {
            actor: [{line: without_annotations(text) for line, text in b.items()} for b in blocks]
            for actor, blocks in listing.code.items()
        }
        return listing._replace(code=code, program=program.standalone_text())

    def waits(self) -> Waits:
        waits: dict[str, list[str]] = {}
        for step, actors in enumerate(self._pending):
            for actor, pending in actors.items():
                keys = waits.setdefault(actor, [""] * len(self._pending))
                keys[step] = pending.key if pending.blocked else ""
        return waits

    def cards(self) -> Diagram:
        drawn = super().cards()
        add_waits(drawn, self.waits())
        hide_results(drawn)
        return drawn

    def diagram(self) -> Diagram:
        return (
            task_diagram(self.story, self.timeline, self.tone) if self.story else super().diagram()
        )

    def snapshot(self) -> Element:
        if not self.story or self.story.is_lab:
            return super().snapshot()
        values = [self.story.values(step) for step in range(self.last_step + 1)]
        rows = [*dict.fromkeys(name for texts in values for name in texts)]
        lines = [
            {
                (row,): f"{n} = {at[n]}" if n in at else f"{n} is missing"
                for row, n in enumerate(rows)
            }
            for at in values
        ]
        shown = panels.json_lines(lines) if rows else panels.empty("None were seen.", until=None)  # type: ignore[arg-type]
        return panels.panel("Shared values", shown, follow=True)

    def is_folded(self, step: int) -> bool:
        return step not in self._unfolded

    @cached_property
    def _unfolded(self) -> Container[int]:
        return (
            {*shown_steps(self.story, self.timeline)} if self.story else range(self.last_step + 1)
        )

    def variables(self, actor: str, step: int) -> Mapping[str, Any]:
        """The local variables of a program's actor after a step."""
        return self._program.variables(self.run.states[step], actor) if self._program else {}

    def code(self, *, with_link: bool = False) -> Child:
        listing = self._listing
        if listing is None:
            return None
        text = with_link and listing.program
        link = playground_link(text, self.lab.id.replace("-", "_")) if text else None
        return CodePanel(listing, self.timeline.actors, self.tone).draw(link)

    def picture(self) -> Child:
        return super().picture(), self.advice(), self.code(with_link=True)

    def advice(self) -> Child:
        """What makes a failure of the reader's own asyncio happen outside statelab."""
        if not (isinstance(self.lab, AsyncioProgram) and self.lab.program_text):
            return None
        words = tag("span", self.lab.advice(self.run.states[-1]))
        return tag("p.advice", during(Span(self.last_step), words), data_slot="advice")

    def layout(self) -> str:
        return (
            super().layout()
            + (", with code" if self._listing else "")
            + ", plain" * bool(self.story)
        )

    @cached_property
    def _listing(self) -> Listing | None:
        return self.listing()

    def summary(self) -> str:
        failure = self._program and self._program.failure(self.run.states[-1])
        return failure.message if failure else super().summary()

    def decided_by_schedule(self) -> Mapping[str, str]:
        """The settings that the chosen schedule overrules, and the value that it gives each."""
        return {}

    def export(self, name: str) -> str:
        """The text of one of `exports`."""
        raise NotImplementedError


AnyView = View[Any]

"""The steps, findings, doubts and notes that a reader collects for an inspection."""

from collections.abc import Hashable, Iterable

from statelab.authoring.teaching import Lessons, Topic
from statelab.core.differences import Change
from statelab.core.jsontext import Json
from statelab.core.timeline import Step, Write
from statelab.core.words import counted
from statelab.traces.inspection import CHECK_THE_CODE, Doubt, Finding, Inspection, Kind, Source
from statelab.traces.words import brief


class Log:
    def __init__(self, lessons: Lessons) -> None:
        self.steps: list[Step] = []
        self.findings: list[Finding] = []
        #: How many writes were checked against the work of others.
        self.checked = 0
        self._lessons = lessons
        self.doubts: dict[Hashable, Doubt] = {}
        self._notes: dict[str, None] = {}

    @property
    def now(self) -> int:
        """The number of the latest step."""
        return len(self.steps)

    def actor(self, step: int) -> str:
        return self.steps[step - 1].actor

    def step(
        self,
        actor: str,
        action: str,
        deed: str,
        changes: Iterable[Change] = (),
        writes: Iterable[Write] = (),
    ) -> None:
        """Add a step. A write is kept only if its key shows no change, which would say the same."""
        made = tuple(changes)
        changed = {change.path[:1] for change in made}
        unseen = tuple(write for write in writes if write.path[:1] not in changed)
        text = f"{actor} {deed}."
        self.steps.append(Step(self.now + 1, actor, action, text, changes=made, writes=unseen))

    def find(
        self,
        kind: Kind,
        path: str,
        actors: list[str],
        text: str,
        lost: Json,
        topic: Topic | None,
        *,
        proved: bool = False,
        step: int = 0,
    ) -> None:
        """Report a fault, by default at the latest step. It is an error only if it is proved."""
        facts = kind, path, step or self.now, tuple(actors), text, lost
        self.findings.append(Finding(*facts, *self._links(topic), "error" if proved else "warning"))

    def doubt(
        self, why: str, advice: str, topic: Topic | None = None, about: Hashable = ()
    ) -> None:
        """Say that the trace could hide a fault. The same advice `about` one thing comes once."""
        self.doubts.setdefault((advice, about), Doubt(why, advice, self._links(topic)[0]))

    def note(self, text: str) -> None:
        """Say something once, however often it comes up."""
        self._notes[text] = None

    def pass_over(self, count: int, noun: str, why: str) -> None:
        if count:
            self.note(f"Passed over {counted(count, noun)} {why}.")

    def finish(self, source: Source, initial: Json, final: Json, fuller: str) -> Inspection:
        """`fuller` says what to save instead of a trace that shows nothing to check."""
        if not (self.checked or self.doubts or any(f.is_about_a_write for f in self.findings)):
            self.doubt("This trace shows no write that could be checked.", fuller)
        findings = sorted(self.findings, key=lambda finding: (finding.step, finding.path))
        doubts = list(self.doubts.values())
        notes = [*(f"{doubt.why} {doubt.advice}" for doubt in doubts), *self._notes]
        if doubts or any(finding.severity == "warning" for finding in findings):
            notes.append(CHECK_THE_CODE)
        return Inspection(source, self.steps, findings, notes, final, initial, doubts, self.checked)

    def _links(self, topic: Topic | None) -> tuple[str, str]:
        lesson = self._lessons.get(topic or "")
        return (lesson["fault"], lesson["fix"]) if lesson else ("", "")


# Work that was left undone is a warning, because it does not show that a write was lost.
def report_call(log: Log, tool: str, step: int, path: str = "") -> None:
    text = (
        f"The call to {brief(tool) or 'a tool'} never got its result, though the tool may have "
        "acted. Unless a person or the client still answers it, the model may refuse the next turn."
    )
    log.find("unanswered", path, [log.actor(step)], text, None, "unanswered_call", step=step)


def report_run(log: Log, how: str, step: int) -> None:
    text = f"The run {how}. The state may hold only a part of its work."
    log.find("unfinished", "", [log.actor(step)], text, None, None, step=step)


def doubt_ending(log: Log, sign: str) -> None:
    """The trace stops inside a run, and cannot show whether the run stopped there too."""
    advice = "If it was only paused or still at work, save the trace again when it has ended."
    log.doubt(f"The run never finished: {sign}.", advice)

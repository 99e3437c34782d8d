"""Where a reader puts what it sees, on the way to an inspection."""

from collections import Counter
from collections.abc import Hashable, Iterable

from statelab.authoring.teaching import Lessons, Topic
from statelab.core.differences import Change
from statelab.core.jsontext import Json
from statelab.core.timeline import Step, Write
from statelab.core.words import counted
from statelab.traces.inspection import CHECK_THE_CODE, Doubt, Finding, Inspection, Kind, Source


class Log:
    def __init__(self, lessons: Lessons) -> None:
        self.steps: list[Step] = []
        self.findings: list[Finding] = []
        #: How many writes were checked against the work of others.
        self.checked = 0
        self._lessons = lessons
        self.doubts: dict[Hashable, Doubt] = {}
        self._notes: dict[str, None] = {}
        self._passed_over: Counter[tuple[str, str]] = Counter()

    @property
    def now(self) -> int:
        """The number of the latest step."""
        return len(self.steps)

    def step(
        self,
        actor: str,
        action: str,
        deed: str,
        changes: Iterable[Change] = (),
        writes: Iterable[Write] = (),
    ) -> None:
        """Of the `writes`, it keeps those to keys that show no change."""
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
        """Say that the trace could hide a fault: once for each piece of advice `about` a thing."""
        self.doubts.setdefault((advice, about), Doubt(why, advice, self._links(topic)[0]))

    def note(self, text: str) -> None:
        """Say something once, however often it comes up."""
        self._notes[text] = None

    def pass_over(self, noun: str, why: str, count: int = 1) -> None:
        """Count something towards a note such as "Passed over 3 events of unknown type."."""
        self._passed_over[noun, why] += count

    def finish(self, source: Source, initial: Json, final: Json, fuller: str) -> Inspection:
        """`fuller` says what to save instead of a trace that shows nothing to check."""
        for (noun, why), number in (+self._passed_over).items():
            self.note(f"Passed over {counted(number, noun)} {why}.")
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

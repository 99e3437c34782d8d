"""Where a reader puts what it sees, on the way to an inspection."""

from collections import Counter
from collections.abc import Iterable

from statelab.core.differences import Change
from statelab.core.jsontext import Json
from statelab.core.timeline import Step, Write
from statelab.core.words import counted
from statelab.traces.findings import Finding
from statelab.traces.inspection import Inspection, Source


class Log:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.findings: list[Finding] = []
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

    def note(self, text: str) -> None:
        """Say something once, however often it comes up."""
        self._notes[text] = None

    def pass_over(self, noun: str, why: str, count: int = 1) -> None:
        """Count something towards a note such as "Passed over 3 events of unknown type."."""
        self._passed_over[noun, why] += count

    def finish(self, source: Source, initial: Json, final: Json) -> Inspection:
        for (noun, why), number in self._passed_over.items():
            if number:
                self.note(f"Passed over {counted(number, noun)} {why}.")
        findings = sorted(self.findings, key=lambda finding: (finding.step, finding.path))
        return Inspection(source, self.steps, findings, list(self._notes), final, initial)

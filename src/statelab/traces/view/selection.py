"""The part of a trace that the reader has asked to see."""

from bisect import bisect_right
from collections.abc import Sequence

from jsonpointer import unescape

from statelab.core.differences import Path
from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json
from statelab.core.timeline import Step, Timeline
from statelab.draw.diagram import ACTOR_TONES, Tone
from statelab.traces.inspection import Finding, Inspection
from statelab.traces.values import pointer
from statelab.traces.view.text import sentence


class Selection:
    """The steps that touch the keys matching `search`, and their findings of one `kind`.

    A position counts the selected steps. Position 0 is the opening state.
    """

    def __init__(self, inspection: Inspection, search: str = "", kind: str = "") -> None:
        self.inspection = inspection
        self.asked = search, kind
        self.keys = _matching(inspection, search.strip()) if search.strip() else None
        relevant = [finding for finding in inspection.findings if self._concerns(finding)]
        self.findings = [finding for finding in relevant if kind in ("", finding.kind)]
        self._findings_at: dict[int, list[Finding]] = {}
        for finding in relevant:
            self._findings_at.setdefault(finding.step, []).append(finding)
        #: The step at each position.
        self.numbers = [0] + [
            step.number
            for step in inspection.steps
            if step.number in self._findings_at or self._touches(step)
        ]
        agents = (actor for actor in inspection.actors if actor != "user")
        self._tones = {actor: ACTOR_TONES[n % len(ACTOR_TONES)] for n, actor in enumerate(agents)}

    def position(self, step: int) -> int:
        """The position of a step, or else of the last selected step before it."""
        return bisect_right(self.numbers, step) - 1

    def tone(self, actor: str) -> Tone:
        return self._tones.get(actor, "plain")

    def findings_at(self, step: Step) -> Sequence[Finding]:
        return self._findings_at.get(step.number, ())

    def timeline(self, start: int, stop: int) -> Timeline:
        """The steps between two positions, each with its snapshot."""
        numbers = self.numbers[start:stop]
        steps = list(map(self._shown, numbers, self.inspection.states_at(numbers)))
        return Timeline("a trace", {step.actor: step.actor for step in steps}, steps)

    def _shown(self, number: int, state: Json) -> Step:
        step = self.inspection.steps[number - 1] if number else Step(0)
        if self.keys is not None and isinstance(state, dict):
            state = {key: state[key] for key in self.keys if key in state}
        return step._replace(
            text=sentence(step.text),
            snapshot=state,
            changes=tuple(change for change in step.changes if self._covers(change.path)),
            writes=tuple(write for write in step.writes if self._covers(write.path)),
        )

    def _covers(self, path: Path) -> bool:
        return self.keys is None or not path or str(path[0]) in self.keys

    def _touches(self, step: Step) -> bool:
        return self.keys is None or any(self._covers(p.path) for p in step.changes + step.writes)

    def _concerns(self, finding: Finding) -> bool:
        if self._covers((unescape(finding.path.removeprefix("/").partition("/")[0]),)):
            return True
        # A delta that fails at one key loses what it wrote to the others.
        step = self.inspection.steps[finding.step - 1]
        return finding.kind == "patch_failed" and self._touches(step)


def _matching(inspection: Inspection, search: str) -> dict[str, None]:
    """The key with that name or pointer, or else every key that contains it, in order."""
    pointers = {key: pointer((key,)) for key in inspection.steps_by_key}
    part = search.casefold()
    keys = [key for key, path in pointers.items() if search in (key, path)] or [
        key for key, path in pointers.items() if part in path.casefold() or part in key.casefold()
    ]
    if not keys:
        raise StatelabError(f"No step writes a top-level key like {quote(search)}.")
    return dict.fromkeys(keys)

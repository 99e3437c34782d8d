"""What the inspector makes of a trace."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple, get_args

from statelab.core.display import Displayed
from statelab.core.errors import StatelabError
from statelab.core.jsontext import Json, write_json
from statelab.core.timeline import Step
from statelab.core.words import counted
from statelab.traces.values import apply

Source = Literal["adk", "langgraph", "agui"]

FRAMEWORKS: dict[Source, str] = {"adk": "ADK", "langgraph": "LangGraph", "agui": "AG-UI"}

#: What holds for the recorded writes of a trace with no findings.
_ESTABLISHED: dict[Source, str] = {
    "adk": "none erased another from a parallel branch or invocation",
    "langgraph": "none erased another from a parallel task or run",
    "agui": "every delta applied, no agent erased a person's delta in the same run",
}

CHECK_THE_CODE = (
    "A trace shows one schedule. To check the code itself, fake its model calls and run "
    "`statelab check agent.py`, which tries a LangGraph graph, an ADK agent or any asyncio "
    "script under every schedule."
)

# The number of states that are kept is fixed, so that memory stays in proportion to the trace.
_KEPT_STATES = 32

RunKind = Literal["unanswered", "unfinished", "mixed_runs"]
Kind = Literal["overwritten", "dropped", "duplicated", "patch_failed", RunKind]


class Finding(NamedTuple):
    kind: Kind
    path: str
    step: int
    #: The writers whose work was harmed, and then the writer that harmed it.
    actors: tuple[str, ...]
    text: str
    #: The values that are gone, or the operations of a dropped delta. Duplicating loses nothing.
    lost: Json
    #: Links relative to the site. They are empty if the site has no lab for the fault.
    explained_by: str
    fixed_by: str
    #: An error is proved by the trace. A warning is not.
    severity: Literal["error", "warning"]

    @property
    def is_about_a_write(self) -> bool:
        return self.kind not in get_args(RunKind)


class Doubt(NamedTuple):
    """A reason that the trace could hide a fault."""

    why: str
    #: What to save or change, so that a trace can tell.
    advice: str
    explained_by: str


@dataclass(frozen=True, repr=False)
class Inspection(Displayed):
    """Steps count from 1, so step `n` is `steps[n - 1]`. Treat every value as read-only."""

    source: Source
    steps: list[Step]
    findings: list[Finding]
    #: The doubts come first.
    notes: list[str]
    #: None when the trace cannot tell.
    final_state: Json = None
    initial_state: Json = None
    doubts: Sequence[Doubt] = ()
    writes_checked: int = 0

    def __repr__(self) -> str:
        steps = counted(len(self.steps), f"{self.framework} step")
        kinds = dict(Counter(finding.kind for finding in self.findings))
        found = f"findings {kinds}" if kinds else "no findings"
        return f"<Inspection of {steps}: {found}{'' if self.conclusive else ', inconclusive'}>"

    @property
    def framework(self) -> str:
        return FRAMEWORKS[self.source]

    @property
    def ok(self) -> bool:
        """Whether it found nothing worse than a warning."""
        return all(finding.severity == "warning" for finding in self.findings)

    @property
    def conclusive(self) -> bool:
        """False when the trace could hide a fault, or shows nothing to check."""
        return not self.doubts

    @property
    def assurance(self) -> str:
        """What a conclusive trace with no findings establishes, in one sentence."""
        return (
            f"Checked {counted(self.writes_checked, 'write')} that this trace records: "
            f"{_ESTABLISHED[self.source]}, no single write appended a recorded list to itself, "
            "and no recorded run broke off or left a tool call unanswered."
        )

    @cached_property
    def actors(self) -> list[str]:
        """In order of appearance."""
        return list(dict.fromkeys(step.actor for step in self.steps))

    @cached_property
    def steps_by_key(self) -> dict[str, list[int]]:
        """For each top-level key of the state, the steps that touch it."""
        index: dict[str, list[int]] = {}
        for step in self.steps:
            for key in dict.fromkeys(str(p.path[0]) for p in step.changes + step.writes if p.path):
                index.setdefault(key, []).append(step.number)
        return index

    def state_at(self, step: int) -> Json:
        """The state after a step, or None if the trace shows no state. Step 0 is the opening."""
        if not 0 <= step <= len(self.steps):
            raise StatelabError(f"There is no step {step}. Choose from 0 to {len(self.steps)}.")
        return self.states_at([step])[0]

    def states_at(self, steps: Sequence[int]) -> list[Json]:
        """The state after each of some steps, given in order."""
        start = max(step for step in self._kept_states if step <= steps[0])
        return self._replay(self._kept_states[start], [start, *steps])[1:]

    def to_json(self) -> str:
        return write_json(
            {
                "source": self.source,
                "steps": len(self.steps),
                "final_state": self.final_state,
                "findings": [finding._asdict() for finding in self.findings],
                "notes": self.notes,
                "conclusive": self.conclusive,
                "doubts": [doubt._asdict() for doubt in self.doubts],
                "writes_checked": self.writes_checked,
            }
        )

    @cached_property
    def _kept_states(self) -> dict[int, Json]:
        stops = range(0, len(self.steps) + 1, len(self.steps) // _KEPT_STATES + 1)
        return dict(zip(stops, self._replay(self.initial_state, stops), strict=True))

    def _replay(self, state: Json, steps: Sequence[int]) -> list[Json]:
        """The state after each of some steps, given that after the first."""
        return list(accumulate([state, *(self.steps[a:b] for a, b in pairwise(steps))], apply))

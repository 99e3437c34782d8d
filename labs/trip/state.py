"""What the trip lab remembers between steps."""

import json
from typing import Literal, NamedTuple

from .plan import Intent, Operations, Plan
from .policies import Defer

Result = Literal["applied", "held", "rejected", "rebased", "dismissed", "ignored", "skipped"]


class Draft(NamedTuple):
    """A patch in flight."""

    intent: Intent
    seen: str


class Pending(NamedTuple):
    """The agent's text, waiting for the person to accept or dismiss it."""

    intent: Intent
    kind: Defer


class Row(NamedTuple):
    """A line of the patch log."""

    path: str
    result: Result
    patch: str
    #: The person's text that this write destroyed.
    lost: str | None = None

    @classmethod
    def of(cls, path: str, result: Result, patch: Operations, lost: str | None = None) -> "Row":
        return cls(path, result, json.dumps(patch), lost)

    @property
    def operations(self) -> Operations:
        operations: Operations = json.loads(self.patch)
        return operations


class State(NamedTuple):
    plan: Plan = Plan()
    agent_moves: int = 0
    person_moves: int = 0
    your_moves: int = 0
    draft: Draft | None = None
    #: The paths that the person has written.
    edited: frozenset[str] = frozenset()
    pending: tuple[Pending, ...] = ()
    edits_lost: int = 0
    writes_held: int = 0
    writes_rejected: int = 0
    conflicts: int = 0
    #: What the latest step added to the log. The whole log is these, over a run.
    rows: tuple[Row, ...] = ()

    @property
    def scripted_steps(self) -> int:
        return self.agent_moves + self.person_moves

    @property
    def totals(self) -> dict[str, int]:
        names = ("edits_lost", "writes_held", "writes_rejected", "conflicts")
        return {name: getattr(self, name) for name in names}

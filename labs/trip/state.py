"""What the trip lab remembers between steps, and what it tells a conflict resolver."""

import json
from enum import Enum
from typing import Literal, NamedTuple

from .plan import Intent, Operations, Plan

Result = Literal["applied", "held", "rejected", "rebased", "dismissed", "ignored", "skipped"]


class Arrival(NamedTuple):
    """One of the agent's patches, at the moment that it reaches the shared state."""

    #: "title" or "note".
    kind: str
    #: What the patch would write, planned from the value that the agent saw.
    planned: str
    #: What the agent would write if it saw the current value.
    replanned: str
    #: Whether the field has changed since the agent saw it, so that a JSON Patch `test` fails.
    stale: bool
    #: Whether the person has edited this field.
    edited: bool


class Defer(Enum):
    """Keep the person's value, and show them the agent's text."""

    SUGGESTION = "suggestion"
    CONFLICT = "conflict"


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

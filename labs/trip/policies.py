"""Conflict resolvers. Each returns the field's new text, or a way to leave it to the person."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple


class Arrival(NamedTuple):
    """One of the agent's patches, at the moment that it reaches the shared state."""

    #: "title" or "note".
    kind: str
    #: What the agent has to say.
    text: str
    #: What the patch would write, planned from the value that the agent saw.
    planned: str
    #: What the agent would write if it saw the current value.
    replanned: str
    current: str
    #: Whether a JSON Patch `test` of the value that the agent saw now fails.
    stale: bool
    #: Whether the person has edited this field.
    edited: bool


class Defer(Enum):
    """Keep the person's value, and show them the agent's text."""

    SUGGESTION = "suggestion"
    CONFLICT = "conflict"


Resolver = Callable[[Arrival], str | Defer]


def last_writer_wins(patch: Arrival) -> str | Defer:
    return patch.planned


def ownership(patch: Arrival) -> str | Defer:
    if patch.edited:
        return Defer.SUGGESTION
    return patch.planned


def rebase(patch: Arrival) -> str | Defer:
    if not patch.stale:
        return patch.planned
    if patch.kind == "note":
        return patch.replanned
    return Defer.CONFLICT


RESOLVERS: dict[str, Resolver] = {
    resolver.__name__: resolver for resolver in (last_writer_wins, ownership, rebase)
}

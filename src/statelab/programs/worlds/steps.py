"""Put a program's step into words, and say what it touched."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from statelab.core.jsontext import Json
from statelab.core.lab import Move
from statelab.core.words import listing, shorten
from statelab.programs.engine import ProgramStep
from statelab.programs.runtime.values import as_python
from statelab.programs.worlds.rules import Contents, Operation, Rules

Label = Callable[[str], str]

_READS = ("get", "read", "wait")


class Turn(NamedTuple):
    actor: str
    #: The actor that this turn crashes, if it is a crash.
    victim: str | None
    #: What the actor or the victim had paused at.
    requested: Operation
    before: Contents
    after: Contents

    @property
    def operation(self) -> Operation:
        return Operation("crash") if self.victim else self.requested

    @property
    def wrote(self) -> bool:
        return self.before.revisions != self.after.revisions


def program_step(
    turns: Sequence[Turn], rules: Rules, label: Label, variables: Mapping[str, Any], printed: str
) -> ProgramStep:
    """The last of a run's turns so far."""
    turn = turns[-1]
    actor, (kind, key, text, _) = turn.victim or turn.actor, turn.operation
    before, after = rules.values(turn.before), rules.values(turn.after)
    value = json.loads(text) if text else after[key] if kind in (*_READS, "update") else None
    accepted = turn.wrote or kind not in ("put", "send")
    unseen = _unseen_writers(turns) if kind == "put" and accepted else []
    erased = [label(name) for name in dict.fromkeys(unseen)]

    sentence = f"{label(actor)} {_deed(turn, value, rules, erased)}"
    if printed.strip():
        sentence += f" It prints “{shorten(' '.join(printed.split()), 200)}”."
    move = Move(
        shorten(key, 40) or kind if kind == "think" else kind,
        sentence,
        read=[key] if kind in _READS else [],
        wrote=[key] if turn.wrote else [],
        refused=[] if accepted else [key],
        erased={key: len(unseen)},
        holds=dict(sorted(turn.after.locks)),
    )
    return ProgramStep(
        actor,
        label(actor),
        kind,
        key,
        value,
        accepted,
        erased,
        variables,
        before,
        after,
        move,
    )


def waiting_for(operation: Operation, contents: Contents, label: Label) -> str:
    if operation.kind == "wait":
        return f"waits for {operation.key} to meet its condition"
    holder = dict(contents.locks)[operation.key]
    return f"waits for the lock {operation.key}, which {label(holder)} holds"


def _unseen_writers(turns: Sequence[Turn]) -> list[str]:
    """The author of each write since the last turn's actor read the key, if they changed it."""
    *earlier, last = turns
    key, writers = last.operation.key, list[str]()
    has_read, seen = False, None
    for turn in earlier:
        if turn.victim == last.actor:
            has_read = False
        elif turn.operation.key != key:
            continue
        elif turn.actor == last.actor and (turn.wrote or turn.operation.kind in _READS):
            has_read, writers, seen = has_read or turn.operation.kind in _READS, [], turn.after
        elif turn.wrote:
            writers.append(turn.actor)
    if not (has_read and writers and seen):
        return []
    revisions = zip(last.before.revisions, last.after.revisions, strict=True)
    slot = [old != new for old, new in revisions].index(True)
    return writers if seen.values[slot] != last.before.values[slot] else []


def _deed(turn: Turn, value: Json, rules: Rules, erased: Sequence[str]) -> str:
    kind, key, _, option = turn.operation
    shown = as_python(value)
    revision = turn.before.revisions[rules.slots[key]] if key in rules.slots else None
    match kind:
        case "get":
            return f"reads {key}, and sees {shown}."
        case "read":
            return f"reads {key}, and sees {shown} at revision {revision}."
        case "wait":
            return f"finds that {key} is {shown}, which it was waiting for."
        case "put" if not turn.wrote:
            return (
                f"tries to write {shown} to {key}, and is refused: "
                f"the revision is {revision}, not {option}."
            )
        case "put" if erased:
            loss = f"Its read was stale, so this erases what {listing(erased)} wrote."
            return f"writes {shown} to {key}. {loss}"
        case "put":
            return f"writes {shown} to {key}."
        case "update" if turn.wrote:
            old = as_python(rules.values(turn.before)[key])
            return f"updates {key} from {old} to {shown}, in one step."
        case "update":
            return f"tries to update {key}, and its function raises."
        case "send" if turn.wrote:
            return f"sends {shown} to {key}."
        case "send":
            return f"sends {shown} to {key}, which has seen that key and ignores it."
        case "lock":
            return f"takes the lock {key}."
        case "unlock":
            return f"releases the lock {key}."
        case "crash":
            return (
                "crashes. It loses its variables and its locks, and will start again from the top."
            )
    return "thinks." if key == "think" else f"does slow work: {shorten(key, 80).rstrip('.')}."

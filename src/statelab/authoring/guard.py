"""Wrap an author's lab, and check every value that its methods return.

No build can try every setting, so a mistake may first show in a command or in a reader's browser.
It is reported there in the same words.
"""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from statelab.authoring.mistakes import mistake_at, reporting_mistakes
from statelab.core.errors import quote, suggest
from statelab.core.jsontext import JsonObject
from statelab.core.lab import AnyLab, Harm, Move, Outcome, Touches
from statelab.core.things import Thing
from statelab.core.words import listing
from statelab.programs.asyncio_lab import LOOP, AsyncioProgram


def guarded(lab: type[AnyLab]) -> type[AnyLab]:
    """A subclass of `lab` that behaves as it does, or raises a ModelError."""

    def guard(name: str) -> Callable[..., Any]:
        check = _CHECKS[name]

        def method(self: AnyLab, *arguments: Any, **named: Any) -> Any:
            try:
                return check(self, getattr(super(subclass, self), name)(*arguments, **named))
            except _WrongAnswerError as wrong:
                raise mistake_at(lab, name, f"{name} {wrong}") from None
            except (Exception, SystemExit):
                # The context manager is entered only after an error, since the explorer makes a
                # million calls.
                with reporting_mistakes():
                    raise

        return method

    subclass: Any = type(lab.__name__, (lab,), {name: guard(name) for name in _CHECKS})
    return subclass  # type: ignore[no-any-return]


class _WrongAnswerError(Exception):
    """A lab's method returned a wrong value. The message is written to follow its name."""


def _set_up(lab: AnyLab, _: None) -> None:
    if not hasattr(lab, "params"):
        raise _WrongAnswerError("must start with super().__init__(params).")


def _state(lab: AnyLab, state: Hashable) -> Hashable:
    if state is None:
        raise _WrongAnswerError("returned None. End every path through it with `return`.")
    if type(state).__hash__ is object.__hash__:
        raise _WrongAnswerError(
            f"returned a {type(state).__name__}, which equals no other. "
            "Make it a NamedTuple, or a frozen dataclass."
        )
    try:
        hash(state)
    except TypeError as error:
        raise _WrongAnswerError(
            f"returned a state that is not hashable ({error}). Build it from a NamedTuple, tuples "
            "and frozen sets, not from lists, dicts and sets."
        ) from None
    return state


def _actors(lab: AnyLab, actors: object) -> Sequence[str]:
    if isinstance(actors, str | set | frozenset) or not isinstance(actors, Iterable):
        raise _WrongAnswerError(f"returned a {type(actors).__name__}. Return a list of actors.")
    found = [_actor(lab, actor) for actor in actors]
    if len(set(found)) < len(found):
        raise _WrongAnswerError(f"returned {listing(found)}. Name each actor once.")
    return found


def _actor(lab: AnyLab, actor: object) -> str:
    if actor == LOOP and isinstance(lab, AsyncioProgram):
        return LOOP
    return _declared(actor, lab.actors, "actors")


def _declared(name: object, known: Mapping[str, object], what: str) -> str:
    if not (isinstance(name, str) and name in known):
        hint = suggest(str(name), known)
        raise _WrongAnswerError(f"gave {quote(name)}, which is not among the lab's {what}. {hint}")
    return name


def _outcome(lab: AnyLab, outcome: object) -> Outcome:
    if not isinstance(outcome, Outcome):
        raise _WrongAnswerError(f"returned {quote(outcome)}. Return Outcome(verdict, metrics).")
    metrics = _json_object(outcome.metrics, "metrics")
    if "verdict" in metrics:
        raise _WrongAnswerError("gave a metric named 'verdict'. Rename it.")
    return Outcome(_declared(outcome.verdict, lab.verdicts, "verdicts"), metrics)


def _json_object(value: object, what: str) -> JsonObject:
    """The value as it would be read from a replay file, with lists in place of tuples."""
    if not isinstance(value, Mapping):
        raise _WrongAnswerError(f"gave {quote(value)} as the {what}. Give a dict.")
    try:
        copy: JsonObject = json.loads(json.dumps(dict(value), allow_nan=False))
    except (TypeError, ValueError) as error:
        raise _WrongAnswerError(
            f"gave a value that is not JSON ({error}). "
            f"The {what} may hold only text, numbers, True, False, None, lists and dicts."
        ) from None
    return copy


def _move(lab: AnyLab, move: object) -> Move:
    match move:
        case Move(str(), str()):
            _touches(lab, move.touches)
            return move
    raise _WrongAnswerError(f'returned {quote(move)}. Return Move("verb", "A sentence.").')


def _touches(lab: AnyLab, touches: Touches) -> None:
    for field, names in touches._asdict().items():
        kind = Mapping if field in ("erased", "holds") else Sequence
        if not (isinstance(names, kind) and all(isinstance(name, str) for name in names)):
            wanted = "a dict from names to actors" if field == "holds" else "a name, or a list"
            raise _WrongAnswerError(f"gave {field}={quote(names)}. Give {wanted}.")
    for count in touches.erased.values():
        if not isinstance(count, int) or count < 0:
            raise _WrongAnswerError(f"erased {quote(count)} writes. Give a whole number from 0.")
    for holder in touches.holds.values():
        _actor(lab, holder)


def _faults(lab: AnyLab, faults: object) -> Mapping[str, Harm | None]:
    if not isinstance(faults, Mapping) or not all(
        isinstance(harm, Harm | None) for harm in faults.values()
    ):
        raise _WrongAnswerError(f"returned {quote(faults)}. Map verdicts to a Harm or None.")
    return {_declared(name, lab.verdicts, "verdicts"): harm for name, harm in faults.items()}


def _things(lab: AnyLab, things: object) -> Sequence[Thing]:
    if not (isinstance(things, list | tuple) and all(isinstance(t, Thing) for t in things)):
        raise _WrongAnswerError(f'returned {quote(things)}. Return a list, as in [Chat("thread")].')
    for thing in things:
        if not (thing.key and isinstance(thing.key, str | Mapping)):
            raise _WrongAnswerError(f"gave the key {quote(thing.key)}. Give a name, or a dict.")
        if thing.seen_by:
            _actor(lab, thing.seen_by)
    return things


_CHECKS: Mapping[str, Callable[[AnyLab, Any], object]] = {
    "__init__": _set_up,
    "initial": _state,
    "step": _state,
    "identity": _state,
    "enabled": _actors,
    "choose": _actor,
    "outcome": _outcome,
    "snapshot": lambda lab, snapshot: _json_object(snapshot, "snapshot"),
    "describe": _move,
    "faults": _faults,
    "things": _things,
}

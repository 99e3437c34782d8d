"""The faults that a trace can show, and the words for them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from statelab.authoring.teaching import Topic
from statelab.core.differences import Path
from statelab.core.jsontext import Json
from statelab.core.values import preview
from statelab.core.words import counted
from statelab.traces.changes import pointer
from statelab.traces.evidence import Relation, Sight
from statelab.traces.marks import Erasure, Writer
from statelab.traces.values import brief, some

Kind = Literal["overwritten", "dropped", "duplicated", "patch_failed"]


class Finding(NamedTuple):
    kind: Kind
    path: str
    step: int
    #: Those whose work was harmed, and then the one whose write did it.
    actors: tuple[str, ...]
    text: str
    #: The values that are gone, or the operations of a dropped delta. Duplicating loses nothing.
    lost: Json
    #: Links relative to the site. Empty if it has no lab for this.
    explained_by: str
    fixed_by: str
    #: An error is proved by the dump. A warning is not.
    severity: Literal["error", "warning"]


class Doubt(NamedTuple):
    """A reason that the dump could hide a fault."""

    why: str
    #: What to save or change, so that a dump can tell.
    advice: str
    explained_by: str


class Fault(NamedTuple):
    """A finding, before the log gives it a step and links."""

    kind: Kind
    path: str
    actors: tuple[str, ...]
    text: str
    lost: Json
    topic: Topic
    sure: bool


def loss(
    path: Path, erased: list[Erasure], lost: Json, writer: Writer, why: Relation, *, sure: bool
) -> Fault:
    authors = list(dict.fromkeys(erasure.by.name for erasure in erased))
    who = some(authors)
    if authors == [writer.name]:
        who = f"another {who}" if why.overlaps else "it"
    places = names(erasure.path for erasure in erased)
    gone = [erasure for erasure in erased if erasure.how != "restored"]
    kind: Kind = "overwritten"
    if not gone:
        back = preview(erased[0].lost)
        text = f"{writer.name} put {back} back in {places}{why.how}, after {who} had removed it."
    elif why.sight in (Sight.RACED, Sight.BLIND) or not all(e.is_item for e in gone):
        verb = "undid" if all(e.undoes and not e.is_item for e in erased) else "overwrote"
        shown = gone[0].lost if len(gone[0].path) > len(path) and not gone[0].is_item else lost
        text = (
            f"{writer.name} {verb} what {who} had written to {places}{why.how}. "
            f"Lost: {preview(shown)}."
        )
    else:
        kind = "dropped"
        text = (
            f"{writer.name} replaced {places}{why.how} and left out {counted(len(gone), 'item')} "
            f"that {who} had added: {preview(lost)}."
        )
    if not sure:
        text += " If that was meant, all is well."
    return Fault(kind, pointer(path), (*authors, writer.name), text, lost, why.topic, sure)


def both(one: Writer, other: Writer) -> str:
    return (
        f"Two runs of {one.name}" if one.name == other.name else f"{one.name} and {other.name} both"
    )


def perhaps_lost(erasure: Erasure, writer: Writer, why: Relation) -> str:
    place, lost = name(erasure.path), preview(erasure.lost)
    deed = f"took {lost} out of {place}" if erasure.is_item else f"replaced {lost} at {place}"
    if erasure.how == "unsaid":
        return (
            f"{erasure.by.name} left {lost} out of its write, and {writer.name} kept it in "
            f"{place}{why.how}. The dump does not show whether it was meant to go."
        )
    unknown = "read that value first" if why.overlaps else "was asked to"
    unknown = unknown if why.sight.could_read else "was meant to win"
    return (
        f"After {erasure.by.name} wrote, {writer.name} {deed}{why.how}. "
        f"The dump does not show whether it {unknown}."
    )


def lost_part(erased: list[Erasure], earlier: Json, depth: int) -> Json:
    """What was erased, in the shape of the `earlier` value, whose path has `depth` parts."""
    erased = [e for e in erased if e.how != "restored"]
    here = [e for e in erased if len(e.path) == depth]
    if here and not here[0].is_item:
        return here[0].lost
    within: dict[Json, list[Erasure]] = defaultdict(list)
    for erasure in erased:
        if len(erasure.path) > depth:
            within[erasure.path[depth]].append(erasure)
    if isinstance(earlier, dict):
        return {k: lost_part(part, earlier[k], depth + 1) for k, part in within.items()} or None
    return [*(e.lost for e in here), *(earlier[index] for index in within)] or None


def duplicated(path: Path, authors: list[str], actor: str, held: Json, *, sure: bool) -> Fault:
    text = f"{actor} repeated what {name(path)} already held. There twice now: {preview(held)}."
    if not sure:
        text += " If it only logs the same words again, all is well."
    return Fault("duplicated", pointer(path), (*authors, actor), text, None, "double_append", sure)


def patch_failed(
    at: str, actor: str, reason: str, delta: Json, targets: list[Path], guarded: list[str] | None
) -> Fault:
    """If it failed a test, `guarded` has the other authors whose work that protected."""
    if guarded is None:
        text = f"A delta from {actor} did not apply, so the client drops all of it: {reason}."
    else:
        safe = f"the write by {some(guarded)} is safe" if guarded else "nobody's work was erased"
        text = f"The guard held, and {safe}. A delta from {actor} failed its test: {reason}."
    if targets:
        text += f" Its write to {names(targets)} was dropped, and AG-UI does not tell the sender."
    return Fault("patch_failed", at, (actor,), text, delta, "failed_test", sure=not guarded)


def name(path: Path) -> str:
    """A path as a sentence has it."""
    return brief(pointer(path)) or "the whole state"


def names(paths: Iterable[Path]) -> str:
    return some([name(path) for path in dict.fromkeys(paths)])

"""The words for a trace's names and places, and for what one writer erased of another's work."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from statelab.core.differences import Path
from statelab.core.jsontext import Json
from statelab.core.values import preview
from statelab.core.words import counted, listing, shorten
from statelab.traces.changes import pointer
from statelab.traces.evidence import Relation, Sight
from statelab.traces.inspection import Kind
from statelab.traces.marks import Erasure


def brief(text: str) -> str:
    """Text from a trace, short enough for a sentence."""
    return shorten(text, 80)


def name(path: Path) -> str:
    """A path as a sentence has it."""
    return brief(pointer(path)) or "the whole state"


def names(paths: Iterable[Path]) -> str:
    return some([name(path) for path in dict.fromkeys(paths)])


def some(names: Sequence[str]) -> str:
    """The first few names: "a, b, c and 2 more". Empty if there are none."""
    shown = [brief(name) for name in names[:3]]
    if len(names) > 3:
        shown.append(f"{len(names) - 3:,} more")
    return listing(shown) if shown else ""


def loss(
    erased: list[Erasure], lost: Json, depth: int, actor: str, why: Relation
) -> tuple[Kind, str]:
    authors = list(dict.fromkeys(erasure.by.name for erasure in erased))
    who = some(authors)
    if authors == [actor]:
        who = f"another {who}" if why.overlaps else "it"
    places = names(erasure.path for erasure in erased) + why.how
    gone = [erasure for erasure in erased if erasure.how != "restored"]
    if not gone:
        back = preview(erased[0].lost)
        return "overwritten", f"{actor} put {back} back in {places}, after {who} had removed it."
    if why.sight not in (Sight.RACED, Sight.BLIND) and all(e.is_item for e in gone):
        items = f"{counted(len(gone), 'item')} that {who} had added: {preview(lost)}"
        return "dropped", f"{actor} replaced {places} and left out {items}."
    verb = "undid" if all(e.undoes and not e.is_item for e in erased) else "overwrote"
    shown = preview(gone[0].lost if len(gone[0].path) > depth and not gone[0].is_item else lost)
    return "overwritten", f"{actor} {verb} what {who} had written to {places}. Lost: {shown}."


def perhaps_lost(erasure: Erasure, actor: str, why: Relation) -> str:
    place, lost = name(erasure.path), preview(erasure.lost)
    deed = f"took {lost} out of {place}" if erasure.is_item else f"replaced {lost} at {place}"
    unknown = "it read that first" if why.overlaps and why.sight.could_read else "that was meant"
    if erasure.how == "unsaid":
        deed, unknown = f"kept {lost} in {place}", f"{erasure.by.name} left it out to remove it"
    story = f"After {erasure.by.name} wrote, {actor} {deed}{why.how}."
    return f"{story} The dump does not show whether {unknown}."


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

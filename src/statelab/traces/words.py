"""The words for a trace's names and places, and for what one writer erased of another's work."""

from collections import defaultdict
from collections.abc import Iterable

from statelab.core.differences import Path
from statelab.core.jsontext import Json
from statelab.core.values import preview
from statelab.core.words import counted, listing, shorten
from statelab.traces.evidence import Relation, Sight
from statelab.traces.inspection import Kind
from statelab.traces.marks import Erasure
from statelab.traces.values import as_list, member


def brief(text: str) -> str:
    """Text from a trace, short enough for a sentence."""
    return shorten(text, 80)


def name(path: Path) -> str:
    """A path, for use in a sentence. A key with a slash, such as a file's name, is in quotes."""
    return (
        brief("".join(f'/"{k}"' if "/" in str(k) else f"/{k}" for k in path)) or "the whole state"
    )


def names(paths: Iterable[Path]) -> str:
    return some(map(name, paths))


def some(names: Iterable[str]) -> str:
    """The first few names, once each: "a, b, c and 2 more". Empty if there are none."""
    shown = list(map(brief, dict.fromkeys(names)))
    return listing(shown[:3] + [f"{len(shown) - 3:,} more"] * (len(shown) > 3)) if shown else ""


def gist(value: Json) -> str:
    """The start of a value. Of a list of messages, only what they say."""
    return preview([member(item, "content") or item for item in as_list(value)] or value)


def loss(
    erased: list[Erasure], lost: Json, actor: str, why: Relation, *, proved: bool
) -> tuple[Kind, str]:
    who = some(erasure.by.name for erasure in erased)
    if who == actor:
        who = f"another {who}" if why.overlaps else "it"
    places = names(erasure.path for erasure in erased) + why.how
    gone = [erasure for erasure in erased if erasure.how != "restored"]
    if not gone:
        back = preview(erased[0].lost)
        return "overwritten", f"{actor} put {back} back in {places}, after {who} had removed it."
    if why.could_read and why.sight is not Sight.RACED and all(e.is_item for e in gone):
        items = f"{counted(len(as_list(lost) or gone), 'item')} that {who} had added: {gist(lost)}"
        return "dropped", f"{actor} replaced {places} and left out {items}."
    shown = gist(lost) if any(e.is_item for e in gone) else some(gist(e.lost) for e in gone)
    if all(e.undoes and not e.is_item for e in erased):
        story = f"{actor} undid what {who} had written to {places}"
    elif why.sight is Sight.MERGED:
        story = f"{who} and {actor} both wrote {places}, and only the value from {actor} was kept"
    elif why.sight is Sight.RACED and proved:
        story = f"{actor} replaced {places}, and kept none of what {who} had added"
    else:
        story = f"{actor} overwrote what {who} had written to {places}"
    return "overwritten", f"{story}. Lost: {shown}."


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
    # An item that several wrote is lost once.
    items = {id(e.lost) if isinstance(e.lost, dict) else n: e.lost for n, e in enumerate(here)}
    return [*items.values(), *(earlier[index] for index in within)] or None

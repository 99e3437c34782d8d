"""How much an erased write proves.

An error needs evidence that the later writer did not build on the earlier write. Where it may
have read that write, or a reducer may have chosen between the two, the most is a warning.
"""

import re
from enum import Enum, IntEnum
from typing import NamedTuple

from statelab.authoring.teaching import Topic
from statelab.core.differences import Path, same
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT
from statelab.traces.marks import UNKNOWN, Erasure
from statelab.traces.values import as_list, as_text, fingerprint, is_blank, is_number, leaves

# A line, a sentence or an entry ends here. The comma in "1,000" ends nothing.
_BREAK = re.compile(r"[\n;|。、\uff0c\uff1b]|,(?!\d)|[.!?:·](?:\s|\Z)")
_WORD = re.compile(r"\w+")

#: A value before two overlapping writes, after the first, and after the second.
Versions = tuple[Json, Json, Json]


class Sight(Enum):
    """What the later of two writers could have seen of the earlier write."""

    FREE = "It came after the earlier write, and is free to replace it."
    SAW = "It came after, so only what it left out while it added more is suspect."
    COPIED = "It came after, but sent a whole copy, which may be older than the earlier write."
    TESTED = "It proved that it saw the value, but a person wrote that value."
    UNSURE = "The trace does not say whether the writers overlapped."
    RACED = "They ran side by side on live state, so it may have read the earlier write."
    BLIND = "It worked from a copy made before the earlier write."
    CHOSEN = "It was blind too, but a reducer may have chosen its value on purpose."

    @property
    def could_read(self) -> bool:
        return self not in (Sight.BLIND, Sight.CHOSEN)


class Relation(NamedTuple):
    """How a write relates to an earlier one."""

    sight: Sight
    topic: Topic = "replaced_list"
    #: These words end the sentence "b overwrote what a had written to /key".
    how: str = ""

    @property
    def overlaps(self) -> bool:
        return self.sight in (Sight.UNSURE, Sight.RACED, Sight.BLIND, Sight.CHOSEN)


FREE, SAW = Relation(Sight.FREE), Relation(Sight.SAW)
ONE_STEP = Relation(Sight.BLIND, "shared_key", " in the same step")
PERHAPS_CHOSEN = Relation(Sight.CHOSEN, "shared_key", " in the same step, or a reducer chose it")


class Weight(IntEnum):
    """A possible loss is a doubt, a likely one is a warning, and a proved one is an error."""

    NONE, POSSIBLE, LIKELY, PROVED = range(4)


def weigh(erased: list[Erasure], sight: Sight, versions: Versions) -> list[Weight]:
    """The weight of each piece of one writer's work that a later write erased."""
    if sight in (Sight.SAW, Sight.COPIED):
        return [Weight.LIKELY if _is_suspect(e, sight) else Weight.NONE for e in erased]
    most = {Sight.FREE: Weight.NONE, Sight.TESTED: Weight.POSSIBLE}.get(sight, Weight.LIKELY)
    if sight is Sight.BLIND or (sight is Sight.RACED and not _may_build_on(erased, *versions)):
        most = Weight.PROVED
    elif sight is Sight.RACED and [(e.how, e.was) for e in erased] == [("replaced", UNKNOWN)]:
        # The member that changed may have held its opening value, which the trace does not show.
        most = Weight.POSSIBLE if erased[0].path[1:] else most
    return [min(most, _weigh(erasure, could_read=sight.could_read)) for erasure in erased]


def _is_suspect(erasure: Erasure, sight: Sight) -> bool:
    dropped = erasure.how in ("dropped", "displaced") and not is_blank(erasure.lost)
    return dropped or (sight is Sight.COPIED and erasure.undoes)


def _weigh(erasure: Erasure, *, could_read: bool) -> Weight:
    how, path, _, lost, kept, was = erasure
    if how == "taken" and could_read:  # A worker takes items from a queue on purpose.
        return Weight.POSSIBLE if was is UNKNOWN else Weight.LIKELY
    if how == "reordered":
        return Weight.LIKELY if erasure.undoes else Weight.POSSIBLE
    if how not in ("replaced", "displaced"):
        return Weight.PROVED
    if is_blank(lost):
        if not (was is UNKNOWN or is_blank(was) or kept is ABSENT):  # The write cleared a value.
            return Weight.PROVED if erasure.undoes else Weight.LIKELY
        may_have_cleared = (len(path) == 1 and was is UNKNOWN) or (lost == "" and not could_read)
        return Weight.POSSIBLE if may_have_cleared else Weight.NONE
    if any(same(lost, item) for item in as_list(kept)):
        return Weight.NONE
    if isinstance(lost, str) and isinstance(kept, str) and not erasure.undoes:
        each_added_words = lost.startswith(f"{as_text(was)} ") and kept.startswith(f"{lost} ")
        if each_added_words or set() < _clauses(lost) <= _clauses(kept):
            return Weight.NONE if could_read else Weight.LIKELY
    if could_read and is_number(lost) and is_number(kept):
        counts_on = kept - lost in (1, lost - (was if is_number(was) else 0))
        return Weight.POSSIBLE if counts_on else Weight.LIKELY
    return Weight.PROVED


def _may_build_on(erased: list[Erasure], base: Json, earlier: Json, later: Json) -> bool:
    """Whether some part of the later value could have come from reading the earlier one."""
    lost = {fingerprint(erasure.lost) for erasure in erased}
    if (_parts(earlier) & _parts(later)) - _parts(base) - lost:
        return True
    before, after = dict(leaves(base)), dict(leaves(later))
    return any(_may_follow(p, before.get(p), old, after.get(p)) for p, old in leaves(earlier))


def _may_follow(path: Path, base: Json, old: Json, new: Json) -> bool:
    """Whether `new` could be computed from `old`, as a count, a toggle or a longer text is."""
    if old in (base, new):
        return False
    if isinstance(old, str) and isinstance(new, str):
        added = set(_WORD.findall(old)) - set(_WORD.findall(as_text(base)))
        keeps_it = old in new or added <= set(_WORD.findall(new))
        return new != base and (keeps_it or (old.isdecimal() and new.isdecimal()))
    if not path:
        return isinstance(old, int | float) and isinstance(new, int | float)
    return is_number(old) and is_number(new) and isinstance(path[-1], str)


def _parts(value: Json, path: Path = ()) -> set[object]:
    """The items of a value's lists, wherever they stand, and its other pieces with their paths."""
    if isinstance(value, dict):
        return {part for key in value for part in _parts(value[key], (*path, key))}
    if isinstance(value, list):
        inner = {part for n, item in enumerate(value) for part in _parts(item, (*path, n))}
        return {*inner, *map(fingerprint, value)}
    return {(path, part) for part in (_clauses(value) if isinstance(value, str) else [repr(value)])}


def _clauses(text: str) -> set[str]:
    return {clause.strip() for clause in _BREAK.split(text)} - {""}

"""How much an erasure proves. That depends on whether its writer could have seen what it erased."""

from enum import Enum, IntEnum
from typing import NamedTuple

from statelab.authoring.teaching import Topic
from statelab.core.differences import same
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT
from statelab.traces.likeness import builds_on, changes_a_part, inserted, moves_on, quotes
from statelab.traces.marks import UNKNOWN, Erasure
from statelab.traces.values import as_list, as_text, fingerprint, is_number, leaves

_BLANKS: tuple[Json, ...] = (None, "", [], {})


class Sight(Enum):
    FREE = "It came after the earlier write, and may do as it likes."
    SAW = "It came after, so only what it left out while it added more is suspect."
    COPIED = "It came after, but sent a whole copy, which may be older than the earlier write."
    TESTED = "It proved that it saw the value, but that was a person's."
    UNSURE = "The trace does not say whether they overlapped."
    RACED = "They ran side by side on live state, so it may have read the earlier write."
    BLIND = "It worked from a copy made before the earlier write."
    CHOSEN = "It was blind too, but a reducer may have chosen its value on purpose."

    @property
    def could_read(self) -> bool:
        return self not in (Sight.BLIND, Sight.CHOSEN)


class Relation(NamedTuple):
    """How a write stands to an earlier one."""

    sight: Sight
    topic: Topic = "replaced_list"
    #: Ends the sentence "b overwrote what a had written to /key".
    how: str = ""

    @property
    def overlaps(self) -> bool:
        return self.sight in (Sight.UNSURE, Sight.RACED, Sight.BLIND, Sight.CHOSEN)


FREE, SAW = Relation(Sight.FREE), Relation(Sight.SAW)


class Weight(IntEnum):
    NONE, POSSIBLE, LIKELY, PROVED = range(4)


def weigh(erased: list[Erasure], sight: Sight, earlier: Json, later: Json) -> list[Weight]:
    """For each of one writer's erasures, when the value `later` replaced `earlier`."""
    weights = [_weigh(erasure, sight) for erasure in erased]
    if not sight.could_read or max(weights, default=Weight.NONE) < Weight.LIKELY:
        return weights
    # If the trace does not show what the earlier writer started from, a member that differs
    # may be one that it never touched.
    unclear = {
        index: erasure
        for index, erasure in enumerate(erased)
        if erasure.was is UNKNOWN and erasure.how == "replaced" and erasure.kept is not ABSENT
    }
    moves = {(fingerprint(e.lost), fingerprint(e.kept)) for e in unclear.values()}
    # One member ticked and another unticked is a stale copy, whatever they started as.
    if any((new, old) in moves for old, new in moves):
        return weights
    held = {path: fingerprint(leaf) for path, leaf in leaves(earlier)}
    if any(held.get(path) == fingerprint(leaf) for path, leaf in leaves(later)):
        values = set(held.values())
        for index, erasure in unclear.items():
            ticked = erasure.lost is False or fingerprint(erasure.kept) in values
            weights[index] = min(weights[index], Weight.POSSIBLE if ticked else Weight.LIKELY)
    stale = any(e.undoes for e in erased) and not moves_on(earlier, later)
    edits = all(e.was is UNKNOWN for e in erased) and changes_a_part(earlier, later)
    if edits or (not stale and builds_on(earlier, later)):
        return [min(weight, Weight.LIKELY) for weight in weights]
    return weights


def _weigh(erasure: Erasure, sight: Sight) -> Weight:
    if sight in (Sight.SAW, Sight.COPIED):
        stale = sight is Sight.COPIED and erasure.undoes
        dropped = erasure.how in ("dropped", "displaced") and erasure.lost not in _BLANKS
        return Weight.LIKELY if stale or dropped else Weight.NONE
    most = {Sight.FREE: Weight.NONE, Sight.TESTED: Weight.POSSIBLE}.get(sight, Weight.LIKELY)
    most = Weight.PROVED if sight in (Sight.RACED, Sight.BLIND) else most
    return min(most, _weigh_values(erasure, could_read=sight.could_read))


def _weigh_values(erasure: Erasure, *, could_read: bool) -> Weight:
    """Could the later value have been made from the earlier one?"""
    how, path, _, lost, kept, was = erasure
    if how == "taken" and could_read:  # As from a queue of work.
        return Weight.POSSIBLE if was is UNKNOWN else Weight.LIKELY
    if how in ("reordered", "unsaid"):
        return Weight.LIKELY if how == "reordered" and erasure.undoes else Weight.POSSIBLE
    if how not in ("replaced", "displaced"):  # An item that was changed in place may change again.
        return (
            Weight.LIKELY if could_read and how == "dropped" and is_number(was) else Weight.PROVED
        )
    if lost in _BLANKS:
        # It cleared a value, or had nothing to say.
        if was not in (UNKNOWN, ABSENT, *_BLANKS) and kept is not ABSENT:
            return Weight.PROVED if erasure.undoes else Weight.LIKELY
        whole = len(path) == 1 and was is UNKNOWN
        return Weight.POSSIBLE if whole or (lost == "" and not could_read) else Weight.NONE
    if any(same(lost, item) for item in as_list(kept)):
        return Weight.NONE
    if isinstance(lost, str) and isinstance(kept, str) and not erasure.undoes:
        return _weigh_texts(was, lost, kept, could_read=could_read)
    if could_read and is_number(lost) and is_number(kept):
        counts_on = kept - lost == lost - (was if is_number(was) else 0)
        return Weight.POSSIBLE if counts_on or kept - lost == 1 else Weight.LIKELY
    toggled = could_read and len(path) == 1 and isinstance(lost, bool) and kept is (not lost)
    return Weight.LIKELY if toggled else Weight.PROVED


def _weigh_texts(was: Json, lost: str, kept: str, *, could_read: bool) -> Weight:
    quoted = quotes(kept, lost)
    if not could_read:  # Then it did not carry the text along.
        return Weight.LIKELY if quoted else Weight.PROVED
    appends = isinstance(was, str) and lost.startswith(was)
    if quoted:  # "approved, with changes" may be a new answer, and not a longer list.
        return Weight.POSSIBLE if kept.startswith(f"{lost}, ") and not appends else Weight.NONE
    if lost.startswith(f"{as_text(was)} ") and kept.startswith(f"{lost} "):  # Each added words.
        return Weight.NONE
    if lost.isdecimal() and kept.isdecimal():
        return Weight.LIKELY if float(kept) - float(lost) == 1 else Weight.PROVED
    edit = inserted(was, lost) if isinstance(was, str) else lost
    grew = kept.startswith(lost) or not (inserted(kept, lost) or kept.endswith(lost))
    carried = " " in lost and edit in kept and edit not in as_text(was)
    return Weight.LIKELY if grew or carried else Weight.PROVED

"""How much an erasure proves. That depends on whether its writer could have seen what it erased."""

import re
from enum import Enum, IntEnum
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from statelab.authoring.teaching import Topic
from statelab.core.differences import same, starts_with
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT
from statelab.traces.marks import UNKNOWN, Erasure
from statelab.traces.values import as_list, as_text, fingerprint, is_number, item_id, leaves

# Where one part of a text ends and the next begins. "1,000", "-10" and "not-approved" are whole.
_BREAK = r'(?:[\n,;|"\[\]。、\uff0c\uff1b](?!(?<=\d,)\d)|[^\w\s%]\s)'
_ENDS_A_PART = re.compile(rf"(?:^|{_BREAK}) *\Z")
_STARTS_A_PART = re.compile(rf" *(?:[.!]*\Z|{_BREAK})")
_BLANKS: tuple[Json, ...] = (None, "", [], {})


class Sight(Enum):
    FREE = "It came after the earlier write, and may do as it likes."
    SAW = "It came after, so only what it left out while it added more is suspect."
    COPIED = "It came after, but sent a whole copy, which may be older than the earlier write."
    TESTED = "It proved that it saw the value, but that was a person's."
    UNSURE = "The dump does not say whether they overlapped."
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
    # If the dump does not show what the earlier writer started from, a member that differs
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
    stale = any(e.undoes for e in erased) and not _moves_on(earlier, later)
    if not stale and _builds_on(earlier, later):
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
    quoted = _quotes(kept, lost)
    if not could_read:  # Then it did not carry the text along.
        return Weight.LIKELY if quoted else Weight.PROVED
    if quoted:  # "approved, with changes" may be a new answer, and not a longer list.
        appends = isinstance(was, str) and lost.startswith(was)
        return Weight.POSSIBLE if kept.startswith(f"{lost}, ") and not appends else Weight.NONE
    if lost.isdecimal() and kept.isdecimal():
        return Weight.LIKELY if float(kept) - float(lost) == 1 else Weight.PROVED
    edit = _inserted(was, lost) if isinstance(was, str) else lost
    grew = kept.startswith(lost) or not (_inserted(kept, lost) or kept.endswith(lost))
    carried = " " in lost and edit in kept and edit not in as_text(was)
    return Weight.LIKELY if grew or carried else Weight.PROVED


def _inserted(old: str, new: str) -> str:
    """What `new` has between the start and the end that it shares with `old`."""
    start = sum(takewhile(bool, map(eq, old, new)))
    end = sum(takewhile(bool, map(eq, reversed(old[start:]), reversed(new[start:]))))
    return new[start : len(new) - end]


def _builds_on(earlier: Json, later: Json) -> bool:
    """Whether some part of `later` looks made from that of `earlier`. The rest may be meant."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        parts = (_builds_on(earlier[key], later[key]) for key in earlier if key in later)
        return bool(later) and (later.keys() < earlier.keys() or any(parts))
    if as_list(earlier) and as_list(later) and earlier != later:
        pairs = zip(map(as_text, earlier), map(as_text, later), strict=False)
        longer = any(old and old != new and new.startswith(old) for old, new in pairs)
        return longer or starts_with(later, earlier) or _moves_on(earlier, later)
    return is_number(earlier) and is_number(later) and earlier != later


def _moves_on(earlier: Json, later: Json) -> bool:
    """Whether a list lost items at its start and gained some at its end, as a window does."""
    shifted = bool(as_list(later)) and later[0] in as_list(earlier)[1:]
    return shifted and starts_with(later[:-1], earlier[earlier.index(later[0], 1) :])


def _quotes(text: str, part: str) -> bool:
    """Whether `part` is a whole line, sentence or entry of `text`. "not approved" has only one."""
    start = text.find(part)
    if start < 0:
        return False
    end = start + len(part)
    opens = _ENDS_A_PART.search(text, max(0, start - 8), start)
    closed = not part[-1].isalnum() or _STARTS_A_PART.match(text, end)
    return bool((opens or part[0].isspace()) and closed)


def may_add(was: Json, value: Json) -> bool:
    """Whether it could be a count, a collection or a longer text, and not a flag or a label."""
    if isinstance(value, dict):
        return any(may_add(None, part) for part in value.values())
    if isinstance(value, str):
        return value.isdecimal() or bool(as_text(was) and value.startswith(was))
    if isinstance(value, list):  # Two writes of one id are one item.
        return None in map(item_id, value) or len(value) < len(as_list(was))
    return is_number(value) and (bool(value) or was is not None)

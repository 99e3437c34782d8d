"""How much an erasure proves. That depends on whether its writer could have seen what it erased."""

import re
from collections.abc import Iterator
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from statelab.authoring.teaching import Topic
from statelab.core.differences import same
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT
from statelab.traces.marks import UNKNOWN, Erasure
from statelab.traces.values import as_list, fingerprint, is_number

# Where one part of a text ends and the next begins. "1,000", "-10" and "not-approved" are whole.
_BREAK = r'(?:[\n,;|"\[\]。、\uff0c\uff1b](?!(?<=\d,)\d)|[^\w\s%]\s)'
_ENDS_A_PART = re.compile(rf"(?:^|{_BREAK}) *\Z")
_STARTS_A_PART = re.compile(rf" *(?:[.!]*\Z|{_BREAK})")


class Sight(Enum):
    #: It came after the earlier write, and may do as it likes.
    FREE = auto()
    #: It came after, so only a list that it replaced is suspect.
    SAW = auto()
    #: It came after, but sent a whole copy, which may be older than the earlier write.
    COPIED = auto()
    #: It proved that it saw the value, but that was a person's.
    TESTED = auto()
    #: The dump does not say whether they overlapped.
    UNSURE = auto()
    #: They ran side by side on live state, so it may have read the earlier write.
    RACED = auto()
    #: It worked from a copy made before the earlier write.
    BLIND = auto()
    #: The same, but a reducer may have chosen its value on purpose.
    CHOSEN = auto()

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
    NONE = auto()
    POSSIBLE = auto()
    LIKELY = auto()
    PROVED = auto()


def weigh(erased: list[Erasure], sight: Sight, earlier: Json, later: Json) -> list[Weight]:
    """For each of one writer's erasures, when the value `later` replaced `earlier`."""
    weights = [_weigh(erasure, sight) for erasure in erased]
    # If the dump does not show what the earlier writer started from, a member that differs
    # may be one that it never touched.
    unclear = {
        index: erasure
        for index, erasure in enumerate(erased)
        if erasure.was is UNKNOWN and erasure.how == "replaced" and erasure.kept is not ABSENT
        if weights[index] > Weight.NONE
    }
    if unclear and sight.could_read and set(_leaves(earlier)) & set(_leaves(later)):
        moves = {(fingerprint(e.lost), fingerprint(e.kept)) for e in unclear.values()}
        held = {leaf for _, leaf in _leaves(earlier)}
        # One member ticked and another unticked is a stale copy, whatever they started as.
        if not any((new, old) in moves for old, new in moves):
            for index, erasure in unclear.items():
                ticked = erasure.lost is False or fingerprint(erasure.kept) in held
                weights[index] = min(weights[index], Weight.POSSIBLE if ticked else Weight.LIKELY)
    return weights


def _weigh(erasure: Erasure, sight: Sight) -> Weight:
    if sight in (Sight.SAW, Sight.COPIED):
        stale = sight is Sight.COPIED and erasure.undoes
        return Weight.LIKELY if stale or erasure.how == "dropped" else Weight.NONE
    most = {
        Sight.FREE: Weight.NONE,
        Sight.TESTED: Weight.POSSIBLE,
        Sight.UNSURE: Weight.LIKELY,
        Sight.CHOSEN: Weight.LIKELY,
    }.get(sight, Weight.PROVED)
    return min(most, _weigh_values(erasure, could_read=sight.could_read))


def _weigh_values(erasure: Erasure, *, could_read: bool) -> Weight:
    """Could the later value have been made from the earlier one?"""
    how, _, _, lost, kept, was = erasure
    if how == "taken" and could_read:  # As from a queue of work.
        return Weight.POSSIBLE if was is UNKNOWN else Weight.LIKELY
    if how != "replaced":
        return Weight.PROVED
    if lost in (None, "", [], {}):
        return Weight.PROVED if erasure.undoes and kept is not ABSENT else Weight.NONE
    if any(same(lost, item) for item in as_list(kept)):
        return Weight.NONE
    if isinstance(lost, str) and isinstance(kept, str) and not erasure.undoes:
        if _quotes(kept, lost):  # A writer that could not read it did not carry it along.
            return Weight.NONE if could_read else Weight.LIKELY
        goes_on = kept.startswith(lost) and not kept[len(lost) - 1 :][:2].isdigit()
        if could_read and (goes_on or (" " in lost and lost in kept)):
            return Weight.LIKELY
    if could_read and is_number(lost) and is_number(kept):
        counts_on = kept - lost == lost - (was if is_number(was) else 0)
        return Weight.POSSIBLE if counts_on or kept - lost == 1 else Weight.LIKELY
    return Weight.PROVED


def _quotes(text: str, part: str) -> bool:
    """Whether `part` is a whole line, sentence or entry of `text`. "not approved" has only one."""
    start = text.find(part)
    if start < 0:
        return False
    end = start + len(part)
    opens = _ENDS_A_PART.search(text, max(0, start - 8), start)
    closed = not part[-1].isalnum() or _STARTS_A_PART.match(text, end)
    return bool((opens or part[0].isspace()) and closed)


def _leaves(value: Json, path: tuple[Json, ...] = ()) -> Iterator[tuple[Json, str]]:
    if isinstance(value, list | dict):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(part, (*path, key))
    elif value is not ABSENT:
        yield path, fingerprint(value)

"""When an erased write is a finding, and when that finding is an error.

A trace holds no reads and no reducers, so most erased writes could be meant, and are warnings.
"""

import re
from enum import Enum
from typing import NamedTuple

from statelab.authoring.teaching import Topic
from statelab.core.differences import Path
from statelab.core.jsontext import Json
from statelab.traces.marks import Erasure
from statelab.traces.values import as_text, is_blank, is_number, leaves

_END_OF_SENTENCE = re.compile(r"\n|[.!?](?:\s+|\Z)")
_WORD = re.compile(r"\w+")


class Sight(Enum):
    """What the later of two writers could have seen of the earlier write."""

    FREE = "It came after the earlier write, and is free to replace it."
    SAW = "It came after, so only what it left out while it added more is suspect."
    COPIED = "It came after, but sent a whole copy, which may be older than the earlier write."
    UNSURE = "The trace does not say whether the writers overlapped."
    RACED = "They ran side by side on live state, so it may have read the earlier write."
    BLIND = "It worked from a copy made before the earlier write."
    MERGED = "It was blind too, and a reducer took both writes."


class Relation(NamedTuple):
    """How a write relates to an earlier one."""

    sight: Sight
    topic: Topic = "replaced_list"
    #: These words end the sentence "b overwrote what a had written to /key".
    how: str = ""

    @property
    def overlaps(self) -> bool:
        return self.sight not in (Sight.FREE, Sight.SAW, Sight.COPIED)

    @property
    def could_read(self) -> bool:
        return self.sight not in (Sight.BLIND, Sight.MERGED)


FREE, SAW = Relation(Sight.FREE), Relation(Sight.SAW)


def is_suspect(erasure: Erasure, relation: Relation) -> bool:
    if relation.overlaps:
        lost, kept = as_text(erasure.lost), as_text(erasure.kept)
        continues_it = lost and kept.startswith((f"{lost} ", f"{lost}\n")) and not erasure.undoes
        return not (continues_it and relation.could_read)
    if relation.sight is Sight.COPIED and erasure.undoes:
        return True
    return relation.sight is not Sight.FREE and erasure.how in ("dropped", "displaced")


def loses_a_value(erased: list[Erasure]) -> bool:
    return any(e.how != "reordered" and not is_blank(e.lost) for e in erased)


def loses_a_members_text(erased: list[Erasure], merged_at: Path) -> bool:
    """Whether a merge kept one of two texts for a member, or an old copy in place of an edit."""
    if any(is_number(e.lost) for e in erased):  # A reducer may keep the higher score.
        return False
    texts = [e for e in erased if e.how == "replaced" and e.path[1:] and _is_prose(e.lost)]
    return any(e.undoes or (merged_at[1:] and _is_prose(e.kept)) for e in texts)


def keeps_nothing(base: Json, earlier: Json, later: Json) -> bool:
    """Whether the `earlier` write added only text to `base`, and `later` has none of that text."""
    old, new = _sentences(base), _sentences(later)
    added = _sentences(earlier) - old
    keeps_its_words = _words(added) - _words(old) <= _words(new)
    return all(map(_is_prose, added)) and added.isdisjoint(new) and not keeps_its_words


def _is_prose(value: Json) -> bool:
    """A count or a date may be computed from another, or ranked, even if it is saved as text."""
    return bool(as_text(value)) and not value[0].isdigit()


def _sentences(value: Json) -> set[Json]:
    """The sentences of every text in a value, and its numbers and flags."""
    split = (_END_OF_SENTENCE.split(v) if isinstance(v, str) else [v] for v in leaves(value))
    return {part for parts in split for part in parts} - {"", None}


def _words(sentences: set[Json]) -> set[str]:
    return {word for sentence in sentences for word in _WORD.findall(as_text(sentence))}

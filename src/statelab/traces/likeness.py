"""Whether one value looks made from another."""

import re
from itertools import takewhile
from operator import eq

from statelab.core.differences import same, starts_with
from statelab.core.jsontext import Json
from statelab.traces.values import as_list, as_text, is_number, item_id

# Where one part of a text ends and the next begins. "1,000", "-10" and "not-approved" are whole.
_BREAK = r'(?:[\n,;|"\[\]。、\uff0c\uff1b](?!(?<=\d,)\d)|[^\w\s%]\s)'
_ENDS_A_PART = re.compile(rf"(?:^|{_BREAK}) *\Z")
_STARTS_A_PART = re.compile(rf" *(?:[.!]*\Z|{_BREAK})")
_CLAUSE = re.compile(r"[^\n.,;。]+[\n.,;。]?")


def changes_a_part(earlier: Json, later: Json) -> bool:
    """Whether `later` keeps much of `earlier` in place, as an edit does and a rival does not."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        changed = [(old, later.get(key)) for key, old in earlier.items() if old != later.get(key)]
        return all(changes_a_part(*pair) for pair in changed) and bool(changed)
    if isinstance(earlier, str) and isinstance(later, str):
        whole = set(_CLAUSE.findall(earlier)) & set(_CLAUSE.findall(later))
        return 2 * sum(map(len, whole)) > len(earlier)
    kept = list(map(same, as_list(earlier), as_list(later)))
    # Two texts at one end of a list are what two stale appends leave.
    inside = any(kept) and ((kept[0] and kept[-1]) or all(map(is_number, [*earlier, *later])))
    return inside and len(earlier) == len(later)


def inserted(old: str, new: str) -> str:
    """What `new` has between the start and the end that it shares with `old`."""
    start = sum(takewhile(bool, map(eq, old, new)))
    end = sum(takewhile(bool, map(eq, reversed(old[start:]), reversed(new[start:]))))
    return new[start : len(new) - end]


def builds_on(earlier: Json, later: Json) -> bool:
    """Whether some part of `later` looks made from that of `earlier`. The rest may be meant."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        parts = (builds_on(earlier[key], later[key]) for key in earlier if key in later)
        return bool(later) and (later.keys() < earlier.keys() or any(parts))
    if as_list(earlier) and as_list(later) and earlier != later:
        pairs = zip(map(as_text, earlier), map(as_text, later), strict=False)
        longer = any(old and old != new and new.startswith(old) for old, new in pairs)
        return longer or starts_with(later, earlier) or moves_on(earlier, later)
    return is_number(earlier) and is_number(later) and earlier != later


def moves_on(earlier: Json, later: Json) -> bool:
    """Whether a list lost items at its start and gained some at its end, as a window does."""
    shifted = bool(as_list(later)) and later[0] in as_list(earlier)[1:]
    return shifted and starts_with(later[:-1], earlier[earlier.index(later[0], 1) :])


def quotes(text: str, part: str) -> bool:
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

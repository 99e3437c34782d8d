"""Whether a reducer that adds or ranks its values would have given the value that was kept."""

import re
from collections.abc import Iterable, Iterator

from statelab.core.differences import Path
from statelab.core.jsontext import Json
from statelab.traces.values import as_object, as_text, is_number, leaves, member

_DATE = re.compile(r"\d{4}-\d\d")
_SCORE = re.compile("score|rank|relevance|confidence|similarity", re.IGNORECASE)


def is_sum(kept: Json, before: Json, values: list[Json]) -> bool:
    if as_object(kept) and all(as_object(value).keys() == kept.keys() for value in values):
        return all(is_sum(kept[k], member(before, k), [v[k] for v in values]) for k in kept)
    return all(map(is_number, values)) and kept == sum(filter(is_number, [before, *values]))


def is_best(kept: Json, before: Json, values: list[Json], depth: int) -> bool:
    """Whether a reducer that ranks values, or objects by one of their members, would keep it."""
    if depth == 1 and isinstance(kept, str):
        # Dates, versions and grades are ranked. A text and the same text with more words are not.
        texts = [value for value in values if as_text(value) and value != kept]
        ranked = " " not in "".join([kept, *texts]) or _is_extreme(kept, as_text(before), texts)
        return bool(kept) and ranked and not any(text in kept or kept in text for text in texts)
    held, best, *sent = (dict(_ranks(value, depth)) for value in (before, kept, *values))
    # A stale copy only carries along a member that the other writer changed.
    scores = {at: {s[at] for s in sent if at in s} - {held.get(at) if at else None} for at in best}
    return any(len(s) > 1 and _is_extreme(best[at], held.get(at), s) for at, s in scores.items())


def _ranks(value: Json, depth: int) -> Iterator[tuple[Path, Json]]:
    """The numbers and dates to rank it by. A file's time of change is no such date."""
    is_pair = isinstance(value, list) and len(set(map(type, value))) > 1
    for at, leaf in leaves(value):
        dated = _DATE.match(as_text(leaf)) and (not at or depth + len(at) <= 2)
        scored = is_number(leaf) or (isinstance(leaf, bool) and depth + len(at) == 1)
        in_list = any(isinstance(key, int) for key in at[is_pair:])
        in_list = in_list and not (depth == 1 and _SCORE.search(str(at[-1])))  # The top few.
        if (dated or scored) and not in_list and at[-1:] != ("id",):
            yield at, leaf


def _is_extreme(kept: Json, before: Json, values: Iterable[Json]) -> bool:
    kind = str if isinstance(kept, str) else int | float
    alike: list[Json] = [value for value in (kept, before, *values) if isinstance(value, kind)]
    return kept in (max(alike), min(alike))

"""Following who put each item in each list, to notice items that are dropped or repeated."""

from collections import defaultdict
from collections.abc import Iterator

from statelab.core.differences import Path, same, starts_with
from statelab.core.jsontext import Json
from statelab.traces import findings
from statelab.traces.log import Log
from statelab.traces.values import as_list, as_object, fingerprint


class Lists:
    """The lists of one run. A later run may do as it likes with them, so it starts afresh."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._authors: dict[Path, dict[str, str]] = defaultdict(dict)

    def written(self, path: Path, before: Json, after: Json, actor: str) -> None:
        """Check a write that replaced the value at `path`, and with it every list inside."""
        for place, held, items in _lists_in(path, before, after):
            if starts_with(items, held):
                self.extended(place, held, items[len(held) :], actor)
            else:
                self._check_replacement(place, held, items, actor)
                self.accept(place, held, items, actor)

    def extended(self, path: Path, held: list[Json], added: list[Json], actor: str) -> None:
        """Check a write that put `added` after the items that the list `held`."""
        if _repeats(held, added):
            authors = self._other_authors(path, held, actor)
            self._log.findings.append(
                findings.duplicated(self._log.now, path, authors, actor, held)
            )
        self._authors[path].update((_identity(item), actor) for item in added)

    def accept(self, path: Path, before: Json, after: Json, actor: str) -> None:
        """Take note of a write without checking it."""
        for place, held, items in _lists_in(path, before, after):
            new = set(map(_identity, items)) - set(map(_identity, held))
            self._authors[place].update(dict.fromkeys(new, actor))

    def _check_replacement(
        self, path: Path, before: list[Json], after: list[Json], actor: str
    ) -> None:
        authors = self._authors[path]
        kept = set(map(_identity, after))
        same_places = len(after) >= len(before)
        lost = [
            item
            for index, item in enumerate(before)
            if (key := _identity(item)) not in kept
            and authors.get(key, actor) != actor
            and not (same_places and _is_edit(item, after[index]))
        ]
        if lost:
            others = self._other_authors(path, lost, actor)
            self._log.findings.append(findings.dropped(self._log.now, path, others, actor, lost))

    def _other_authors(self, path: Path, items: list[Json], actor: str) -> list[str]:
        authors = self._authors[path]
        everyone = dict.fromkeys(authors.get(_identity(item), actor) for item in items)
        return [author for author in everyone if author != actor]


def _lists_in(path: Path, before: Json, after: Json) -> Iterator[tuple[Path, Json, Json]]:
    """Each list in a new value: its path, the items that it held, and those that it holds."""
    if isinstance(after, list):
        yield path, as_list(before), after
    for key, value in as_object(after).items():
        yield from _lists_in((*path, key), as_object(before).get(key), value)


def _identity(item: Json) -> str:
    """An item with an id, such as a message, stays itself when it is edited."""
    if isinstance(item, dict) and isinstance(item.get("id"), str | int):
        return f"id {item['id']!r}"
    return fingerprint(item)


def _is_edit(old: Json, new: Json) -> bool:
    """Whether an object with no id kept at least half its members, as a ticked-off task does."""
    if not (isinstance(old, dict) and isinstance(new, dict)) or _identity(old).startswith("id"):
        return False
    return 2 * sum(key in new and same(value, new[key]) for key, value in old.items()) >= len(old)


def _repeats(held: list[Json], added: list[Json]) -> bool:
    if not held or not (starts_with(added, held) or same(added[-len(held) :], held)):
        return False
    # One value logged again and again, such as "ok" after "ok", is no sign of a fault.
    return not all(same(item, added[0]) for item in added)

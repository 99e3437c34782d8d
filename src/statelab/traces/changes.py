"""What a step does to the state. Keeping these, and no states, keeps a long trace small."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from jsonpointer import escape

from statelab.core.jsontext import Json
from statelab.traces.values import same, starts_with

Path = tuple[str | int, ...]


class Change(NamedTuple):
    """One JSON Patch operation that also remembers the value it displaced."""

    op: Literal["add", "remove", "replace"]
    path: Path
    before: Json = None
    after: Json = None

    @property
    def pointer(self) -> str:
        return pointer(self.path)

    @property
    def inverse(self) -> "Change":
        if self.op == "replace":
            return Change("replace", self.path, self.after, self.before)
        return Change(
            "add" if self.op == "remove" else "remove", self.path, self.after, self.before
        )

    def make(self, parent: Json, key: str | int) -> None:
        """Carry it out in place, in the container that holds the end of its path."""
        if self.op == "remove":
            del parent[key]
        elif self.op == "add" and isinstance(parent, list):
            parent.insert(int(key), self.after)
        else:
            parent[key] = self.after


def pointer(path: Path) -> str:
    """The JSON Pointer (RFC 6901) of a path."""
    return "".join(f"/{escape(str(part))}" for part in path)


def diff(before: Json, after: Json, path: Path = ()) -> Iterator[Change]:
    """Objects change member by member. A list either grows at its end or is replaced."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key, value in before.items():
            if key not in after:
                yield Change("remove", (*path, key), before=value)
        yield from update(before, after, path)
    elif isinstance(before, list) and isinstance(after, list) and starts_with(after, before):
        for index in range(len(before), len(after)):
            yield Change("add", (*path, index), after=after[index])
    elif not same(before, after):
        yield Change("replace", path, before, after)


def update(before: Json, members: Json, path: Path = ()) -> Iterator[Change]:
    """The changes of `before.update(members)`."""
    for key, value in members.items():
        if key in before:
            yield from diff(before[key], value, (*path, key))
        else:
            yield Change("add", (*path, key), after=value)


def apply(state: Json, changes: Iterable[Change]) -> Json:
    """A new state, which shares with the old one whatever the changes leave alone."""
    holder = [state]
    copies: dict[int, Json] = {}  # Each container is copied once, however often it changes.
    for change in changes:
        parent: Json = holder
        *route, key = (0, *change.path)
        for part in route:
            if id(parent[part]) not in copies:
                copy = parent[part] = parent[part].copy()
                copies[id(copy)] = copy
            parent = parent[part]
        change.make(parent, key)
    return holder[0]

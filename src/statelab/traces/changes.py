"""What a step does to the state. Keeping these, and no states, keeps a long trace small."""

from collections.abc import Iterable, Iterator

from jsonpointer import escape

from statelab.core.differences import Change, Path, diff
from statelab.core.jsontext import Json
from statelab.core.values import ABSENT


def pointer(path: Path) -> str:
    """The JSON Pointer (RFC 6901) of a path."""
    return "".join(f"/{escape(str(part))}" for part in path)


def update(before: Json, members: Json) -> Iterator[Change]:
    """The changes of `before.update(members)`."""
    for key, value in members.items():
        yield from diff(before.get(key, ABSENT), value, (key,))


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

"""What a step does to the state. Keeping these, and no states, keeps a long trace small."""

from collections.abc import Iterable
from functools import reduce
from operator import getitem

from jsonpointer import escape

from statelab.core.differences import Change, Path
from statelab.core.jsontext import Json
from statelab.core.timeline import Step


def pointer(path: Path) -> str:
    """The JSON Pointer (RFC 6901) of a path."""
    return "".join(f"/{escape(str(part))}" for part in path)


class Draft:
    """A state that is being changed. No value that it was given is ever altered."""

    def __init__(self, state: Json) -> None:
        self._holder = [state]
        self._copies: dict[int, Json] = {}  # A container is copied once, however often it changes.

    def get(self, path: Path = ()) -> Json:
        return reduce(getitem, path, self._holder[0])

    def make(self, change: Change) -> None:
        parent: Json = self._holder
        *route, key = (0, *change.path)
        for part in route:
            if id(parent[part]) not in self._copies:
                copy = parent[part] = parent[part].copy()
                self._copies[id(copy)] = copy
            parent = parent[part]
        change.make(parent, key)


def apply(state: Json, steps: Iterable[Step]) -> Json:
    """A new state, which shares with the old one whatever the steps leave alone."""
    draft = Draft(state)
    for step in steps:
        for change in step.changes:
            draft.make(change)
    return draft.get()

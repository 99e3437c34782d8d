"""Keep a world's actors apart: copy each actor's own data, and check that no other changes."""

from copy import deepcopy
from operator import is_
from typing import Any

from statelab.core.values import ABSENT
from statelab.programs.worlds.reach import (
    CONTAINERS,
    OwnCode,
    Reach,
    attribute_of,
    items_of,
    slots_of,
)
from statelab.programs.worlds.world import Actor, World


class Snapshot:
    """The present contents of everything in a `Reach` that its code could change."""

    def __init__(self, reach: Reach) -> None:
        values = [value for value, _ in reach.objects.values()]
        self._containers = [(v, items_of(v)) for v in values if isinstance(v, CONTAINERS)]
        # A plain object's dict is among the containers. This code handles classes, modules and
        # slots.
        self._attributes = [
            (value, name, attribute_of(value, name))
            for value in values
            for name in reach.stored
            if hasattr(value, "__dict__") or name in slots_of(type(value))
        ]

    def is_intact(self) -> bool:
        for container, before in self._containers:
            if len(now := items_of(container)) != len(before) or not all(map(is_, now, before)):
                return False
        return all(attribute_of(owner, name) is value for owner, name, value in self._attributes)

    def restore(self) -> None:
        """Put everything back, so that the next run does not start from a changed state."""
        for container, items in self._containers:
            container.clear()
            if isinstance(container, dict):
                for key, value in zip(items[::2], items[1::2], strict=True):
                    container[key] = value
            else:
                (container.update if isinstance(container, set) else container.extend)(items)
        for owner, name, value in self._attributes:
            if attribute_of(owner, name) is not value:
                if value is ABSENT:
                    delattr(owner, name)
                else:
                    setattr(owner, name, value)


class Isolation:
    """What a world's actors and checks can reach, and which of it is one actor's own."""

    def __init__(self, world: World, own_code: OwnCode) -> None:
        self._calls = {actor.name: [actor.function, *actor.arguments] for actor in world._actors}
        roots = [*self._calls.values(), *world._always, *world._at_end]
        self.reach = Reach(roots, own_code)
        self._shared = self.reach.shared_objects(self._calls.values())

    def copy_of_call(self, actor: Actor) -> list[Any]:
        """An actor's function and arguments, with copies of the objects that only it has."""
        call, objects = self._calls[actor.name], self.reach.objects
        if all(id(part) in self._shared or id(part) not in objects for part in call):
            return call
        return deepcopy(call, dict(self._shared))

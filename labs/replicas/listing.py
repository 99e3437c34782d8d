"""The code beside the picture: the program that each copy runs, under each design."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from statelab import World
from statelab.programs.listing import Listing
from statelab.programs.worlds.following import follow

from .designs import (
    Change,
    Message,
    PackingList,
    apply_patch,
    dated,
    make_patch,
    make_update,
    merge,
)
from .model import OWNERS, Replicas, State


def listing_for(lab: Replicas, schedule: Sequence[str], end: State) -> Listing:
    world = World(**dict.fromkeys(lab.owners))
    for owner, history in zip(lab.owners, end.histories, strict=True):
        world.start(owner, _program(lab, world, owner, history), lab.start)
    moves = ([OWNERS[lab.routes[actor][1]]] for actor in schedule)
    return follow(world, moves)


def _program(
    lab: Replicas, world: Any, me: str, history: Sequence[Change]
) -> Callable[[PackingList], Coroutine[Any, Any, None]]:
    """`history` gives the order in which this copy's own edit and the others' changes come."""
    arrivals, start = [OWNERS[change.client] for change in history], lab.start
    client, edit, _, now = history[arrivals.index(me)]

    async def index_patches(doc: PackingList) -> None:
        for sender in arrivals:
            if sender == me:
                patch = make_patch(edit, doc)
                await world.put(me, patch)
            else:
                patch = await world.get(sender)
            doc = apply_patch(doc, patch)  # The position may have moved.

    async def whole_document(doc: PackingList, time: int = 0) -> None:
        for sender in arrivals:
            if sender == me:
                sent = dated(now, edit, doc)
                await world.put(me, sent)
            else:
                sent = await world.get(sender)
            time, doc = max([time, doc], sent)  # The newest wins.

    async def crdt(doc: PackingList, known: Sequence[Message] = ()) -> None:
        for sender in arrivals:
            if sender == me:
                new = make_update(client, edit, doc)
                await world.put(me, new)
            else:
                new = await world.get(sender)
            doc = merge(start, known := [*known, new])  # In any order.

    programs = (index_patches, whole_document, crdt)
    return next(program for program in programs if program.__name__ == lab.params.design)

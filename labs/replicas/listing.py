"""The code beside the picture: the program that each copy runs, under each design."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from statelab import Params, World
from statelab.programs.listing import Listing, follow
from statelab.programs.loading import lab_of

from .designs import Change, apply_patch, dated, make_patch, make_update, merge
from .model import OWNERS, Replicas, State


def listing_for(lab: Replicas, schedule: Sequence[str], end: State) -> Listing:
    world = World(**dict.fromkeys(lab.owners))
    for owner, history in zip(lab.owners, end.histories, strict=True):
        world.start(owner, _program(lab, world, owner, history))
    moves = ([OWNERS[lab.routes[actor][1]]] for actor in schedule)
    return follow(lab_of(world)(Params()), moves)


def _program(
    lab: Replicas, world: Any, me: str, history: Sequence[Change]
) -> Callable[[], Coroutine[Any, Any, None]]:
    """`history` gives the order in which this copy's own edit and the others' changes come."""
    arrivals, start = [OWNERS[change.client] for change in history], lab.start
    client, edit, _, now = history[arrivals.index(me)]

    async def index_patches() -> None:
        doc = start
        for sender in arrivals:
            if sender == me:
                patch = make_patch(edit, doc)
                await world.put(me, patch)
            else:
                patch = await world.get(sender)
            # The position may have moved.
            doc = apply_patch(doc, patch)

    async def whole_document() -> None:
        time, doc = 0, start
        for sender in arrivals:
            if sender == me:
                sent = dated(now, edit, doc)
                await world.put(me, sent)
            else:
                sent = await world.get(sender)
            if sent[0] > time:  # Newest wins.
                time, doc = sent

    async def crdt() -> None:
        doc, updates = start, []
        for sender in arrivals:
            if sender == me:
                new = make_update(client, edit, doc)
                await world.put(me, new)
            else:
                new = await world.get(sender)
            updates.append(new)  # In any order.
            doc = merge(start, updates)

    return {f.__name__: f for f in (index_patches, whole_document, crdt)}[lab.params.design]

"""What a person would see: each owner's packing list."""

from collections.abc import Sequence
from functools import partial

from statelab import Item, ItemList, Moment, Thing

from .designs import IDS

#: Who adds each item. An item has that colour in every list, whoever passed it on.
_AUTHORS = {"hat": "ana", "socks: 2": "ana", "socks: 4": "ben", "map": "agent"}


def lists(owners: Sequence[str], design: str) -> list[Thing]:
    def rows(owner: str, items: list[Item], now: Moment) -> list[Item]:
        marked = _with_losses(owner, _with_names(design, items), now)
        copies = [now.snapshot[each] for each in owners]
        return _with_other_orders(marked, copies) if now.is_last else marked

    return [ItemList(o, f"{o.title()}'s list", adjust=partial(rows, o)) for o in owners]


def _with_names(design: str, items: list[Item]) -> list[Item]:
    """Beside each item stands the name by which a change refers to it."""
    names = {
        "index_patches": {item.text: f"position {n}" for n, item in enumerate(items)},
        "crdt": {text: f"id {name}" for text, name in IDS.items()},
    }.get(design, {})
    return [item._replace(note=names.get(item.text, "")) for item in items]


def _with_other_orders(rows: list[Item], copies: list[list[str]]) -> list[Item]:
    """Lists that hold the same items may still differ in their order."""
    if len({frozenset(copy) for copy in copies}) > 1:
        return rows
    moved = {text for place in zip(*copies, strict=False) if len({*place}) > 1 for text in place}
    return [r._replace(mark="wrong", note="order differs") if r.text in moved else r for r in rows]


def _with_losses(owner: str, items: list[Item], now: Moment) -> list[Item]:
    rows = [item._replace(by=_AUTHORS.get(item.text, "")) for item in items]
    knows_bens_edit = now.actions("ben" if owner == "ben" else f"ben_to_{owner}")
    removes_stove = knows_bens_edit and "socks: 1" not in now.steps[0].snapshot[owner]
    if removes_stove:
        rows = [
            r._replace(mark="wrong", note="still here") if r.text == "stove" else r for r in rows
        ]
    for step in reversed(now.steps):
        for place, text in enumerate(step.snapshot[owner]):
            if text in (row.text for row in rows):
                continue
            if text == "stove":
                rows.append(Item(text, mark="removed"))
            elif not _was_replaced_knowingly(text, now):
                above = step.snapshot[owner][:place]
                after = max((n for n, row in enumerate(rows, 1) if row.text in above), default=0)
                rows.insert(after, Item(text, mark="lost"))
    return rows


def _was_replaced_knowingly(text: str, now: Moment) -> bool:
    """Whether someone saw this number of socks, and then chose another."""
    edits = (step for step in now.steps if step.action == "edit")
    return any(
        text in now.steps[step.number - 1].snapshot[step.actor]
        and text not in step.snapshot[step.actor]
        for step in edits
    )

"""What a person would see: two screens, and the place where the user's name is kept."""

from collections.abc import Iterator

from statelab import Chat, Document, Item, Moment, Thing

from .words import OWNERS, WAITING

_ORDERS = {user: order for order, user in OWNERS.items()}


def _screen(user: str) -> Chat:
    def conversation(items: list[Item], now: Moment) -> Iterator[Item]:
        for item in items:
            yield Item("What did I order?", "user", by=user.lower())
            if item.text == WAITING:
                yield item._replace(label="agent", mark="pending")
                continue
            owner = OWNERS[item.text]
            reply = item._replace(text=f"You ordered {item.text}", label="agent", by=owner.lower())
            yield reply if owner == user else reply._replace(mark="wrong", note=f"{owner}'s order")

    return Chat(f"screens/{user}", f"{user}'s screen", adjust=conversation)


def _in_each_task(_: list[Item], now: Moment) -> Iterator[Item]:
    """A context variable is in no snapshot, so its values follow from the steps."""
    for user in now.snapshot["screens"]:
        yield Item(user, f"in {user}'s request", by=user.lower())
    if first := next((step.actor for step in now.steps if step.action == "hand_over"), None):
        user = first.title()
        has_leaked = list(now.snapshot["screens"].values()).count(_ORDERS[user]) > 1
        copied = Item(user, "in the worker", "copied at its start", by=first)
        yield copied._replace(mark="wrong") if has_leaked else copied


def screens(design: str) -> list[Thing]:
    both: list[Thing] = [_screen("Ana"), _screen("Ben")]
    if design == "context_variable":
        return [*both, Document("screens", "The context variable", adjust=_in_each_task)]
    return both if design == "per_request" else [*both, Document("agent.state", "On the agent")]

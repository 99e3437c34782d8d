"""What a person would see: the chat, beside the restaurant's book."""

from collections.abc import Iterator
from typing import Any

from statelab import Chat, Item, ItemList, Moment

_MESSAGES: dict[str, str | Item] = {
    "Done!": "Your table is booked",
    "Yes": "Yes, for two",
    "No": "No, nothing is booked",
    "Refused": Item("Error: a tool call has no result", "agent", "refused", "wrong"),
}
_STOPS = {"stop": Item("■ Stop", "user"), "time_out": Item("Timed out")}


def _message(message: Any) -> str | Item | None:
    return _MESSAGES.get(message[1])


def _as_on_screen(items: list[Item], now: Moment) -> Iterator[Item]:
    """The screen also shows the Stop, which is no part of the chat that the model gets."""
    stops = [
        _STOPS[step.action]._replace(by=step.actor, step=step.number)
        for step in now.steps
        if step.action in _STOPS
    ]
    is_refused = any(item.note == "refused" for item in items)
    for item in sorted([*items, *stops], key=lambda item: item.step):
        if now.snapshot["tables"] and item.text in ("Cancelled", _MESSAGES["No"]):
            yield item._replace(mark="wrong", note="not true")
        elif is_refused and item.label == "result":
            yield item._replace(mark="wrong", note="too late")
        elif item.mark == "pending":
            yield item._replace(note="no result yet")  # A cancelled call is no longer running.
        else:
            yield item


CHAT = Chat("chat", "Chat", words=_message, adjust=_as_on_screen)
BOOK = ItemList("tables", "The restaurant's book")

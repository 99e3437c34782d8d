"""What a person would see: the chat, and at the end what the agent remembers of it."""

from collections.abc import Iterator

from statelab import Chat, Item, Moment

from .actors import ANSWERS
from .words import QUESTIONS, TEXTS, messages_in

_MESSAGES = {
    name: Item(TEXTS[name], label, by=run)
    for run, question in QUESTIONS.items()
    for name, label in ((question, "user"), (ANSWERS[question], "agent"))
}
_GISTS = {"A1": "Hotel Sol", "A2": "the 9:05 train"}


def _message(entry: str) -> Item:
    gists = (_GISTS[name] for name in messages_in([entry]) if name in _GISTS)
    return _MESSAGES.get(entry) or Item(f"Found {' and '.join(gists)}", "Summary")


def _as_on_screen(items: list[Item], now: Moment) -> Iterator[Item]:
    """The user sees a message before its run has saved it."""
    yield from items
    for run, question in QUESTIONS.items():
        done = now.actions(run)
        if "refuse" in done:
            yield _MESSAGES[question]._replace(mark="wrong", note="Busy: send it again")
        elif done and "save" not in done:
            yield _MESSAGES[question]._replace(mark="pending", note="not saved")
            if "think" in done:
                yield _MESSAGES[ANSWERS[question]]._replace(mark="pending", note="not saved")
    if now.is_last and not now.snapshot.get("refused"):
        yield from _next_turn(messages_in(now.snapshot["thread"]))


def _next_turn(known: list[str]) -> Iterator[Item]:
    """The user goes on to book, and the agent can use only what the thread holds."""
    what, answer = ("train", "A2") if "A1" in known and "A2" not in known else ("hotel", "A1")
    yield Item(f"Book that {what}", "user")
    if answer in known:
        yield Item("Hotel Sol is booked", "agent")
    else:
        yield Item(f"Which {what}?", "agent", "it forgot", "wrong")


CHAT = Chat("thread", "Chat", words=_message, adjust=_as_on_screen)

"""What a person would see: two screens, and between them the agent that both use."""

from collections.abc import Iterator

from statelab import Chat, Document, Item, Moment, Thing

from .words import OWNERS, WAITING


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


def screens(*, with_agent: bool) -> list[Thing]:
    agent = [Document("agent.state", "On the agent")] if with_agent else []
    return [_screen("Ana"), _screen("Ben"), *agent]

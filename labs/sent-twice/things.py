"""What a person would see: the agent's saved progress, and the customer's inbox."""

from collections.abc import Iterator, Sequence

from statelab import Item, ItemList, Moment, Thing

from .agents import TEXTS

_SUBJECTS = {
    "receipt": "Your receipt for order 42",
    "ticket": "Your ticket for order 42",
    "survey": "A survey about order 42",
}


def progress_and_inbox(emails: Sequence[str]) -> list[Thing]:
    def with_what_never_came(items: list[Item], now: Moment) -> Iterator[Item]:
        texts = now.snapshot.get("texts", {})
        yield from (_with_text(item, texts.get(item.value)) for item in items)
        for step in now.steps:
            if step.touches.refused:
                name = step.snapshot["inbox"][-1]
                if step.action == "refused":
                    new = _with_text(_email(name), TEXTS[step.snapshot["calls"] % len(TEXTS)])
                    yield new._replace(mark="wrong", note="not sent: error 409")
                else:
                    repeat = _with_text(_email(name), texts.get(name))
                    yield repeat._replace(mark="removed", note="repeat, dropped")
        for name in emails:
            if now.is_last and name not in now.snapshot["inbox"]:
                yield _email(name)._replace(mark="lost", note="never sent")

    return [
        ItemList(
            "checkpoint", "Checkpoint: saved progress", words=_record, adjust=_against_the_inbox
        ),
        ItemList("inbox", "Customer's inbox", words=_email, adjust=with_what_never_came),
    ]


def _email(name: str) -> Item:
    return Item(_SUBJECTS[name], "The shop")


def _with_text(email: Item, text: str | None) -> Item:
    """Where a model writes the text, the subject moves up to make room for it."""
    return email._replace(label=email.text, text=text) if text else email


def _record(name: str) -> str:
    return f"{name.title()}: sent"


def _against_the_inbox(items: list[Item], now: Moment) -> Iterator[Item]:
    """The two differ for a moment in every run. That is a fault once the agent has forgotten."""
    inbox = now.snapshot["inbox"]
    stops = [step.snapshot for step in now.steps if step.action in ("crash", "interrupt")]
    for text in now.snapshot.get("drafts", {}).values():
        yield Item(f"Draft: “{text}”", by="agent")
    for item in items:
        is_untrue = item.value not in inbox and any(item.value in s["checkpoint"] for s in stops)
        yield item._replace(mark="wrong", note="not true") if is_untrue else item
    for name in dict.fromkeys(inbox):
        if name in now.snapshot["checkpoint"]:
            continue
        if any(name in stop["inbox"] for stop in stops):
            yield Item(f"{name.title()}: not sent", note="not true", mark="stale")
        else:
            yield Item(_record(name), note="not saved", mark="pending", by="agent")

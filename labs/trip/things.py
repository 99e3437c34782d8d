"""What a person would see: the plan, with who wrote each line, and the words that were lost."""

from collections.abc import Iterator

from statelab import Document, Item, Moment

from .plan import ACTIVITIES

_NOTES = {f"plan/activities/{index}/note": "" for index in range(len(ACTIVITIES))}
_WAITING = {
    "suggestion": Item("", note="agent suggests", mark="pending", by="agent"),
    "conflict": Item("", note="conflict", mark="wrong", by="agent"),
}


def _with_the_agents_words(items: list[Item], now: Moment) -> Iterator[Item]:
    """Below a field stands the agent's text for it, while that is on its way or held."""
    plan, patch = now.snapshot["plan"], now.snapshot["in_flight"]
    for index, item in enumerate(items):
        path = item.key.removeprefix("plan")
        if item.mark == "lost":
            yield item._replace(label="", note=f"{_whose(item.by)} words, lost")
        else:
            is_edited = item.step > 1 and item.text
            note, by = (item.by, item.by) if is_edited else ("", "")
            text = f"€{item.text}" if path == "/budget" else item.text
            label = item.label or plan["activities"][int(path.split("/")[2])]["name"]
            yield item._replace(text=text, label=label, note=note, by=by)
        if any(later.key == item.key for later in items[index + 1 :]):
            continue
        if patch and patch[-1]["path"] == path:
            yield Item(patch[-1]["value"], note="on its way", mark="pending", by="agent")
        for held in now.snapshot["pending"]:
            if held["path"] == path:
                yield _WAITING[held["kind"]]._replace(text=held["text"])


def _whose(actor: str) -> str:
    return "your" if actor == "you" else f"{actor}'s"


PLAN = Document(
    {"plan/title": "Title", **_NOTES, "plan/budget": "Budget"},
    "Trip plan",
    adjust=_with_the_agents_words,
)

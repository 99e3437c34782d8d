"""What a person would see: the parent's files or notes, and each subagent's copy of them."""

from collections.abc import Iterator
from functools import partial

from statelab import Document, Item, ItemList, Moment, Thing

#: The text of each file, in each version that a run can make.
_TEXTS = {
    "app": {
        "old": "port = 80",
        "old+A": "port = 443",
        "old+B": "port = 8080",
        "old+A+B": "port = 8443",
        "old+B+A": "port = 8443",
    },
    "docs": {"old": "To do", "old+B": "Run it"},
}
_NOTES = {"task": "Fix the login", "A": "Port changed", "B": "Docs written"}


def versions(work: str) -> list[Thing]:
    if work == "list":
        first, second = (
            ItemList("notes", _title(n), words=_NOTES, seen_by=n, adjust=partial(_with_note, n))
            for n in "ab"
        )
        return [first, ItemList("notes", "Parent", words=_NOTES), second]
    edited = {"a": "app", "b": "docs" if work == "two_files" else "app"}
    a, b = (
        Document("files", _title(n), seen_by=n, adjust=partial(_with_edit, n, file))
        for n, file in edited.items()
    )
    return [a, Document("files", "Parent", adjust=_with_conflicts), b]


def _title(name: str) -> str:
    return f"{name.upper()}'s copy"


def _file(item: Item, version: str) -> Item:
    """A file has the colour of the subagent that edited it last."""
    editor = version.removeprefix("old")[-1:]
    note = f"{editor}'s edit" if editor and not item.mark else item.note
    text = _TEXTS[item.label].get(version, version)
    return item._replace(text=text, note=note, by=editor.lower())


def _with_edit(name: str, file: str, items: list[Item], now: Moment) -> Iterator[Item]:
    for item in items:
        is_edited = item.label == file and "edit" in now.actions(name)
        yield _file(item, f"{item.value}+{name.upper()}" if is_edited else item.value)


def _with_conflicts(items: list[Item], now: Moment) -> Iterator[Item]:
    yield from (_file(item, item.value) for item in items)
    for version in now.snapshot.get("conflicts", ()):
        yield _file(Item("", "app", "conflict", "wrong"), version)


def _with_note(name: str, items: list[Item], now: Moment) -> Iterator[Item]:
    """A list doubles whether or not the copy is stale, so this leaves that mark out."""
    yield from (item for item in items if not item.mark)
    if "edit" in now.actions(name):
        yield Item(_NOTES[name.upper()], by=name)

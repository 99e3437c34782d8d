"""What a person would see: the report, which fills as the branches write."""

from collections.abc import Iterable, Iterator

from statelab import Document, Item, Moment

SOURCES = {"a": "filings", "b": "news"}
FINDINGS = {
    "A1": "Accounts were filed late",
    "A2": "The factory is mortgaged",
    "A3": "The auditor resigned",
    "A4": "One buyer brings 70% of sales",
    "A5": "Cash fell by half",
    "A6": "The owner changed in June",
    "B1": "A product was recalled",
    "B2": "Staff voted to strike",
    "B3": "A regulator opened an inquiry",
    "B4": "A second plant is planned",
    "B5": "A rival has sued",
    "B6": "Floods closed the depot",
}
#: One word for each finding, where a diagram has no room for its sentence.
KEYWORDS = {
    "A1": "accounts",
    "A2": "factory",
    "A3": "auditor",
    "A4": "buyer",
    "A5": "cash",
    "A6": "owner",
    "B1": "recall",
    "B2": "strike",
    "B3": "inquiry",
    "B4": "plant",
    "B5": "rival",
    "B6": "floods",
}


def report(keys: Iterable[str]) -> Document:
    places = {f"state/{key}": "" for key in keys}
    return Document(places, "Report on the supplier", words=_finding, adjust=_with_work_to_come)


def _finding(name: str) -> Item:
    return Item(FINDINGS.get(name, name), by=name[:1].lower())


def _with_work_to_come(items: list[Item], now: Moment) -> Iterator[Item]:
    yield from items
    status, shown = now.snapshot["status"], [item.value for item in items]
    for name, branch in now.snapshot["branches"].items():
        if branch["wrote"] is None and branch["read"] is not None:
            yield Item(f"{name.upper()} is reading the {SOURCES[name]}…", mark="pending", by=name)
        for finding in branch["wrote"] or ():
            if finding not in shown and status == "running":
                yield _finding(finding)._replace(mark="pending", note="held")
            elif finding not in shown and status == "failed":
                yield _finding(finding)._replace(mark="removed", note="rejected")
            elif finding not in shown:
                yield _finding(finding)._replace(mark="lost")
            shown.append(finding)
    if status == "failed":
        yield Item("There is no report", note="run failed", mark="wrong")

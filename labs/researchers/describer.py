"""The researchers lab's steps, in words."""

from collections.abc import Sequence

from statelab.core.lab import Move
from statelab.core.words import counted, listing

from .params import ResearchersParams
from .state import BRANCHES, Findings, State


def workflow_move(
    params: ResearchersParams, keys: Sequence[str], after: State, *, held: bool
) -> Move:
    places = [f"state/{key}" for key in keys]
    if after.status == "running":
        how = "at the same time" if params.execution == "parallel" else "one after the other"
        return Move("start", f"The workflow starts. A reads filings and B the news, {how}.")
    if after.status == "succeeded":
        items = counted(len(after.report), "item")
        text = f"The report is built from the state: {items}. The run succeeds."
        return Move("report", text, read=places, wrote="report")
    if after.status == "failed":
        text = "Both branches wrote “findings”, so the framework fails the run."
        return Move("merge", text, received=list(BRANCHES), refused=places)
    if held:
        items = counted(sum(map(len, after.lists)), "item")
        text = f"The held writes land, A's before B's. The state has {items}."
        return Move("merge", text, received=list(BRANCHES), wrote=places)
    return Move("merge", "The branches join. Their writes have landed, so nothing is checked.")


def read(name: str, key: str, seen: Findings) -> Move:
    text = f"{name} reads “{key}”, sees {counted(len(seen), 'item')}, and starts its research."
    return Move("read", text, read=f"state/{key}")


def held_write(name: str, key: str, wrote: Findings, branch: str) -> Move:
    text = f"{_writes(name, key, wrote)} The framework holds the write until the merge."
    return Move("write", text, sent=branch)


def write(name: str, key: str, wrote: Findings, old: Findings, new: Findings) -> Move:
    text, place = _writes(name, key, wrote), f"state/{key}"
    if gone := [finding for finding in old if finding not in new]:
        text += f" That erases {listing(gone)}, and no error is raised."
    elif doubled := [finding for finding in old if new.count(finding) > 1]:
        text += f" The write is added to the stored list, which repeats {listing(doubled)}."
    elif old:
        text += f" The key now has {counted(len(new), 'item')}."
    return Move("write", text, wrote=place, erased=place if gone else ())


def _writes(name: str, key: str, wrote: Findings) -> str:
    return f"{name} writes {counted(len(wrote), 'item')} to “{key}”."

"""The researchers lab's steps, in words."""

from typing import TYPE_CHECKING

from statelab.core.lab import Move
from statelab.core.words import counted, listing

from .state import State

if TYPE_CHECKING:
    from .model import Researchers


def describe(lab: "Researchers", before: State, actor: str, after: State) -> Move:
    if actor != "workflow":
        return _branch(lab, before, actor, after)
    if after.status == "running":
        how = "at the same time" if lab.params.execution == "parallel" else "one after the other"
        return Move("start", f"The workflow starts. A reads filings and B the news, {how}.")
    if after.status == "succeeded":
        items = counted(len(after.report), "item")
        return Move("report", f"The report is built from the state: {items}. The run succeeds.")
    if after.status == "failed":
        return Move("merge", "Both branches wrote “findings”, so the framework fails the run.")
    if lab.holds_writes:
        items = counted(sum(map(len, after.lists)), "item")
        return Move("merge", f"The held writes land, A's before B's. The state has {items}.")
    return Move("merge", "The branches join. Their writes have landed, so nothing is checked.")


def _branch(lab: "Researchers", before: State, actor: str, after: State) -> Move:
    name, key, branch = lab.actors[actor], f"“{lab.key_of[actor]}”", after.branch(actor)
    if branch.wrote is None:
        items = counted(len(branch.read or ()), "item")
        return Move("read", f"{name} reads {key}, sees {items}, and starts its research.")
    text = f"{name} writes {counted(len(branch.wrote), 'item')} to {key}."
    old, new = lab.stored(before, actor), lab.stored(after, actor)
    if lab.holds_writes:
        text += " The framework holds the write until the merge."
    elif gone := [finding for finding in old if finding not in new]:
        text += f" That erases {listing(gone)}, and no error is raised."
    elif doubled := [finding for finding in old if new.count(finding) > 1]:
        text += f" The write is added to the stored list, which repeats {listing(doubled)}."
    elif old:
        text += f" The key now has {counted(len(new), 'item')}."
    return Move("write", text)

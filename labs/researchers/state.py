"""What the researchers lab remembers between steps."""

from typing import Literal, NamedTuple

Findings = tuple[str, ...]

BRANCHES = "ab"


class Branch(NamedTuple):
    read: Findings | None = None
    wrote: Findings | None = None


class State(NamedTuple):
    status: Literal["waiting", "running", "merged", "succeeded", "failed"]
    #: One list for each of the lab's keys.
    lists: tuple[Findings, ...]
    branches: tuple[Branch, ...] = (Branch(), Branch())

    def branch(self, name: str) -> Branch:
        return self.branches[BRANCHES.index(name)]

    @property
    def report(self) -> Findings:
        return sum(self.lists, ()) if self.status == "succeeded" else ()

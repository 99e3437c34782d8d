"""Telling two runs on one thread from time travel.

Both fork the thread. But time travel comes after the run that it leaves, while a run that was
overtaken goes on from its own last checkpoint, though that is no longer the newest. A run
that loads the thread, and saves nothing until another has ended, looks just like time travel.
"""

from collections.abc import Iterator
from itertools import count, pairwise

from statelab.core.values import ABSENT
from statelab.traces.evidence import Relation, Sight
from statelab.traces.langgraph.shapes import Checkpoint
from statelab.traces.ledger import Ledger
from statelab.traces.marks import Writer
from statelab.traces.values import as_object

_FORKED = Relation(Sight.BLIND, "forked_thread", " while both were using the thread")


class Forks:
    def __init__(self, checkpoints: list[Checkpoint]) -> None:
        self._all = {checkpoint.id: checkpoint for checkpoint in checkpoints if checkpoint.id}
        self._parents = {checkpoint.parent for checkpoint in checkpoints}
        #: For each checkpoint, the next one of its own run.
        self._next: dict[str, Checkpoint] = {}
        #: The checkpoints from which a run went on after something else had been saved.
        self.overtaken: set[str] = set()
        for newest, checkpoint in pairwise(self._all.values()):
            parent = self._all.get(checkpoint.parent)
            if parent and checkpoint.source == "loop" and parent.id not in self._next:
                self._next[parent.id] = checkpoint
                if parent is not newest and parent.tasks:
                    self.overtaken.add(parent.id)
        self.names: dict[str, str] = {}
        runs = count(1)
        for checkpoint in self._all.values():
            name = self.names.get(checkpoint.parent, "update_state")
            if checkpoint.source != "loop" or name == "update_state":
                name = "update_state" if checkpoint.source == "update" else f"run {next(runs)}"
            self.names[checkpoint.id] = name

    def switches(self, left: str, checkpoint: Checkpoint) -> bool:
        """Whether the trace goes from one run to another that overlaps it."""
        return checkpoint.parent != left and (left in self.overtaken or self._goes_on(checkpoint))

    def judge(self, ledger: Ledger, left: str, checkpoint: Checkpoint) -> None:
        """If nothing ever follows the checkpoint that was `left`, its run's work is gone."""
        if left in self._parents or left not in self._all or not checkpoint.id:
            return
        start, found = self._all.get(checkpoint.parent), len(ledger.log.findings)
        # Only time travel replays, or starts in the middle of a run that has ended.
        at_rest = not (start.tasks if start else checkpoint.parent)
        if start and self._goes_on(checkpoint):
            # A person may resume an edit or a pause at any time, and so choose a branch.
            if start.source != "update" and not any(task.interrupted for task in start.tasks):
                self._compare(ledger, self._all[left], checkpoint)
        elif not (at_rest and checkpoint.source in ("input", "update")):
            return
        if found == len(ledger.log.findings):
            ledger.log.doubt(
                f"Step {ledger.log.now} goes on from an older state, so the work just before it is "
                "gone from the thread. The trace is the same for time travel and for a race.",
                "Unless you chose that checkpoint, start a run only when the one before has ended.",
                "forked_thread",
            )

    def _compare(self, ledger: Ledger, loser: Checkpoint, winner: Checkpoint) -> None:
        first, second = Writer(self.names[loser.id]), Writer(self.names[winner.id])
        shared = {checkpoint.id for checkpoint in self._ancestry(winner)}
        line = list(self._ancestry(loser))
        base = as_object(next((each for each in line if each.id in shared), line[-1]).values)
        while (following := self._next.get(winner.id)) and following.step > winner.step:
            winner = following
        for key, value in as_object(loser.values).items():
            kept = as_object(winner.values).get(key, ABSENT)
            ledger.collide((key,), base.get(key, ABSENT), (first, value), (second, kept), _FORKED)

    def _goes_on(self, checkpoint: Checkpoint) -> bool:
        is_next = self._next.get(checkpoint.parent) is checkpoint
        return is_next and checkpoint.parent in self.overtaken

    def _ancestry(self, checkpoint: Checkpoint) -> Iterator[Checkpoint]:
        """A checkpoint and its ancestors, newest first."""
        yield checkpoint
        while (parent := self._all.get(checkpoint.parent)) and parent.step < checkpoint.step:
            yield (checkpoint := parent)

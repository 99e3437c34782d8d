"""Telling two runs on one thread from time travel.

Both fork the thread. But time travel comes after the run that it leaves, while a run that was
overtaken goes on from its own last checkpoint, though that is no longer the newest. A run
that loads the thread, and saves nothing until another has ended, looks just like time travel.
"""

from itertools import pairwise

from statelab.core.differences import same
from statelab.core.values import ABSENT
from statelab.traces.evidence import Relation, Sight
from statelab.traces.langgraph.shapes import Checkpoint
from statelab.traces.ledger import Ledger
from statelab.traces.marks import Writer
from statelab.traces.values import as_object

_FORKED = Relation(Sight.BLIND, "forked_thread", " while both were using the thread")
_ONE_BY_ONE = "start a run only when the one before has ended."


class Forks:
    def __init__(self, checkpoints: list[Checkpoint]) -> None:
        self._all = {checkpoint.id: checkpoint for checkpoint in checkpoints if checkpoint.id}
        self._order = {key: index for index, key in enumerate(self._all)}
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
        self._names: dict[str, str] = {}
        runs = 0
        for checkpoint in self._all.values():
            if checkpoint.source == "update":
                self._names[checkpoint.id] = "update_state"
            elif checkpoint.source == "loop" and self._names.get(checkpoint.parent, "u")[0] != "u":
                self._names[checkpoint.id] = self._names[checkpoint.parent]
            else:
                runs += 1
                self._names[checkpoint.id] = f"run {runs}"

    def name(self, checkpoint: Checkpoint) -> str:
        return self._names.get(checkpoint.id, "a run")

    def switches(self, left: str, checkpoint: Checkpoint) -> bool:
        """Whether the dump goes from one run to another that overlaps it."""
        return checkpoint.parent != left and (left in self.overtaken or self._goes_on(checkpoint))

    def judge(self, ledger: Ledger, left: str, checkpoint: Checkpoint) -> None:
        """If nothing ever follows the checkpoint that was `left`, its run's work is gone."""
        if left in self._parents or left not in self._all:
            return
        loser, winner = self._all[left], checkpoint
        first, second = Writer(self.name(loser)), Writer(self.name(winner))
        if not self._goes_on(checkpoint):
            # It started from a thread at rest, which another has moved on since.
            start = self._all.get(checkpoint.parent)
            at_rest = not start.tasks if start else not checkpoint.parent
            if at_rest and checkpoint.source in ("input", "update") and not checkpoint.namespace:
                ledger.log.doubt(
                    f"{second.name} started from the state before {first.name}, whose work is no "
                    "longer in the thread. That is time travel, or both loaded the thread at once. "
                    "The dump is the same either way.",
                    "Unless you passed a checkpoint_id, " + _ONE_BY_ONE,
                    "forked_thread",
                )
            return
        base = self._last_shared(loser, winner)
        while (
            self._order[(following := self._next.get(winner.id, winner)).id]
            > self._order[winner.id]
        ):
            winner = following
        found = len(ledger.log.findings)
        # A person may resume an edit or a pause at any time, and so choose a branch.
        start = self._all[checkpoint.parent]
        waited = start.source == "update" or any(task.interrupted for task in start.tasks)
        for key, value in () if waited else as_object(loser.values).items():
            was, kept = base.get(key, ABSENT), as_object(winner.values).get(key, ABSENT)
            if not same(was, value):
                ledger.collide((key,), was, (first, value), (second, kept), _FORKED)
        if found == len(ledger.log.findings):
            ledger.log.doubt(
                f"{first.name} and {second.name} both went on from one state, "
                f"and only the work of {second.name} is in the thread now.",
                "Unless that was chosen, " + _ONE_BY_ONE,
                "forked_thread",
            )

    def _goes_on(self, checkpoint: Checkpoint) -> bool:
        is_next = self._next.get(checkpoint.parent) is checkpoint
        return is_next and checkpoint.parent in self.overtaken

    def _last_shared(self, one: Checkpoint, other: Checkpoint) -> dict[str, object]:
        """The state at which two lines of checkpoints part."""
        while one is not other:
            older, newer = sorted((one, other), key=lambda checkpoint: self._order[checkpoint.id])
            if self._order.get(newer.parent, len(self._order)) >= self._order[newer.id]:
                return as_object(newer.values)
            one, other = older, self._all[newer.parent]
        return as_object(one.values)

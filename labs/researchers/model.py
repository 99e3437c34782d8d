"""Two branches research a supplier, and a report is built from the state that they leave."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Harm, Lab, Move, Outcome, Verdict

from . import describer
from .params import ResearchersParams
from .policies import MergeFunction, overwrite, reducer
from .state import BRANCHES, Branch, Findings, State


class Researchers(Lab[ResearchersParams, State]):
    id = "researchers"
    parameters = ResearchersParams
    actors: ClassVar = {"a": "Branch A", "b": "Branch B", "workflow": "Workflow"}
    verdicts: ClassVar = {
        "run_rejected": Verdict("Run rejected", "end in a rejected run"),
        "findings_lost": Verdict("Findings lost", "lose a finding"),
        "findings_duplicated": Verdict("Findings duplicated", "duplicate a finding"),
        "all_kept": Verdict("All findings kept", "keep every finding once", fault=False),
    }

    def __init__(self, params: ResearchersParams) -> None:
        super().__init__(params)
        self.key_of = {b: "findings" if params.keys == "shared" else f"findings_{b}" for b in "ab"}
        self.keys = tuple(dict.fromkeys(self.key_of.values()))
        self.findings = {"a": _ids("A", params.findings_a), "b": _ids("B", params.findings_b)}
        self.order = "ab" if params.first == "a" else "ba"
        self.holds_writes = params.execution == "parallel" and params.merge != "overwrite"
        self.merge: MergeFunction = reducer if params.merge == "reducer" else overwrite

    def initial(self) -> State:
        return State("waiting", ((),) * len(self.keys))

    def enabled(self, state: State) -> Sequence[str]:
        if state.status in ("succeeded", "failed"):
            return []
        busy = [name for name in self.order if state.branch(name).wrote is None]
        if state.status != "running" or not busy:
            return ["workflow"]
        return sorted(busy) if self.params.execution == "parallel" else busy[:1]

    def choose(self, state: State, enabled: Sequence[str]) -> str:
        """Both branches read before either writes."""
        if len(enabled) == 1:
            return enabled[0]
        return next((name for name in enabled if state.branch(name).read is None), self.order[0])

    def step(self, state: State, actor: str) -> State:
        if actor != "workflow":
            return self._move_branch(state, actor)
        if state.status == "running":
            return self._merge_branches(state)
        return state._replace(status="running" if state.status == "waiting" else "succeeded")

    def stored(self, state: State, name: str) -> Findings:
        """What the state holds under a branch's key."""
        return state.lists[self.keys.index(self.key_of[name])]

    def _move_branch(self, state: State, name: str) -> State:
        read = state.branch(name).read
        if read is None:
            moved = Branch(read=self.stored(state, name))
        else:
            earlier = read if self.params.write == "append" else ()
            moved = Branch(read, wrote=earlier + self.findings[name])
        branches = tuple(moved if b == name else state.branch(b) for b in BRANCHES)
        state = state._replace(branches=branches)
        return state if read is None or self.holds_writes else self._land(state, name)

    def _merge_branches(self, state: State) -> State:
        if self.holds_writes:
            if self.params.merge == "reject" and len(self.keys) == 1:
                return state._replace(status="failed")
            for name in BRANCHES:
                state = self._land(state, name)
        return state._replace(status="merged")

    def _land(self, state: State, name: str) -> State:
        merged = self.merge(list(self.stored(state, name)), list(state.branch(name).wrote or ()))
        lists = dict(zip(self.keys, state.lists, strict=True)) | {self.key_of[name]: tuple(merged)}
        return state._replace(lists=tuple(lists.values()))

    def outcome(self, state: State) -> Outcome:
        found = {*self.findings["a"], *self.findings["b"]}
        kept = len(found.intersection(state.report))
        duplicates = len(state.report) - kept
        if state.status == "failed":
            verdict = "run_rejected"
        elif kept < len(found):
            verdict = "findings_lost"
        else:
            verdict = "findings_duplicated" if duplicates else "all_kept"
        report = list(state.report)
        metrics = {"found": len(found), "kept": kept, "duplicates": duplicates, "report": report}
        return Outcome(verdict, metrics)

    def faults(self, outcome: Outcome) -> Mapping[str, Harm | None]:
        if outcome.verdict == "run_rejected":
            return {outcome.verdict: None}
        metrics = outcome.metrics
        harms = {
            "findings_lost": Harm("lost", metrics["found"] - metrics["kept"], "finding"),
            "findings_duplicated": Harm("duplicated", metrics["duplicates"], "finding"),
        }
        return {verdict: harm for verdict, harm in harms.items() if harm.amount}

    def snapshot(self, state: State) -> JsonObject:
        return {
            "status": state.status,
            "state": {key: list(held) for key, held in zip(self.keys, state.lists, strict=True)},
            "branches": {
                name: {"read": _list(branch.read), "wrote": _list(branch.wrote)}
                for name, branch in zip(BRANCHES, state.branches, strict=True)
            },
            "report": list(state.report) if state.status == "succeeded" else None,
        }

    def describe(self, before: State, actor: str, after: State) -> Move:
        if actor == "workflow":
            return describer.workflow_move(self.params, self.keys, after, held=self.holds_writes)
        name, key, wrote = self.actors[actor], self.key_of[actor], after.branch(actor).wrote
        old, new = self.stored(before, actor), self.stored(after, actor)
        if wrote is None:
            return describer.read(name, key, old)
        if self.holds_writes:
            return describer.held_write(name, key, wrote, actor)
        return describer.write(name, key, wrote, old, new)


def _ids(letter: str, count: int) -> Findings:
    return tuple(f"{letter}{number}" for number in range(1, count + 1))


def _list(findings: Findings | None) -> list[str] | None:
    return None if findings is None else list(findings)

"""Two branches research a supplier, and a report is built from the state that they leave."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple

from statelab import Harm, Lab, Move, Outcome, Params, Thing, Verdict, setting
from statelab.core.jsontext import JsonObject
from statelab.core.words import counted

from . import things

Findings = tuple[str, ...]

BRANCHES = "ab"


class ResearchersParams(Params):
    keys: Literal["shared", "distinct"] = setting(
        "shared",
        "State keys",
        "Where in the state a branch writes.",
        choices={"shared": "One shared key", "distinct": "One key each"},
        meanings={
            "shared": "Both branches write “findings”.",
            "distinct": "“findings_a” and “findings_b”.",
        },
    )
    write: Literal["replace", "append"] = setting(
        "replace",
        "How a branch writes",
        "What a branch puts under its key.",
        meanings={"replace": "Only its own findings.", "append": "The list it read, plus its own."},
    )
    execution: Literal["parallel", "sequential"] = setting(
        "parallel",
        "Execution",
        "When the branches work.",
        meanings={
            "parallel": "Both work at the same time.",
            "sequential": "One waits for the other.",
        },
    )
    first: Literal["a", "b"] = setting(
        "a",
        "Finishes first",
        "In sequence, it also starts first.",
        choices={"a": "Branch A", "b": "Branch B"},
    )
    merge: Literal["overwrite", "reject", "reducer"] = setting(
        "overwrite",
        "How the framework merges",
        "What the framework does with a write.",
        meanings={
            "overwrite": "A write replaces the key at once, as in ADK.",
            "reject": "Two parallel writes fail the run, as with a plain LangGraph key.",
            "reducer": "A write is added to the list, as with LangGraph's operator.add.",
        },
        advanced=True,
    )
    findings_a: int = setting(
        3, "Findings of A", "How much the filings reveal.", between=(1, 6), advanced=True
    )
    findings_b: int = setting(
        2, "Findings of B", "How much the news reveals.", between=(1, 6), advanced=True
    )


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
        self.found = self.findings["a"] + self.findings["b"]
        self.order = "ab" if params.first == "a" else "ba"
        self.is_parallel = params.execution == "parallel"
        self.holds_writes = self.is_parallel and params.merge != "overwrite"

    def initial(self) -> State:
        return State("waiting", ((),) * len(self.keys))

    def enabled(self, state: State) -> Sequence[str]:
        if state.status in ("succeeded", "failed"):
            return []
        busy = [name for name in self.order if state.branch(name).wrote is None]
        if state.status != "running" or not busy:
            return ["workflow"]
        return sorted(busy) if self.is_parallel else busy[:1]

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
        kept = self.stored(state, name) if self.params.merge == "reducer" else ()
        merged = kept + (state.branch(name).wrote or ())
        lists = dict(zip(self.keys, state.lists, strict=True)) | {self.key_of[name]: merged}
        return state._replace(lists=tuple(lists.values()))

    def outcome(self, state: State) -> Outcome:
        report, found = list(state.report), len(self.found)
        kept = sum(finding in report for finding in self.found)
        duplicates = len(report) - kept
        if state.status == "failed":
            verdict = "run_rejected"
        elif kept < found:
            verdict = "findings_lost"
        else:
            verdict = "findings_duplicated" if duplicates else "all_kept"
        metrics = {"found": found, "kept": kept, "duplicates": duplicates, "report": report}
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

    def things(self) -> list[Thing]:
        return [things.report(self.keys)]

    def describe(self, before: State, actor: str, after: State) -> Move:
        if actor == "workflow":
            return self._describe_workflow(after)
        name, key, wrote = self.actors[actor], self.key_of[actor], after.branch(actor).wrote
        old, new, place = self.stored(before, actor), self.stored(after, actor), f"state/{key}"
        if wrote is None:
            text = f"{name} reads “{key}”, sees {items(old)}, and starts its research."
            return Move("read", text, read=place)
        text = f"{name} writes {items(wrote)} to “{key}”."
        if self.holds_writes:
            text += " The framework holds the write until the merge."
            return Move("write", text, sent=actor)
        if gone := [finding for finding in old if finding not in new]:
            text += f" That erases {items(tuple(gone))}, and no error is raised."
        elif doubled := [finding for finding in old if new.count(finding) > 1]:
            text += (
                f" The write is added to the stored list, which repeats {items(tuple(doubled))}."
            )
        elif old:
            text += f" The key now has {items(new)}."
        return Move("write", text, wrote=place, erased=place if gone else ())

    def _describe_workflow(self, after: State) -> Move:
        places, stored = [f"state/{key}" for key in self.keys], items(sum(after.lists, ()))
        if after.status == "running":
            how = "at the same time" if self.is_parallel else "one after the other"
            return Move("start", f"The workflow starts. A reads filings and B the news, {how}.")
        if after.status == "succeeded":
            text = f"The report is built from the state: {stored}. The run succeeds."
            return Move("report", text, read=places, wrote="report")
        if after.status == "failed":
            text = "Both branches wrote “findings”, so the framework fails the run."
            return Move("merge", text, received=list(BRANCHES), refused=places)
        if self.holds_writes:
            text = f"The held writes land, A's before B's. The state has {stored}."
            return Move("merge", text, received=list(BRANCHES), wrote=places)
        return Move("merge", "The branches join. Their writes have landed, so nothing is checked.")


def items(findings: Findings) -> str:
    return counted(len(findings), "item")


def _ids(letter: str, count: int) -> Findings:
    return tuple(f"{letter}{number}" for number in range(1, count + 1))


def _list(findings: Findings | None) -> list[str] | None:
    return None if findings is None else list(findings)

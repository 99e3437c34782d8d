"""The researchers lab's settings."""

from typing import Literal

from statelab.core.params import Params, setting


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

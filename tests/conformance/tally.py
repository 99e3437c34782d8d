"""Feeding the inspector real dumps whose truth is known, and counting its verdicts."""

from collections import Counter

from statelab.traces import inspect
from tests.conformance.lesson_code import ROOT

COLUMNS = ("found", "inconclusive", "green", "amber", "false")


def verdict(dump, lost):
    """`lost` is whether the run lost or doubled a write to the state."""
    inspection = inspect(dump)
    if lost:
        found = any(finding.kind != "patch_failed" for finding in inspection.findings)
        return "found" if found else "false" if inspection.conclusive else "inconclusive"
    if not inspection.ok:
        return "false"
    return "green" if inspection.conclusive and not inspection.findings else "amber"


def check_inspector(name, runs):
    """No verdict on these (dump, lost) pairs is false, and the docs have their row of counts."""
    verdicts = [(verdict(dump, lost), dump, lost) for dump, lost in runs]
    assert verdicts
    for given, dump, lost in verdicts:
        assert given != "false", f"lost={lost}, but the report is {inspect(dump).to_json()}"
    counts = Counter(given for given, _, _ in verdicts)
    row = f"| {name} | {' | '.join(str(counts[column]) for column in COLUMNS)} |"
    rows = (ROOT / "docs/inspector.md").read_text(encoding="utf-8").splitlines()
    if row not in rows:
        raise AssertionError(f"The table of verdicts in docs/inspector.md needs this row:\n{row}")

"""Recorded traces, and the least that each framework's dump must hold."""

import json
from pathlib import Path

from statelab.traces import inspect, samples

FIXTURES = Path(__file__).parent / "fixtures"
RECORDED = {path.name: path for path in FIXTURES.iterdir()} | {
    sample.file: samples.FOLDER / sample.file for sample in samples.SAMPLES
}


def recorded(name):
    return RECORDED[name].read_text(encoding="utf-8")


def inspected(records):
    return inspect(records if isinstance(records, bytes) else json.dumps(records))


def verdict(inspection):
    if inspection.findings:
        return "warning" if inspection.ok else "error"
    return "green" if inspection.conclusive else "inconclusive"


def found(inspection):
    return [(f.kind, f.path, f.step, *f.actors) for f in inspection.findings]


def has_note(inspection, words):
    return any(words in note for note in inspection.notes)


def event(author, delta, branch=None, invocation="1", **more):
    actions = {"stateDelta": delta, **more}
    return {"author": author, "invocationId": invocation, "branch": branch, "actions": actions}


def snapshot(state):
    return {"type": "STATE_SNAPSHOT", "snapshot": state}


def delta(*operations):
    return {"type": "STATE_DELTA", "delta": list(operations)}


def op(kind, path, value=None):
    return {"op": kind, "path": path, "value": value}


def sse(events):
    return "".join(f"data: {json.dumps(item)}\n\n" for item in events)

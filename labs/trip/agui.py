"""A trip run as the events that an AG-UI client would receive."""

import json
from collections.abc import Iterator

from statelab.core.jsontext import JsonObject
from statelab.core.runner import Run
from statelab.core.timeline import Step

from .state import State

_RUN = {"threadId": "trip", "runId": "trip-1"}


def agui_events(run: Run[State]) -> str:
    """Server-sent events, with each step of the run between STEP_STARTED and STEP_FINISHED.

    The person's edits travel as deltas too. A rejected patch is sent, and fails its test in the
    client as it does in the lab. A held patch is left out.
    """
    events = [
        {"type": "RUN_STARTED", **_RUN},
        *(event for step in run.steps for event in _events(step, run.after(step))),
        {"type": "RUN_FINISHED", **_RUN},
    ]
    return "".join(f"data: {json.dumps(event, ensure_ascii=False)}\n\n" for event in events)


def _events(step: Step, after: State) -> Iterator[JsonObject]:
    name = f"{step.number}: {step.actor} {step.action}"
    yield {"type": "STEP_STARTED", "stepName": name}
    if step.action == "snapshot":
        yield {"type": "STATE_SNAPSHOT", "snapshot": after.plan.document}
    else:
        for row in after.rows:
            if row.result in ("applied", "rejected", "rebased"):
                metadata = {"author": step.actor}
                yield {"type": "STATE_DELTA", "delta": row.operations, "metadata": metadata}
    yield {"type": "STEP_FINISHED", "stepName": name}

"""Reading real frameworks' traces, and looking in them for the faults that the labs teach."""

import sys
from functools import cache

from statelab.authoring.catalog import BUILT_IN
from statelab.authoring.teaching import Lessons, lessons_in
from statelab.core.errors import StatelabError
from statelab.core.gc_tuning import rare_collections
from statelab.core.jsontext import NotJsonError, read_text, size_of
from statelab.core.timeline import Step
from statelab.traces import adk, agui, framing, langgraph
from statelab.traces.inspection import Finding, Inspection
from statelab.traces.log import Log
from statelab.traces.values import as_text, member

__all__ = ["Finding", "Inspection", "Step", "inspect"]

MAX_TRACE = 200_000_000

ACCEPTED = (
    "The inspector reads an ADK session or its events; LangGraph state history, or a debug or "
    "updates stream; and AG-UI events. A stream may be server-sent events, a JSON array or "
    "JSON Lines."
)


class ReplayGivenError(StatelabError):
    """The file is one of statelab's own replays."""

    def __init__(self, lab: str) -> None:
        super().__init__(f"This is a replay: open it on its lab's page. {ACCEPTED}")
        self.lab = lab


def inspect(
    data: str | bytes, lessons: Lessons | None = None, limit: int = MAX_TRACE
) -> Inspection:
    """Recognise a trace from ADK, LangGraph or AG-UI, and report the writes that went wrong."""
    if isinstance(data, str | bytes) and size_of(data) > limit:
        command = f"`statelab inspect` reads up to {MAX_TRACE // 10**6} MB. " * (limit < MAX_TRACE)
        raise StatelabError(
            f"This is larger than the limit of {limit // 10**6} MB. {command}To save less, use "
            "get_state_history(config, limit=50) in LangGraph, "
            "GetSessionConfig(num_recent_events=1000) in ADK, or one run of AG-UI."
        )
    with rare_collections():
        return _inspect(read_text(data, limit), Log(_built_in() if lessons is None else lessons))


@cache
def _built_in() -> Lessons:
    return {} if sys.platform == "emscripten" else lessons_in(BUILT_IN)


def _inspect(text: str, log: Log) -> Inspection:
    try:
        records = framing.split(text)
    except NotJsonError as error:
        raise StatelabError(f"{error} {ACCEPTED}") from None
    if records.cut_off:
        why = "The capture is cut off. This covers the whole events before the cut."
        log.doubt(why, "Capture the stream to its end.")
    for reader in (agui, adk, langgraph):
        inspection: Inspection | None = reader.read(records, log)
        if inspection is not None:
            return inspection
    if records.lone and member(records.values[0], "format") == "statelab.replay":
        raise ReplayGivenError(as_text(member(records.values[0], "lab")))
    raise StatelabError(
        f"This is not a trace that statelab knows. {ACCEPTED} It cannot follow the state in a "
        "values stream, astream_events, the result of invoke, an ADK eval set, or an export of "
        "OpenTelemetry or LangSmith. "
        f"For ADK: {adk.SAVE} For LangGraph: {langgraph.BOTH_MODES}"
    )

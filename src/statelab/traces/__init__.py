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
from statelab.traces.framing import Records
from statelab.traces.inspection import Finding, Inspection
from statelab.traces.log import Log
from statelab.traces.values import as_object, as_text, member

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
    raise StatelabError(_refusal(records))


_EITHER = f"For ADK: {adk.SAVE} For LangGraph: {langgraph.BOTH_MODES}"

#: Files that people bring in place of a trace: their members, what they are, and what to save.
_LOOKALIKES = (
    (("event", "data"), "LangChain's astream_events", langgraph.BOTH_MODES),
    (("eval_set_id",), "an ADK eval set or its result", adk.SAVE),
    (("eval_cases",), "an ADK eval set", adk.SAVE),
    (("query", "expected_tool_use"), "an ADK eval file", adk.SAVE),
    (("resource_spans",), "an OpenTelemetry export", _EITHER),
    (("resource_logs",), "an OpenTelemetry export", _EITHER),
    (("trace_id", "span_id"), "an OpenTelemetry export", _EITHER),
    (("context", "start_time", "attributes"), "an OpenTelemetry export", _EITHER),
    (("run_type", "inputs"), "a LangSmith export", langgraph.BOTH_MODES),
    (("channel_values",), "a raw LangGraph checkpoint", langgraph.BOTH_MODES),
    (("method", "params", "seq"), "LangGraph's version 3 events", langgraph.BOTH_MODES),
    (("thread_id", "values"), "a LangGraph thread's latest state", langgraph.BOTH_MODES),
    (("source", "findings", "final_state"), "the inspector's own report", "Give it the trace."),
)


def _refusal(records: Records) -> str:
    """Say what a file that is not a trace seems to be, and what to save instead."""
    for record in records.values[:20]:
        for names, what, advice in _LOOKALIKES:
            fits = names[0] != "event" or as_text(member(record, "event")).startswith("on_")
            if fits and all(member(record, name) is not None for name in names):
                return f"This is {what}, in which the inspector cannot follow the state. {advice}"
    # A state keeps its keys from step to step.
    first, last = (as_object(records.values[end]) if records.values else {} for end in (0, -1))
    if last and first.keys() <= last.keys() and (len(records.values) > 1 or "messages" in last):
        return (
            "This is not a trace that statelab knows. It may be a LangGraph values stream or "
            f"the result of invoke, which do not show who wrote what. {langgraph.BOTH_MODES}"
        )
    return f"This is not a trace that statelab knows. {ACCEPTED}"

"""Files that people bring in place of a trace: what each is, and what to save instead."""

from statelab.traces import adk, langgraph
from statelab.traces.framing import Records
from statelab.traces.values import as_object, as_text, member

_EITHER = f"For ADK: {adk.SAVE} For LangGraph: {langgraph.BOTH_MODES}"

#: The members that give a record away, what it then is, and the way out.
_SIGNS = (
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


def advice(records: Records) -> str:
    """Empty if the file is nothing that we know."""
    for record in records.values[:20]:
        for names, what, way_out in _SIGNS:
            fits = names[0] != "event" or as_text(member(record, "event")).startswith("on_")
            if fits and all(member(record, name) is not None for name in names):
                return f"This is {what}, in which the inspector cannot follow the state. {way_out}"
    # A state keeps its keys from step to step.
    first, last = (as_object(records.values[end]) if records.values else {} for end in (0, -1))
    if last and first.keys() <= last.keys() and (len(records.values) > 1 or "messages" in last):
        return (
            "This is not a trace that statelab knows. It may be a LangGraph values stream or "
            f"the result of invoke, which do not show who wrote what. {langgraph.BOTH_MODES}"
        )
    return ""

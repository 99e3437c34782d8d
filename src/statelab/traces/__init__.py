"""Reading real frameworks' dumps, and looking in them for the faults that the labs teach."""

from statelab.core.errors import StatelabError
from statelab.core.gc_tuning import rare_collections
from statelab.core.jsontext import NotJsonError, read_text
from statelab.core.timeline import Step
from statelab.traces import adk, agui, framing, langgraph
from statelab.traces.findings import Finding
from statelab.traces.inspection import Inspection
from statelab.traces.log import Log
from statelab.traces.values import as_text, member

__all__ = ["Finding", "Inspection", "Step", "inspect"]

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


@rare_collections()
def inspect(data: str | bytes) -> Inspection:
    """Recognise a dump from ADK, LangGraph or AG-UI, and report the writes that went wrong."""
    text = read_text(data)
    try:
        records = framing.split(text)
    except NotJsonError as error:
        raise StatelabError(f"{error} {ACCEPTED}") from None
    log = Log()
    if records.cut_off:
        log.note("The capture is cut off. This covers the whole events before the cut.")
    for reader in (agui, adk, langgraph):
        inspection: Inspection | None = reader.read(records, log)
        if inspection is not None:
            return inspection
    if records.lone and member(records.values[0], "format") == "statelab.replay":
        raise ReplayGivenError(as_text(member(records.values[0], "lab")))
    raise StatelabError(f"This is not a trace that statelab knows. {ACCEPTED}")

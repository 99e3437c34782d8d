"""Tool calls with no result, and runs that do not reach their end, in every framework.

These are warnings, because they show that work was left undone, and not that a write was lost.
"""

from collections.abc import Iterator

from statelab.core.jsontext import Json
from statelab.traces.log import Log
from statelab.traces.values import as_list, as_text, member
from statelab.traces.words import brief


def calls_in(message: Json) -> Iterator[tuple[str, str]]:
    """The id and the tool of each call in a message from LangChain, OpenAI or AG-UI."""
    for call in as_list(member(member(message, "kwargs") or message, "tool_calls")):
        tool = as_text(member(call, "name") or member(call, "function", "name"))
        yield as_text(member(call, "id")), tool


def answered_by(message: Json) -> str:
    """The id of the call whose result this message is, or an empty text."""
    return as_text(member(member(message, "kwargs") or message, "tool_call_id"))


def report_call(log: Log, tool: str, step: int, path: str = "", more: str = "") -> None:
    text = f"The call to {brief(tool) or 'a tool'} never got its result. It may still have acted."
    actor = log.steps[step - 1].actor
    log.find("unanswered", path, [actor], text + more, None, "unanswered_call", step=step)


def report_run(log: Log, how: str, step: int) -> None:
    text = f"The run {how}. The state may hold only a part of its work."
    log.find("unfinished", "", [log.steps[step - 1].actor], text, None, None, step=step)


def doubt_ending(log: Log, sign: str) -> None:
    """The trace stops inside a run, and cannot show whether the run stopped there too."""
    advice = "If it was only paused or still at work, save the trace again when it has ended."
    log.doubt(f"The run never finished: {sign}.", advice)

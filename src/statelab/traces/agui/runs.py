"""How each run of an AG-UI stream begins and ends, and what becomes of its tool calls."""

from collections.abc import Iterator

from statelab.core.differences import Path, same
from statelab.core.jsontext import Json, JsonObject
from statelab.core.values import preview
from statelab.traces.log import Log, report_call, report_run
from statelab.traces.values import (
    as_list,
    as_object,
    as_text,
    calls_in,
    is_blank,
    member,
    pointer,
    result_of,
)
from statelab.traces.words import brief, name


class Run:
    def __init__(self, log: Log, started: JsonObject, opening: Json) -> None:
        self._log, self._started, self._opening = log, started, opening
        self._found = len(log.findings)
        #: The step and the lost value for each place that a snapshot emptied, with no work since.
        self.emptied: dict[Path, tuple[int, Json]] = {}

    def snapshot(self, before: Json, after: Json) -> None:
        for path, lost in _emptied((), self._opening, before, after):
            self.emptied[path] = self._log.now, lost

    def finish(self, finished: JsonObject, state: Json) -> None:
        log = self._log
        reported = {(f.step, *f.path.split("/")[1:2]) for f in log.findings[self._found :]}
        for path, (step, lost) in self.emptied.items():
            is_new = (step, pointer(path[:1])[1:]) not in reported
            if is_new and is_blank(member(state, *map(str, path))):
                text = (
                    f"The closing snapshot emptied {name(path)}, which the run had filled. "
                    f"Lost: {preview(lost)}. The trace does not show whether that was meant."
                )
                by = [log.actor(step)]
                log.find("dropped", pointer(path), by, text, lost, "lost_edit", step=step)
        if member(finished, "outcome", "type") == "cancelled":
            report_run(log, "was cancelled", log.now)
        for noun in ("run", "thread"):
            old, new = (brief(as_text(member(e, f"{noun}_id"))) for e in (self._started, finished))
            if old and new and old != new:
                text = (
                    f'The run started with the {noun} id "{old}" and finished with "{new}". Two '
                    "requests may share one agent object, and so see each other's state."
                )
                log.find("mixed_runs", "", ["agent"], text, None, "shared_agent")


def _emptied(path: Path, opening: Json, before: Json, after: Json) -> Iterator[tuple[Path, Json]]:
    """The places that the run had filled and that are now empty, with what they held."""
    if path and is_blank(after) and not (is_blank(before) or same(opening, before)):
        yield path, before
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in (key for key in before if key in after or not path):
            was = as_object(opening).get(key)
            yield from _emptied((*path, key), was, before[key], after.get(key))


def report_calls(log: Log, events: list[tuple[Json, int]]) -> None:
    """Report the calls that nothing answers. Each event comes with the latest step at its time."""
    calls: dict[str, tuple[str, int]] = {}
    answered: set[str] = set()
    # These are the calls that the client or a person is to answer in the next run.
    waiting: set[Json] = set()
    client_tools: list[Json] = []
    for event, step in events:
        kind, call = member(event, "type"), result_of(event)
        messages = as_list(member(event, "input", "messages") or member(event, "messages"))
        if kind == "RUN_STARTED":
            client_tools = [member(t, "name") for t in as_list(member(event, "input", "tools"))]
            waiting = set() if messages else waiting
        elif kind in ("TOOL_CALL_START", "TOOL_CALL_CHUNK") and call:
            calls.setdefault(call, (as_text(member(event, "tool_call_name")), step))
            waiting.update([call] if calls[call][0] in client_tools else [])
            answered.discard(call)
        elif kind == "TOOL_CALL_RESULT":
            answered.add(call)
        elif member(event, "outcome", "type") == "interrupt":
            waiting.update(calls)
        waiting.update(map(as_text, as_list(member(event, "outcome", "pending_tool_call_ids"))))
        for message in messages:
            answered.add(result_of(message))
            for call, tool in calls_in(message):
                calls.setdefault(call, (tool, step))
    for call, (tool, step) in calls.items() if log.steps else ():
        if call not in answered and call not in waiting:
            report_call(log, tool, max(step, 1))

"""AG-UI events, applied to the state as the real client applies them."""

import re
from collections import defaultdict
from contextlib import suppress

from jsonpointer import resolve_pointer

from statelab.core.differences import Change, Path, diff, same
from statelab.core.jsontext import Json, JsonObject
from statelab.core.values import ABSENT
from statelab.traces.agui.authors import Authors, relate
from statelab.traces.agui.patch import (
    Document,
    MalformedPatchError,
    PatchError,
    guards,
    intended_writes,
)
from statelab.traces.agui.runs import Run, report_calls
from statelab.traces.framing import Records
from statelab.traces.inspection import Inspection
from statelab.traces.ledger import Ledger
from statelab.traces.log import Log, doubt_ending, report_run
from statelab.traces.marks import UNKNOWN, Writer
from statelab.traces.values import apply, as_list, as_text, fingerprint, member, pointer
from statelab.traces.words import brief, names, some

SAVE = "Capture the events in the client, with each run's input in its RUN_STARTED."

_STEPS = {"RUN_STARTED", "RUN_FINISHED", "RUN_ERROR", "STATE_SNAPSHOT", "STATE_DELTA"}
_STATELESS = re.compile(
    r"(TEXT_MESSAGE|TOOL_CALL|REASONING|ACTIVITY|STEP|SUBAGENT|MESSAGES)_[A-Z_]+|RAW|CUSTOM"
)


def read(records: Records, log: Log) -> Inspection | None:
    wrapped = as_list(member(records.values[0], "events")) if records.lone else []
    events = wrapped or records.values
    kinds = [as_text(member(event, "type")) for event in events]
    unknown = [
        kind or "no type" for kind in kinds if not (kind in _STEPS or _STATELESS.fullmatch(kind))
    ]
    if len(unknown) == len(kinds):
        return None
    log.note(
        "A person's edit shows only as a delta, or in a later run's input. "
        "A write that is lost inside the agent, before it sends the state, does not show."
    )
    client, timed = _Client(log), []
    for kind, event in zip(kinds, events, strict=True):
        client.receive(kind, event)
        timed.append((event, log.now))
    report_calls(log, timed)
    log.pass_over(len(unknown), "event", f"of unknown type: {some(unknown)}")
    if any("STATE" in kind.upper() for kind in unknown):
        advice = "AG-UI's types for the state are STATE_SNAPSHOT and STATE_DELTA."
        log.doubt("An event of an unknown type may have changed the state.", advice)
    if client.authors.running and not records.cut_off:
        doubt_ending(log, "the capture has no RUN_FINISHED for it")
    return log.finish("agui", {}, None if client.state_lost else apply({}, log.steps), SAVE)


class _Client:
    def __init__(self, log: Log) -> None:
        self._log = log
        self._document = Document({})
        self._ledger = Ledger(log, relate)
        self.authors = Authors()
        self._thread = ""
        #: Whether a snapshot or a run's input has shown the whole state.
        self._state_known = False
        #: Whether a delta was meant for a state that the capture does not show.
        self.state_lost = False
        self._run = Run(log, {}, {})

    def receive(self, kind: str, event: JsonObject) -> None:
        if kind == "RUN_STARTED" and self.authors.running:
            report_run(self._log, "had not finished when another started", self._log.now)
        elif kind in ("STATE_DELTA", "STEP_STARTED", "TOOL_CALL_START"):
            self._run.emptied.clear()
        self.authors.follow(kind, event)
        steps = self._log.now
        overlapping = self.authors.overlapping() if kind.startswith("STATE_") else []
        if kind == "RUN_STARTED":
            self._start(event)
            self._run = Run(self._log, event, self._document.copy())
        elif kind == "STATE_SNAPSHOT":
            self._snapshot(event)
        elif kind == "STATE_DELTA":
            self._delta(self.authors.of(event, "delta"), event.get("delta"))
        elif kind == "RUN_FINISHED":
            self._log.step("agent", "finish", "finishes the run")
            self._run.finish(event, self._document.get())
            self._run = Run(self._log, {}, self._document.copy())
        elif kind == "RUN_ERROR":
            reason = brief(as_text(event.get("message"))).rstrip(".") or "no reason given"
            self._log.step("agent", "error", f"fails: {reason}")
            report_run(self._log, f"ended in RUN_ERROR: {reason}", self._log.now)
        if overlapping and self._log.now > steps and (changes := self._log.steps[-1].changes):
            self._log.doubt(
                f"{some(overlapping)} may have overlapped, and step {self._log.now} does not show "
                f"what each wrote to {names(change.path[:1] for change in changes)}.",
                "Inspect the agent's own ADK session or LangGraph history too.",
                "parallel_tools",
            )

    def _start(self, event: JsonObject) -> None:
        thread, state = as_text(member(event, "thread_id")), member(event, "input", "state")
        another_thread = self._thread not in ("", thread)
        self._thread = thread
        if another_thread:
            self._ledger.forget()
        if state is not None:
            before = self._document.get() if self._state_known and not another_thread else UNKNOWN
            client = self.authors.client("input" if before is UNKNOWN else "edit")
            self._log.step("client", "start", "starts a run with its state", self._load(state))
            self._ledger.write((), before, state, client, meant=True)
            return
        if another_thread:
            self._log.step("agent", "start", "starts a run on another thread", self._load({}))
        else:
            self._log.step("agent", "start", "starts a run")
            if self._state_known:
                self._log.doubt(
                    f"The run at step {self._log.now} has no input, so the state that it started "
                    "from is unknown. A person may have edited it since the run before.",
                    SAVE,
                    "lost_edit",
                )
        self._state_known = False

    def _snapshot(self, event: JsonObject) -> None:
        if "snapshot" not in event:
            self._log.doubt("A STATE_SNAPSHOT has no snapshot.", SAVE)
            return
        writer, after = self.authors.of(event, "snapshot"), event["snapshot"]
        before = self._document.get()
        known = self._state_known or bool(before)
        self._log.step(writer.name, "snapshot", "sends the whole state", self._load(after))
        self._ledger.write((), before if known else UNKNOWN, after, writer)
        self._log.checked += known
        self._run.snapshot(before, after)

    def _load(self, state: Json) -> list[Change]:
        changes = list(diff(self._document.get(), state))
        self._document.make(Change("replace", (), after=state))
        self._state_known, self.state_lost = True, False
        return changes

    def _delta(self, writer: Writer, delta: Json) -> None:
        if not self._state_known:
            self._log.doubt(
                "A delta comes before any snapshot of its run, so the state that it was meant "
                "for is unknown. It is no finding if it does not apply.",
                SAVE,
            )
        try:
            changes = self._document.patch(delta)
        except PatchError as error:
            self._reject(writer, delta, error)
            return
        paths = names(change.path for change in changes)
        self._log.step(writer.name, "delta", f"patches {paths or 'nothing'}", changes)
        self._log.checked += 1
        tested = writer._replace(place=writer.place._replace(means="tested"))
        is_guarded = guards(delta)
        inserted: dict[Path, list[Json]] = defaultdict(list)
        removes = any(change.op == "remove" for change in changes)
        placed = {fingerprint(c.after) for c in changes if removes and c.op != "remove"}
        for change in changes:
            moved = change.op == "remove" and fingerprint(change.before) in placed
            self._ledger.change(change, tested if is_guarded(change.path) else writer, moved=moved)
            if change.op == "add" and isinstance(change.path[-1], int):
                inserted[change.path[:-1]].append(change.after)
        for path, added in inserted.items():
            with suppress(LookupError, TypeError):  # A later operation may have moved the list.
                items = as_list(self._document.get(path))
                if len(items) < 3 * len(added) and items[-len(added) :] == added:
                    held = items[: -len(added)]
                    self._ledger.check_repeat(path, held, added, writer)

    def _reject(self, writer: Writer, delta: Json, error: PatchError) -> None:
        actor, writes = writer.name, list(intended_writes(delta))
        malformed = isinstance(error, MalformedPatchError)
        if malformed:
            self._log.note(
                "A malformed delta is dropped here. @ag-ui/client 1.0 skips an operation of "
                "unknown kind and applies the rest, and stops the run at any other malformed one."
            )
        if not (self._state_known or malformed):
            self.state_lost = True
            deed = "patches a state that the capture does not show"
            self._log.step(actor, "delta", deed, writes=writes)
            return
        others = ""
        text = f"A delta from {actor} did not apply, so the client drops all of it: {error}."
        if error.tested is not None:
            # An item moves when another is put in or taken out before it.
            end = next((n for n, key in enumerate(error.tested) if isinstance(key, int)), None)
            edited = self._ledger.mark(error.tested[:end]).writers()
            others = some(by.name for by in edited if by.name != actor)
            safe = f"the write by {others} is safe" if others else "nobody's work was erased"
            text = f"The guard held, and {safe}. A delta from {actor} failed its test: {error}."
        # A delta that is sent again asks for what is there already.
        now = [resolve_pointer(self._document.get(), pointer(w.path), ABSENT) for w in writes]
        again = error.tested is not None and same(now, [write.value for write in writes])
        if targets := names(write.path for write in writes):
            text += f" Its write to {targets} was dropped, and AG-UI does not tell the sender."
        self._log.step(actor, "reject", "sends a delta that does not apply", writes=writes)
        proved = not (others or (writes and again))
        self._log.find("patch_failed", error.at, [actor], text, delta, "failed_test", proved=proved)

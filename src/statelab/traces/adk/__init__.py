"""An ADK session, or its events alone: one step for each event."""

from statelab.core.differences import diff, same
from statelab.core.errors import StatelabError
from statelab.core.jsontext import Json, JsonObject
from statelab.core.timeline import Write
from statelab.core.values import ABSENT
from statelab.core.words import counted, listing
from statelab.traces.adk.events import Event, Place, is_event, parse, places
from statelab.traces.evidence import FREE, SAW, Relation, Sight
from statelab.traces.framing import Records
from statelab.traces.inspection import Inspection
from statelab.traces.ledger import Ledger
from statelab.traces.log import Log, doubt_ending, report_call, report_run
from statelab.traces.marks import UNKNOWN, Writer
from statelab.traces.values import as_object, member
from statelab.traces.words import brief, names

SAVE = "Save the whole session: session.model_dump_json(by_alias=True, exclude_none=True)."

_BRANCHES = Relation(Sight.RACED, "shared_key", " on a parallel branch")
_SUB_BRANCHES = Relation(Sight.UNSURE, "shared_key", " on a branch that may have run beside it")
_ROUNDS = Relation(Sight.UNSURE, "shared_key", " beside it, or in a later round of a loop")
_INVOCATIONS = Relation(Sight.BLIND, "stale_session", " in an invocation that overlapped")
_APPENDED = Relation(Sight.UNSURE, "stale_session", " outside any invocation")


def read(records: Records, log: Log) -> Inspection | None:
    sessions = list(filter(_is_session, records.values))
    if len(sessions) > 1:
        raise StatelabError(f"This holds {len(sessions)} ADK sessions. Save one to a file.")
    if not sessions and not any(map(is_event, records.values)):
        return None
    log.note("ADK logs writes but not reads, so a decision made from a stale read passes unseen.")
    events = _events(sessions[0]["events"] if sessions else records.values, log)
    stored = sessions[0].get("state") if sessions else None
    written = {key for event in events for key in event.delta}
    initial = {key: value for key, value in as_object(stored).items() if key not in written}
    session = _Session(initial, log)
    for event, place in zip(events, places(events), strict=True):
        session.append(event, place)
    _note_refusals(events, log)
    _report_endings(events, log)
    if member(records.values[-1], "partial") is True:
        doubt_ending(log, "the stream ends in the middle of a reply")
    log.note("ADK does not log the opening state, so a key appears here at its first write.")
    final = stored if isinstance(stored, dict) else session.state
    _compare_with_stored(session.state, final, log)
    return log.finish("adk", initial, final, SAVE)


def _is_session(record: Json) -> bool:
    events = member(record, "events")
    return isinstance(events, list) and (
        isinstance(member(record, "app_name"), str) or any(map(is_event, events))
    )


def _events(records: list[Json], log: Log) -> list[Event]:
    events = list(filter(_is_readable, records))
    if unread := len(records) - len(events):
        log.doubt(f"{counted(unread, 'record')} could not be read as ADK events.", SAVE)
    # ADK does not store partial events.
    return [parse(event) for event in events if event.get("partial") is not True]


def _is_readable(record: Json) -> bool:
    parts = member(record, "actions"), member(record, "actions", "state_delta")
    return is_event(record) and all(isinstance(part, dict | None) for part in parts)


def _note_refusals(events: list[Event], log: Log) -> None:
    """A store that refuses a stale append keeps no record of it."""
    answered = {event.invocation for event in events if event.is_work}
    if any(event.delta and not event.invocation and not event.rewinds for event in events):
        why = "Some writes were appended outside any invocation, perhaps from stale sessions."
    elif answered and any(
        e.from_user and not e.rewinds and e.invocation not in answered for e in events
    ):
        why = "A user's message has no event after it in its invocation."
    else:
        return
    log.doubt(
        f"{why} A write that was refused with StaleSessionError leaves no trace.",
        "Look for that error in your own log.",
        "stale_session",
    )


def _report_endings(events: list[Event], log: Log) -> None:
    """Report the calls with no result, and the invocations that stop before their reply."""
    kept: list[tuple[int, Event]] = []
    starts: dict[str, int] = {}
    for step, event in enumerate(events, 1):
        starts.setdefault(event.invocation, step)
        while event.rewinds and kept and kept[-1][0] >= starts.get(event.rewinds, step):
            kept.pop()
        kept.append((step, event))
    # Some models give calls no id, or the same id in every turn. A result answers only the latest.
    by_id: dict[str, list[tuple[int, Event, str]]] = {}
    for step, event in kept:
        for call, tool in event.calls:
            by_id.setdefault(call, []).append((step, event, tool))
        for call, _ in event.results:
            del by_id.get(call, [])[-1:]
    calls = [(call, *each) for call, left in by_id.items() for each in left]
    paused = {event.invocation for call, _, event, _ in calls if call in event.waits_for}
    for _, step, event, tool in calls:
        if event.invocation not in paused:
            report_call(log, tool, step)
    last = {event.invocation: step for step, event in kept if event.is_work}
    for step, event in {(e.invocation, e.branch): (s, e) for s, e in kept if e.is_work}.values():
        # ADK gives an aborted call an error as its result, so a later turn has a whole history.
        if event.error and (event.invocation == kept[-1][1].invocation or not event.results):
            report_run(log, f"ended in an error: {event.error}", step)
        awaits_reply = event.results and not (event.may_end or event.error)
        if awaits_reply and step == last[event.invocation] and event.invocation not in paused:
            doubt_ending(log, f"the model did not reply to the result at step {step}")


def _compare_with_stored(written: JsonObject, stored: JsonObject, log: Log) -> None:
    # Other sessions share the user: and app: keys, so those may differ.
    own = (key for key in written if not key.startswith(("user:", "app:")))
    if differing := names((key,) for key in own if not same(written[key], stored.get(key))):
        log.doubt(f"The events do not account for what is stored at {differing}.", SAVE)


class _Session:
    def __init__(self, initial: JsonObject, log: Log) -> None:
        self.state = dict(initial)
        self._log = log
        self._ledger = Ledger(log, self._relate)
        #: The step at which the runner last loaded the session for each invocation.
        self._loaded: dict[str, int] = {}
        #: The step of each writer's latest write.
        self._wrote: dict[Writer, int] = {}

    def append(self, event: Event, place: Place | None) -> None:
        before = {key: self.state.get(key, ABSENT) for key in event.delta}
        changes = diff(before, event.delta)
        if event.rewinds:
            self._log.step(event.actor, "rewind", "rewinds the session", changes)
            self._ledger.forget()
        elif event.other_action:
            self._log.step(event.actor, *event.other_action)
        else:
            writes = [Write((key,), value) for key, value in event.delta.items()]
            deed = f"writes {names(write.path for write in writes)}"
            self._log.step(event.actor, "write", deed, changes, writes)
        if event.from_user and event.invocation and not event.branch:
            self._loaded[event.invocation] = self._log.now
        if place:
            self._check(event, place)
        self.state.update(event.delta)

    def _check(self, event: Event, place: Place) -> None:
        writer = Writer(event.actor, event.invocation, place)
        for key, value in event.delta.items():
            self._ledger.write((key,), self.state.get(key, UNKNOWN), value, writer)
            self._wrote[writer] = self._log.now
            self._log.checked += 1
        if len(event.results) > 1 and event.delta:
            keys, calls = (
                names((key,) for key in event.delta),
                brief(listing(t for _, t in event.results)),
            )
            self._log.doubt(
                f"At step {self._log.now}, ADK merged the parallel calls {calls} "
                f"into one write to {keys}. If two of them wrote one key, only one value is left.",
                "Give each call a key of its own, or log tool_context.actions.state_delta "
                "in an after_tool_callback.",
                "parallel_tools",
                about=keys,
            )

    def _relate(self, earlier: Writer, later: Writer) -> Relation:
        if earlier == later:
            return FREE
        if earlier.run != later.run:
            loaded = self._loaded.get(str(later.run), self._log.now)
            return _INVOCATIONS if loaded < self._wrote[earlier] else FREE
        if fork := earlier.place.fork_from(later.place):
            if fork.has_round_between(earlier.place.step, later.place.step):
                return _ROUNDS
            return _BRANCHES if earlier.place.declared or later.place.declared else _SUB_BRANCHES
        if earlier.place.may_be_beside(later.place):
            return _SUB_BRANCHES
        if earlier.name == later.name:
            return FREE
        return SAW if later.run else _APPENDED

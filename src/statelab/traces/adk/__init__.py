"""An ADK session, or its events alone: one step for each event."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from statelab.core.differences import diff, same
from statelab.core.errors import StatelabError
from statelab.core.jsontext import Json, JsonObject
from statelab.core.timeline import Write
from statelab.core.values import ABSENT
from statelab.traces import findings
from statelab.traces.adk import branches
from statelab.traces.adk.events import Event, is_event, parse
from statelab.traces.findings import names
from statelab.traces.framing import Records
from statelab.traces.inspection import Inspection
from statelab.traces.lists import Lists
from statelab.traces.log import Log
from statelab.traces.values import as_object, brief, left_out, member


def read(records: Records, log: Log) -> Inspection | None:
    sessions = list(filter(_is_session, records.values))
    if len(sessions) > 1:
        raise StatelabError(f"This holds {len(sessions)} ADK sessions. Save one to a file.")
    if not sessions and not any(map(is_event, records.values)):
        return None
    log.note(
        "ADK logs writes but not reads, so a write made from a stale read can pass unseen, "
        "as when two branches both raise a counter to the same number."
    )
    events = _events(sessions[0]["events"] if sessions else records.values, log)
    stored = sessions[0].get("state") if sessions else None
    written = {key for event in events for key in event.delta}
    initial = {key: value for key, value in as_object(stored).items() if key not in written}
    session = _Session(initial, log)
    for event in events:
        session.append(event)
    log.note("ADK does not log the opening state, so a key appears here at its first write.")
    if not isinstance(stored, dict):
        return log.finish("adk", initial, session.state)
    _compare_with_stored(session.state, stored, log)
    return log.finish("adk", initial, stored)


def _is_session(record: Json) -> bool:
    events = member(record, "events")
    return isinstance(events, list) and (
        isinstance(member(record, "app_name"), str) or any(map(is_event, events))
    )


def _events(records: list[Json], log: Log) -> list[Event]:
    events = []
    for record in records:
        readable = is_event(record) and all(
            isinstance(part, dict | None)
            for part in (record.get("actions"), member(record, "actions", "state_delta"))
        )
        if not readable:
            log.pass_over("record", "that could not be read as ADK events")
        elif record.get("partial") is True:
            log.pass_over("partial event", "that ADK does not store")
        else:
            events.append(parse(record))
    return events


def _compare_with_stored(folded: JsonObject, stored: JsonObject, log: Log) -> None:
    if differing := [(key,) for key, value in folded.items() if not same(value, stored.get(key))]:
        log.note(
            f"The stored state differs from what the events wrote at {names(differing)}. "
            "Other sessions share user: and app: keys, and a dump may leave events out."
        )


class _LastWrite(NamedTuple):
    step: int
    event: Event
    place: branches.Place
    #: The value that it replaced, if it changed anything.
    base: Json


class _Session:
    def __init__(self, initial: JsonObject, log: Log) -> None:
        self.state = dict(initial)
        self._log = log
        self._trunks: dict[str, branches.Lane] = defaultdict(branches.Lane)
        self._lists: dict[str, Lists] = defaultdict(lambda: Lists(log))
        #: The step at which the runner last loaded the session for each invocation.
        self._loaded: dict[str, int] = {}
        self._last: dict[str, _LastWrite] = {}
        self._reported: set[Hashable] = set()

    def append(self, event: Event) -> None:
        before = {key: self.state.get(key, ABSENT) for key in event.delta}
        changes = diff(before, event.delta)
        if event.rewinds:
            self._log.step(event.actor, "rewind", "rewinds the session", changes)
            self._last.clear()
            self._lists.clear()
        elif event.delta:
            writes = [Write((key,), value) for key, value in event.delta.items()]
            deed = f"writes {names(write.path for write in writes)}"
            self._log.step(event.actor, "write", deed, changes, writes)
        else:
            self._log.step(event.actor, *event.otherwise)
        if event.from_user and event.invocation and not event.branch:
            self._loaded[event.invocation] = self._log.now
        if event.is_work and not event.rewinds:
            place = branches.enter(self._trunks[event.invocation], event.branch)
            for key in event.delta:
                self._check(key, event, place)
        self.state.update(event.delta)

    def _check(self, key: str, event: Event, place: branches.Place) -> None:
        before, after = self.state.get(key), event.delta[key]
        lists, last = self._lists[event.invocation], self._last.get(key)
        race = self._race(last, event, place) if last else None
        lost = left_out(before, after, last.base) if last and race else None
        if last and lost is not None:
            lists.accept((key,), before, after, event.actor)
            # In a loop the same two lanes take turns, and the dump does not mark the rounds.
            if (key, race) not in self._reported:
                self._reported.add((key, race))
                self._report(key, last.event, event, lost)
        else:
            lists.written((key,), before, after, event.actor)
        base = None if same(before, after) else before
        self._last[key] = _LastWrite(self._log.now, event, place, base)

    def _race(self, last: _LastWrite, event: Event, place: branches.Place) -> Hashable:
        """What ran side by side, if anything did: two lanes, or two invocations."""
        if last.event.invocation == event.invocation:
            return branches.parting(last.place, place)
        if self._loaded.get(event.invocation, self._log.now) < last.step:
            return frozenset({last.event.invocation, event.invocation})
        return None

    def _report(self, key: str, earlier: Event, later: Event, lost: Json) -> None:
        overlap = earlier.invocation != later.invocation
        first, second = (
            f"{event.actor} ({brief(event.invocation if overlap else event.branch)})"
            if earlier.actor == later.actor
            else event.actor
            for event in (earlier, later)
        )
        lab = findings.STALE_SESSION if overlap else findings.SHARED_KEY
        finding = findings.overwritten(self._log.now, (key,), first, second, lost, lab)
        self._log.findings.append(finding._replace(actors=(earlier.actor, later.actor)))

"""Which values of a run matter, which reads of them went stale, and which writes were erased."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from statelab.core.values import ABSENT
from statelab.programs.plain.recording.memory import SYNC_KINDS, WHOLE, Node, Opaque, nodes_in
from statelab.programs.plain.recording.recorder import Actor, Event, Recorder

_MOST_VALUES, _MOST_ITEM_LANES = 6, 3

Place = tuple[Node, Any]


@dataclass(eq=False)
class Shared:
    """A value that has a lane: a variable, an attribute, an item, or a whole list or dict."""

    name: str
    node: Node
    key: Any
    #: The events that touched it, or something inside it.
    events: list[Event] = field(default_factory=list)
    #: The time by which it had been set up.
    since: int = 0

    def at(self, time: int) -> Any:
        return self.node if self.key is WHOLE else self.node.at(self.key, max(time, self.since))

    def part(self, event: Event) -> Any:
        """The item of a dict or a set that an event is about, if it is about only one."""
        return event.key if event.node is self.at(event.time) else WHOLE


class Belief(NamedTuple):
    """A task saw a value at `start`, and acted on it at `end`."""

    shared: Shared
    start: Event
    end: Event
    #: The writes that other tasks made in between.
    missed: Sequence[Event]


class Sharing:
    def __init__(self, recorder: Recorder, names: Sequence[str] | None, *, failed: bool) -> None:
        """`names` are the top-level values that a lab has chosen. Without them, the run decides."""
        self._recorder, self._memory = recorder, recorder.memory
        self._touches = [event for event in recorder.events if event.node]
        self._raises = {e.actor: e for e in recorder.events if e.kind == "raise"}
        last = {event.actor: event for event in recorder.events}
        self._stuck = {actor: event for actor, event in last.items() if event.kind == "wait"}
        self._writes: dict[Actor | None, list[Event]] = defaultdict(list)
        for event in self._touches:
            if event.kind == "write":
                self._writes[event.actor].append(event)
        self._setup = set(self._set_up())
        found = self._find() if names is None else [*map(self._named, names)]
        #: The writes to an object that its shared name no longer leads to.
        self.astray: set[Event] = set()
        self._assign(found)
        if names is None:
            found = self._those_that_matter(found, failed=failed)
        self.values = found
        #: The value that each event touched, if it has a lane.
        self.of = {event: shared for shared in found for event in shared.events}
        self.beliefs = [belief for shared in found for belief in self._beliefs(shared)]
        #: For each write that erased others, those writes.
        self.erased: dict[Event, Sequence[Event]] = {}
        for shared, start, end, missed in self.beliefs:
            is_blind = end.kind == "write" and self.of.get(end) is shared and not end.is_update
            if missed and start.kind == "write":
                self.erased.setdefault(missed[0], [start])
            elif missed and is_blind and _replaces(shared, end):
                self.erased[end] = [e for e in missed if _is_under(shared, e, end)]

    def _set_up(self) -> Iterator[Event]:
        """What a task does to an object before any other task has met it is only preparation."""
        first: dict[Node, Event] = {}
        met: set[Node] = set()
        for event in self._touches:
            assert event.node
            opening = first.setdefault(event.node, event)
            if event.actor is not opening.actor:
                met.add(event.node)
            if event.kind not in ("read", "write") or not event.site or event.node in met:
                continue
            is_main = event.actor is not None and event.actor is self._recorder.actors[0]
            if event.site.function.name in ("__init__", "__post_init__") or (
                is_main and event.step == 1 and not event.node.is_old
            ):
                yield event

    def _find(self) -> list[Shared]:
        by_node: dict[Node, list[Event]] = defaultdict(list)
        for event in self._touches:
            if event.node and event not in self._setup:
                by_node[event.node].append(event)
        places = [place for node, events in by_node.items() for place in _places(node, events)]
        found = [Shared(self._memory.name(*place), *place) for place in places]
        # A list that sits in a variable or a dict with a lane is shown there.
        inner = {
            node
            for shared in found[:50]
            for time in {0, *(t for h in shared.node.parts.values() for t, _ in h[-20:])}
            if shared.key is not WHOLE or shared.node.kind == "dict"
            for node in nodes_in(shared.at(time), time)
            if node is not shared.node and node.kind in ("list", "set", "dict")
        }
        return [shared for shared in found[:50] if shared.node not in inner]

    def _named(self, name: str) -> Shared:
        assert self._recorder.globals
        node, (*path, key) = self._recorder.globals, name.split(".")
        for part in path:
            if part not in node.parts and node.raw is not None:
                self._memory.learn(node, part, self._memory.peek(node, part))
            inner = node.at(part, self._memory.time)
            node = inner if isinstance(inner, Node) else Node(None, "foreign", is_old=False)
        if key not in node.parts and node.raw is not None:
            self._memory.learn(node, key, self._memory.peek(node, key))
        return Shared(name, node, key)

    def _assign(self, found: Sequence[Shared]) -> None:
        """Give each event to the value that it touched, directly or inside."""
        direct = {(shared.node, shared.key): shared for shared in found}
        by_node: dict[Node, list[Shared]] = defaultdict(list)
        for shared in found:
            by_node[shared.node].append(shared)
        inside = {shared: set(nodes_in(shared.at(0), 0)) for shared in found}
        former: dict[Shared, set[Node]] = defaultdict(set)
        for event in self._touches:
            node = event.node
            assert node
            exact = direct.get((node, event.key)) or direct.get((node, WHOLE))
            holders = [exact] if exact else [s for s in found if node in inside[s]][:1]
            if not holders and event.kind == "write":
                # The object was once a shared value, so the write is lost.
                holders = [s for s in found if node in former[s]][:1]
            if not holders and event.key is WHOLE and node.kind == "dict":
                holders = by_node.get(node, [])[:1]
            for shared in holders:
                if event.kind == "write":
                    if isinstance(old := shared.at(event.time - 1), Node):
                        former[shared].add(old)
                    if node in former[shared] and node is not shared.at(event.time):
                        self.astray.add(event)
                    inside[shared] = set(nodes_in(shared.at(event.time), event.time))
                if event not in self._setup:
                    shared.events.append(event)
                elif not shared.events:
                    shared.since = event.time
        for shared in found:
            shared.events = list(_without_paths(shared))

    def _those_that_matter(self, found: list[Shared], *, failed: bool) -> list[Shared]:
        """In a failing run, a log or a counter that nothing reads cannot be the cause."""

        def is_read(shared: Shared) -> bool:
            kinds = {(event.kind, event.method[:3]) for event in shared.events}
            return any(kind != "write" or method in ("pop", "rem") for kind, method in kinds)

        def rank(shared: Shared) -> tuple[bool, ...]:
            is_raced = any(belief.missed for belief in self._beliefs(shared))
            is_last = shared.events[-1].step == self._touches[-1].step
            return not is_raced, not is_last, len({e.actor for e in shared.events}) < 2

        self.of = {event: shared for shared in found for event in shared.events}
        found = [shared for shared in found if any(e.kind != "read" for e in shared.events)]
        awaited = {
            event.value
            for event in self._recorder.events
            if event.kind == "wait" and isinstance(event.value, Node)
        }
        found = [s for s in found if s.node.kind != "semaphore" or s.node in awaited]
        read = [shared for shared in found if is_read(shared)]
        kept = sorted(read if failed and read else found, key=rank)[:_MOST_VALUES]
        if failed and kept and not rank(kept[0])[0]:
            kept = [shared for shared in kept if not (rank(shared)[0] and _is_plumbing(shared))]
        names: set[str] = set()
        for shared in kept:
            while shared.name in names:
                shared.name += "'"
            names.add(shared.name)
        return [shared for shared in found if shared in kept]

    def _beliefs(self, shared: Shared) -> Iterator[Belief]:
        if shared.node.kind in SYNC_KINDS:
            return
        writes: list[Event] = []
        #: For each task and part: its last read or write, and how many writes had been made then.
        last: dict[tuple[Actor | None, Any], tuple[Event, int]] = {}
        for event in shared.events:
            part = shared.part(event)
            earlier = last.pop((event.actor, part), None)
            whole = last.get((event.actor, WHOLE))
            if whole and not earlier and "write" in (event.kind, whole[0].kind):
                earlier = last.pop((event.actor, WHOLE))
            if earlier and earlier[0].step < event.step:
                start, count = earlier
                missed = [
                    write
                    for write in writes[count:]
                    if write.actor is not event.actor and _overlap(shared, write, start)
                ]
                is_repeated = event.kind == "read" and event.line == start.line
                if start.kind == "read" and event.kind == "write" and not event.is_update:
                    yield Belief(shared, start, event, missed)
                elif start.kind == "read" and (use := self._act_after(start, event.step)):
                    # A loop that checks again before it acts does not rely on its last check.
                    if not is_repeated or (use.kind == "write" and use.time <= event.time):
                        yield Belief(shared, start, use, [w for w in missed if w.step < use.step])
                elif (
                    event.kind == "read"
                    and missed
                    and self._is_surprised(shared, start, event, missed[0])
                ):
                    yield Belief(shared, start, event, missed)
            if event.kind == "write":
                writes.append(event)
            last[event.actor, part] = event, len(writes)
        for start, count in last.values():
            if start.kind == "read" and (use := self._act_after(start, None)):
                missed = [w for w in writes[count:] if w.step < use.step]
                yield Belief(shared, start, use, [w for w in missed if _overlap(shared, w, start)])

    def _is_surprised(self, shared: Shared, start: Event, read: Event, write: Event) -> bool:
        """Whether a task reads a value again, and cannot have expected that it has changed."""
        if start.kind == "write":
            return _overwrites(shared, write, start)
        end = self._raises.get(read.actor)
        return bool(start.site and start.site.is_test and end and end.step == read.step)

    def _act_after(self, read: Event, until: int | None) -> Event | None:
        """What a task does with a read, if it does that in a later step.

        After a check, that is its next write, its exception, or a wait that never ends. After any
        other read, it is a write of the same value to another place.
        """
        later = (e for e in self._writes[read.actor] if e.time > read.time and e in self.of)
        if read.site and read.site.is_test:
            act = next(later, None) or self._raises.get(read.actor) or self._stuck.get(read.actor)
        else:
            act = next((e for e in later if read.value and e.value is read.value), None)
        return act if act and read.step < act.step <= (until or act.step) else None


def _places(node: Node, events: Sequence[Event]) -> list[Place]:
    """The parts of one object that deserve a lane."""

    def is_shared(some: Sequence[Event]) -> bool:
        # A timeout can also spoil a global that only one task uses.
        is_lasting = node.is_old and len({event.step for event in some}) > 1
        return is_lasting or len({event.actor for event in some}) > 1

    if node.kind in SYNC_KINDS:
        return [(node, WHOLE)]
    written = dict.fromkeys(event.key for event in events if event.kind == "write")
    if node.kind in ("list", "set"):
        return [(node, WHOLE)] if written and is_shared(events) else []
    by_key = defaultdict(list)
    for event in events:
        by_key[event.key].append(event)
    keys = [key for key in written if is_shared(by_key[key])]
    is_whole = len(keys) > _MOST_ITEM_LANES or (len(keys) < len(written) and WHOLE in by_key)
    if node.kind == "dict" and written and is_whole and is_shared(events):
        return [(node, WHOLE)]
    return [(node, key) for key in keys]


def _is_plumbing(shared: Shared) -> bool:
    """A queue only brings the racers together, and a set of tasks only keeps them alive."""
    written = {event.value for event in shared.events if event.kind == "write"}
    return shared.node.kind == "queue" or written == {Opaque("<Task>")}


def _without_paths(shared: Shared) -> Iterator[Event]:
    """A read that leads to a write, or to a deeper read, on its own line is a part of that."""
    for _, same_line in groupby(shared.events, key=lambda e: (e.step, e.line, e.actor)):
        events = list(same_line)
        is_written = any(event.kind != "read" for event in events)
        read = set()
        for event, then in zip_longest(events, events[1:]):
            if event.kind != "read":
                is_assigned = (event.node, event.key) == (shared.node, shared.key)
                whole = shared.at(event.time - 1), WHOLE
                event.is_update = (event.node, event.key) in read or (is_assigned and whole in read)
                yield event
            elif not (is_written or (then and then.node is event.value is not event.node)):
                yield event
            else:
                read.add((event.node, event.key))


def _overlap(shared: Shared, one: Event, other: Event) -> bool:
    parts = shared.part(one), shared.part(other)
    return any(part is WHOLE for part in parts) or parts[0] == parts[1]


def _replaces(shared: Shared, write: Event) -> bool:
    is_direct = write.node in (shared.node, shared.at(write.time))
    is_assigned = not write.method and write.value is not ABSENT
    return is_direct and (is_assigned or write.method == "clear")


def _is_under(shared: Shared, earlier: Event, write: Event) -> bool:
    return shared.part(write) is WHOLE or shared.part(earlier) == shared.part(write)


def _overwrites(shared: Shared, write: Event, own: Event) -> bool:
    """Two tasks ran one assignment, and each took the value for its own."""
    if write.line != own.line or not _replaces(shared, write):
        return False
    earlier = shared.events[: shared.events.index(write)]
    latest = next((e for e in reversed(earlier) if e.actor is write.actor), write)
    return not write.is_update and latest.kind == "write"

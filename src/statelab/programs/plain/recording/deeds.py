"""The words for each event of a recorded run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from statelab.core.values import ABSENT
from statelab.core.words import counted, listing, shorten
from statelab.programs.mistakes import Failure, Line, without_addresses
from statelab.programs.plain.recording.memory import WHOLE, Memory, Node
from statelab.programs.plain.recording.recorder import Actor, Event
from statelab.programs.plain.recording.sharing import Belief, Shared, Sharing

#: For each method that changes a list or a set: its verb, and the word before the list's name.
_METHODS = {
    **dict.fromkeys(("append", "appendleft", "insert"), ("appends", "to")),
    **dict.fromkeys(("add", "extend", "extendleft", "update"), ("adds", "to")),
    **dict.fromkeys(("pop", "popleft"), ("takes", "from")),
    **dict.fromkeys(("remove", "discard"), ("removes", "from")),
    "put": ("puts", "in"),
    "take": ("takes", "from"),
}
_SYNC = {
    "lock": "takes",
    "unlock": "releases",
    "set": "sets",
    "clear": "clears",
    "wake": "finds {} set",
    "notify": "notifies",
}
_WAITS = {
    "Semaphore.acquire": "waits for a place in {}",
    "Event.wait": "waits until {} is set",
    "Queue.get": "waits for an item from {}",
    "Queue.put": "waits for room in {}",
    "Queue.join": "waits until every item of {} is done",
    "Condition.wait": "waits until {} is notified",
    "Condition.wait_for": "waits until {} is notified",
}
_ENDINGS = ("return", "finish", "fail", "raise")
FOR_EVER = "waits for a result that nobody gives"
_CARD = 24


class Deed(NamedTuple):
    event: Event
    #: The verb of a replay file.
    action: str
    #: How much it matters. A step whose deeds all weigh 0 is folded, and from 8 it is never.
    weight: int
    #: It follows the task's name in a sentence.
    clause: str
    #: The same in a few words, for a card. An empty one gets no card.
    card: str = ""
    #: A sentence of its own, about what went wrong.
    remark: str = ""
    #: The card with its value's name, for a step that touches several values.
    named: str = ""


class Deeds:
    def __init__(
        self,
        memory: Memory,
        sharing: Sharing,
        label: Callable[[Actor | None], str],
        failure: Failure | None,
    ) -> None:
        self._memory, self._sharing, self._label, self._failure = memory, sharing, label, failure
        self._stale = {belief.end: belief for belief in sharing.beliefs if belief.missed}
        #: Where a library holds the state, the tasks' arguments and results are all there is.
        self._has_no_values = not any(shared.events for shared in sharing.values)
        self._nodes = {shared.node for shared in sharing.values}

    def of(self, events: Sequence[Event], holds: Mapping[Node, Actor]) -> list[Deed]:
        deeds: dict[object, Deed] = {}
        known: set[object] = set()
        for event in events:
            shared = self._sharing.of.get(event)
            place = shared, event.actor, event.key if event.method == "in" else WHOLE
            deed = self._deed(event, events, holds)
            # A task knows what it has just read or written, so a further read says nothing.
            if deed and (event.kind != "read" or place not in known or deed.remark):
                if event.kind == "raise" and (belief := self._stale.get(event)):
                    deed = deed._replace(remark=self._changed_since(belief))
                deeds.setdefault(deed.clause, deed)
            known.add(place)
        # A step's variables are only seen after it has ended, but they came before its end.
        found = list(deeds.values())
        return sorted(found, key=lambda d: d.action in _ENDINGS) if self._has_no_values else found

    def is_failing_assert(self, line: Line | None) -> bool:
        return bool(self._failure and self._failure[::2] == ("failed", line))

    def several(self, actors: Iterable[Actor]) -> str:
        labels = [self._label(actor) or "a task" for actor in actors]
        return listing(labels) if len(labels) <= 3 else counted(len(labels), "task")

    def waiting(self, method: str, node: Node, holds: Mapping[Node, Actor]) -> str:
        name = self._memory.name(node)
        if method in _WAITS:
            return _WAITS[method].format(name)
        holder = self._label(holds.get(node))
        return f"waits for {name}, which {holder} holds" if holder else f"waits for {name}"

    def _deed(
        self, event: Event, step: Sequence[Event], holds: Mapping[Node, Actor]
    ) -> Deed | None:
        kind, value = event.kind, event.value
        if event.node:
            shared = self._sharing.of.get(event)
            if kind in ("read", "write"):
                word = self._read if kind == "read" else self._write
                return word(event, shared) if shared else None
            return self._sync(event, event.node) if shared or event.node.kind == "lock" else None
        if kind == "timeout":
            # A callback of the program's own matters only by what it does.
            weight = int(self._has_no_values) if event.method else 8
            return Deed(
                event, "timeout", weight, "", f"calls {event.method}" if event.method else "ends"
            )
        if not self._label(event.actor) and kind != "print":
            return None
        match kind:
            case "start" | "cancel" if self._label(value):
                if kind == "cancel" and not event.line:
                    return None  # asyncio only passes on the cancel of another task.
                every = [e.value for e in step if e.kind == kind and e.actor is event.actor]
                if value is not (named := [a for a in every if self._label(a)])[0]:
                    return None
                clause = f"{kind}s {self.several(named)}"
                card = clause if len(named) == 1 else f"{kind}s {len(named)} tasks"
                return Deed(event, kind, 2 if kind == "start" else 7, clause, shorten(card, 30))
            case "cancelled" if any(map(self._is_the_failure, step[: step.index(event)])):
                return None  # A `TaskGroup` or `asyncio.run` only tidies up.
            case "cancelled" if event.line and self._is_clean_up(event):
                return Deed(event, "run", 0, "is cancelled as the program ends")
            case "cancelled" if event.line:
                ends = event.actor and event.actor.standing(event.step).state == "cancelled"
                verb = "is cancelled" if ends else "gets CancelledError"
                return Deed(event, kind, 8, f"{verb} at line {event.line.number}", kind)
            case "wait" if isinstance(value, Node):
                clause = self.waiting(event.method, value, holds)
                is_idle = event.method in ("Queue.get", "Queue.join") and not self._is_deadlock
                weight = 0 if is_idle else 8 if self._is_deadlock else 3 * (value in self._nodes)
                if event.method.startswith("Condition."):  # It says more than the lock's release.
                    weight = max(weight, 4)
                card = f"waits for {shorten(self._memory.name(value), _CARD)}"
                return Deed(event, "wait", weight, clause, card * bool(weight))
            case "wait" if event.method == "future" and self._is_deadlock and event.actor:
                if event.step == max(event.actor.standings):
                    return Deed(event, "wait", 8, FOR_EVER, "waits for ever")
            case "assign" if self._has_no_values:
                text = f"{event.key} = {self._memory.text(value, event.time)}"
                if "<" not in text:
                    return Deed(event, kind, 3, f"has {text}", shorten(text, 44))
            case "call" if self._has_no_values and value:
                return Deed(event, "run", 3, f"calls {value}", f"calls {shorten(value, _CARD)}")
            case "finished" if self._has_no_values and event.actor and event.actor.parent:
                if not any(e.kind == "return" and e.actor is event.actor for e in step):
                    return Deed(event, "finish", 1, "finishes", "finishes")
            case "print":
                prints = [e for e in step if e.kind == kind and e.actor is event.actor]
                text = without_addresses(" ".join("".join(e.value for e in prints).split()))
                if event is prints[0] and text:
                    clause = f"prints “{shorten(text, 200)}”"
                    return Deed(
                        event,
                        kind,
                        int(self._has_no_values),
                        clause,
                        f"prints “{shorten(text, 16)}”",
                    )
            case "begin" if self._has_no_values and event.actor and event.actor.arguments:
                name, text = max(event.actor.arguments.items(), key=lambda pair: len(pair[1]))
                if text[0] in "[{(":
                    clause = f"starts with {name} = {text}"
                    return Deed(event, "begin", 4, clause, f"gets {shorten(text, 44)}")
            case "return" if value is not None:
                text = self._memory.text(value, event.time)
                card = f"returns {shorten(text, 44)}" * self._has_no_values
                return Deed(event, kind, 4 * self._has_no_values, f"returns {text}", card)
            case "raise" if self.is_failing_assert(event.line) and event.line:
                clause = f"fails the assert at line {event.line.number}"
                return Deed(event, "fail", 9, clause, "assert fails")
            case "raise":
                error = value.partition(":")[0]
                return Deed(event, kind, 9, f"raises {value.rstrip('.')}", f"raises {error}")
        return None

    def _is_the_failure(self, event: Event) -> bool:
        return event.kind == "raise" and bool(self._failure and self._failure.line == event.line)

    @property
    def _is_deadlock(self) -> bool:
        return bool(self._failure and self._failure.verdict == "deadlock")

    def _is_clean_up(self, event: Event) -> bool:
        """`asyncio.run` cancels what is left once the main task has ended."""
        root = event.actor
        while root and root.parent:
            root = root.parent
        ended = root and root is not event.actor and root.standing(event.step).state
        return ended in ("finished", "raised")

    def _name(self, event: Event, shared: Shared) -> str:
        """A local name for a shared list is the cause of many faults, so both names are given."""
        assert event.node
        is_whole = event.node.kind in ("list", "set") or event.key is WHOLE or event.method == "in"
        if event in self._sharing.astray:
            return (
                f"{(event.site and event.site.name) or 'a value'}, which is no longer {shared.name}"
            )
        held = shared.at(event.time)
        if not (is_whole and event.node is held):
            name = self._memory.name(event.node, WHOLE if is_whole else event.key)
            # An object is first known by some task's variable, which another task does not have.
            own = self._memory.name(held) if isinstance(held, Node) else name
            return shared.name + name[len(own) :] if name.startswith(f"{own}.") else name
        local = event.site.name if event.site else ""
        if local in ("", shared.name.rpartition(".")[2]):
            return shared.name
        return f"{local} (the same {event.node.kind} as {shared.name})"

    def _read(self, event: Event, shared: Shared) -> Deed:
        memory, name, site = self._memory, self._name(event, shared), event.site
        if event.method == "in":
            item, no = memory.text(event.key, event.time), "" if event.value else "not "
            clause = f"finds that {item} is {no}in {name}"
            return Deed(event, "check", 4, clause, f"sees {'no ' * bool(no)}{shorten(item, _CARD)}")
        text, remark = memory.text(event.value, event.time), ""
        belief = self._stale.get(event)
        if belief and belief.start.kind == "read":
            remark = self._changed_since(belief)
        elif belief:
            own = memory.text(belief.start.value, belief.start.time)
            remark = f"It wrote {own} there, but {self._writers(belief.missed)} replaced that."
        action = "check" if site and site.is_test else "read"
        if event.value is ABSENT:
            clause = f"finds that {name} is missing"
        elif action == "check":
            clause = f"finds that {name} is {text}"
        else:
            clause = f"reads {text} from {name}"
        # A read of a whole dict is drawn in the lane of one of its items.
        whole = min(name, shared.name, key=len)
        card = f"sees {text}" if len(text) <= _CARD else f"reads {shorten(whole, _CARD)}"
        short = self._short(name)
        named = f"sees {short} = {text}" if len(text) <= 12 else f"reads {short}"
        return Deed(event, action, 7 if remark else 4, clause, card, remark, named)

    def _write(self, event: Event, shared: Shared) -> Deed:
        name, text = self._name(event, shared), self._memory.text(event.value, event.time)
        if event.method in _METHODS:
            verb, word = _METHODS[event.method]
            clause, card = f"{verb} {text} {word} {name}", f"{verb} {shorten(text, _CARD)}"
        elif event.value is ABSENT:
            card = "clears" if event.method == "clear" else "changes" if event.method else "deletes"
            clause, card = f"{card} {name}", f"{card} {shorten(name, _CARD)}"
        elif (
            event.is_update
            and event.node
            and (old := event.node.at(event.key, event.time - 1)) is not ABSENT
            and (was := self._memory.text(old, event.time - 1)) != text
        ):
            clause, card = f"changes {name} from {was} to {text}", f"{was} → {text}"
            card = card if len(card) <= _CARD else "changes it"
        else:
            # The value's own lane has room for a long one.
            clause, card = f"writes {text} to {name}", f"writes {text}"
            card = card if len(text) <= _CARD else f"writes {shorten(name, _CARD)}"
        belief, lost, remark = self._stale.get(event), self._sharing.erased.get(event), ""
        if belief and lost:
            remark = f"{self._was_stale(belief)}, so this erases what {self._writers(lost)} wrote."
        elif belief:
            remark = self._changed_since(belief)
        elif lost:
            remark = f"This replaces the value that {self._writers(lost)} still needs."
        is_brief = not event.method and event.value is not ABSENT and len(text) <= 12
        named = f"sets {self._short(name)} = {text}" * is_brief
        return Deed(event, "write", 7 if remark else 5, clause, card, remark, named)

    def _changed_since(self, belief: Belief) -> str:
        return f"{self._was_stale(belief)}: {self._writers(belief.missed)} changed it since."

    def _was_stale(self, belief: Belief) -> str:
        start = belief.start
        seen = "check" if start.site and start.site.is_test else "read"
        return f"Its {seen} of {belief.shared.name} in step {start.step} was stale"

    def _sync(self, event: Event, node: Node) -> Deed:
        kind, name = event.kind, self._memory.name(node)
        if kind in _METHODS:
            (verb, word), text = _METHODS[kind], self._memory.text(event.value, event.time)
            clause, card = f"{verb} {text} {word} {name}", f"{verb} {shorten(text, _CARD)}"
        else:
            words = _SYNC[kind] if "{}" in _SYNC[kind] else _SYNC[kind] + " {}"
            place = "a place in " * (node.kind == "semaphore")
            clause, card = words.format(place + name), words.format(shorten(name, _CARD))
        return Deed(event, kind, 3, clause, card)

    def _writers(self, writes: Sequence[Event]) -> str:
        actors = dict.fromkeys(write.actor for write in writes)
        return self.several(filter(None, actors)) if any(actors) else "a callback"

    def _short(self, name: str) -> str:
        """`client.token` is token, unless there is a `server.token` too."""
        last = name.rpartition(".")[2]
        twins = sum(shared.name.endswith(f".{last}") for shared in self._sharing.values)
        return shorten(last if last.isidentifier() and twins < 2 else name, 18)

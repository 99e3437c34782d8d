"""A recorded run in words: what each step did, which steps matter, and where each task stands."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Move
from statelab.core.values import ABSENT
from statelab.core.words import counted, listing
from statelab.programs.engine import Failure, Pending
from statelab.programs.listing import Block, Cursor, Listing
from statelab.programs.mistakes import Line
from statelab.programs.recording.deeds import FOR_EVER, Deeds
from statelab.programs.recording.durations import Advice, Delay
from statelab.programs.recording.memory import SYNC_KINDS, Node
from statelab.programs.recording.recorder import TOP_LEVEL, Actor, Event, Recorder, Standing
from statelab.programs.recording.sharing import Sharing
from statelab.programs.tree import Execution

#: With more steps than this that matter, a run with a race shows only the race and its end.
_MOST_STEPS_OF_A_RACE, _MOST_STEPS = 14, 30
_MOST_TASKS, _MOST_VARIABLES, _MOST_CLAUSES = 8, 8, 6
_ENDS = {"finished": "finished", "cancelled": "cancelled", "raised": "raised an exception"}


class Link(NamedTuple):
    """One task starts or cancels another, or a timeout cancels one."""

    source: str
    start: int
    target: str
    end: int


class Story:
    def __init__(
        self,
        recorder: Recorder,
        execution: Execution,
        labels: Mapping[str, str] = {},
        names: Sequence[str] | None = None,
    ) -> None:
        """A lab gives `labels` for its tasks, and the `names` of its shared values."""
        self._recorder, self._memory, self._execution = recorder, recorder.memory, execution
        self.schedule, self.last = execution.schedule, len(execution.schedule)
        self.is_lab = names is not None
        self.sharing = Sharing(recorder, names, failed=execution.failure is not None)
        moved = {*self.schedule, TOP_LEVEL}
        self.actors = {
            a.name: a for a in recorder.actors if a.name and (a.functions or a.name in moved)
        }
        self._labels = {**self._task_labels(), **labels}
        self._times = [0]
        for step in range(1, self.last + 1):
            self._times.append(recorder.times.get(step, self._times[-1]))
        self.events: list[list[Event]] = [[] for _ in range(self.last + 1)]
        for event in recorder.events:
            self.events[max(event.step, min(self.last, 1))].append(event)
        self.holds = list(self._holders())
        self._words = Deeds(self._memory, self.sharing, self.label_of, execution.failure)
        #: What each step did that is worth a word.
        self.deeds = [self._words.of(events, self.holds[n]) for n, events in enumerate(self.events)]
        self._snapshots: dict[int, JsonObject] = {}
        #: From step 1.
        self.moves = [Move("", ""), *map(self._move, range(1, self.last + 1))]

    # Names.

    def _task_labels(self) -> dict[str, str]:
        """Tasks of one function are told apart by the arguments in which they differ."""
        kin = defaultdict(list)
        owners = self._recorder.owners
        tasks = {name: a for name, a in self.actors.items() if owners.get(name, a) is a}
        labels = {name: "The program" if name == TOP_LEVEL else name for name in tasks}
        for name, actor in tasks.items():
            function = next((f.name for f in actor.functions.values()), name)
            if name == function or name.rpartition("-")[0] == function:
                kin[function].append(actor)
        for function, group in kin.items():
            if len(group) == 1:
                continue
            told = [f"{function} {n}" for n in range(1, len(group) + 1)]
            for argument in group[0].arguments:
                values = [actor.arguments.get(argument, "") for actor in group]
                if len(set(values)) == len(group) and max(map(len, values)) <= 16:
                    told = [f"{function}({value})" for value in values]
                    break
            labels.update(zip((actor.name for actor in group), told, strict=True))
        return labels

    def label(self, name: str) -> str:
        if name in self._labels:
            return self._labels[name]
        if owner := self._recorder.owners.get(name):
            kind = "thread" if "-thread" in name.removeprefix(owner.name) else "timeout"
            number = name.rpartition(kind)[2].replace("-", " ")
            return f"{self.label_of(owner)}'s {kind}{number}"
        return "asyncio" if name == "loop" else name

    def labels(self) -> dict[str, str]:
        """The tasks that matter come first, so that they get the first colours. main comes last."""
        first = sorted(self.lanes, key=lambda name: self.actors.get(name) is self._main)
        offered = (name for offer in self._execution.offers for name in offer[:20])
        return {name: self.label(name) for name in (*first, *self.actors, *self.schedule, *offered)}

    @property
    def _main(self) -> Actor | None:
        return next(iter(self._recorder.actors), None)

    def label_of(self, actor: Actor | None) -> str:
        return self.label(actor.name) if actor and actor.name else ""

    def lane_of(self, step: int, actor: Actor | None) -> str:
        return actor.name if actor and actor.name else self.schedule[step - 1]

    def owner(self, name: str) -> str:
        """The task that a timeout or a thread belongs to. A task belongs to itself."""
        owner = self._recorder.owners.get(name)
        return owner.name if owner else name

    def is_main(self, name: str) -> bool:
        return name == TOP_LEVEL or self.actors.get(name) is self._main

    def note(self, name: str) -> str:
        """A library's task is best known by the task that it works for."""
        actor = self.actors.get(name)
        parent = actor and actor.parent
        while parent and not parent.functions:
            parent = parent.parent
        is_plain = not parent or parent is self._main
        return "" if is_plain else f"for {self.label_of(parent)}"

    # Steps.

    def _holders(self) -> Iterator[dict[Node, Actor]]:
        held: dict[Node, Actor] = {}
        for events in self.events:
            for event in events:
                if event.node and event.node.kind == "lock" and event.kind in ("lock", "unlock"):
                    held = {node: actor for node, actor in held.items() if node is not event.node}
                    if event.kind == "lock" and event.actor:
                        held[event.node] = event.actor
            yield held

    def snapshot(self, step: int) -> JsonObject:
        if self.is_lab:
            taken = self._recorder.snapshots
            return next((taken[n] for n in range(step, -1, -1) if n in taken), {})  # type: ignore[no-any-return]
        time, memory = self._times[step], self._memory
        if time not in self._snapshots:
            values = [s for s in self.sharing.values if s.node.kind != "lock"]
            found = ((s, s.at(time), max(time, s.since)) for s in values)
            self._snapshots[time] = {
                s.name: memory.data(value, then) for s, value, then in found if value is not ABSENT
            }
        return self._snapshots[time]

    def values(self, step: int) -> dict[str, str]:
        """The shared values, as Python would write them."""
        time, texts = self._times[step], {}
        for shared in self.sharing.values:
            if (data := self.snapshot(step).get(shared.name, ABSENT)) is not ABSENT:
                is_sync = shared.node.kind in SYNC_KINDS
                text = self._memory.text(shared.at(time), max(time, shared.since), 200)
                texts[shared.name] = str(data) if is_sync else text
        return texts

    def aliases(self, name: str) -> list[str]:
        """The local names by which tasks change a shared list or dict."""
        return [
            *dict.fromkeys(
                event.site.name
                for shared in self.sharing.values
                for event in (shared.events if shared.name == name else ())
                if event.kind == "write" and event.site and event.node is shared.at(event.time)
                if event.site.name not in ("", "self", name.rpartition(".")[2])
            )
        ]

    def _move(self, step: int) -> Move:
        deeds, of = self.deeds[step], self.sharing.of
        touches = [(e, of[e]) for e in self.events[step] if e in of and of[e].node.kind != "lock"]
        touches = [(e, shared) for e, shared in touches if e not in self.sharing.astray]
        looks = ("read", "wake", "take")
        erased: dict[str, int] = {}
        for event, shared in touches:
            lost = {write.step for write in self.sharing.erased.get(event, ())}
            # A move can only say that the latest writes are erased, and not those to one item.
            between = (e.step for e in shared.events if e.kind == "write" and e.step < step)
            if lost and lost == {n for n in between if n >= min(lost)}:
                erased[shared.name] = len(lost)
        holds = {self._memory.name(node): actor.name for node, actor in self.holds[step].items()}
        return Move(
            max(deeds, key=lambda deed: deed.weight).action if deeds else "run",
            self._sentence(step),
            read=[*dict.fromkeys(s.name for e, s in touches if e.kind in looks)],
            wrote=[*dict.fromkeys(s.name for e, s in touches if e.kind not in looks[:2])],
            erased=erased,
            holds={name: holder for name, holder in holds.items() if name in self._locks},
        )

    def erased_by(self, step: int) -> list[str]:
        lost = (
            write for event in self.events[step] for write in self.sharing.erased.get(event, ())
        )
        return [*dict.fromkeys(self.label_of(write.actor) for write in lost)]

    @cached_property
    def _locks(self) -> list[str]:
        nodes = dict.fromkeys(node for held in self.holds for node in held)
        shown = {shared.node for shared in self.sharing.values}
        return [self._memory.name(node) for node in nodes if self.is_lab or node in shown]

    def _sentence(self, step: int) -> str:
        name, sentences = self.schedule[step - 1], []
        for actor, some in groupby(self.deeds[step], key=lambda deed: deed.event.actor):
            deeds = list(some)
            if deeds[0].event.kind == "timeout":
                sentences.append(self._timeout(step, deeds.pop(0).event))
            if len(deeds) > _MOST_CLAUSES:
                kept = sorted(deeds, key=lambda deed: -deed.weight)[:_MOST_CLAUSES]
                deeds = [deed for deed in deeds if deed in kept]
            if deeds:
                who = self.label_of(actor) or "A callback"
                *rest, final = (deed.clause for deed in deeds)
                joint = ", and " if len(rest) > 1 or any("," in c for c in rest) else " and "
                sentences.append(f"{who} {', '.join(rest)}{joint * bool(rest)}{final}.")
                sentences += dict.fromkeys(deed.remark for deed in deeds if deed.remark)
        return " ".join(sentences) or f"{self.label(name)} {self._idle_deed(step)}."

    def _idle_deed(self, step: int) -> str:
        actor = self.actors.get(self.schedule[step - 1])
        if not actor:
            return "ends" if self.schedule[step - 1] in self._recorder.owners else "runs"
        standing = actor.standing(step)
        if standing.state in _ENDS or not standing.line:
            return "finishes" if standing.state == "finished" else "runs"
        begins = any(event.kind == "begin" for event in self.events[step])
        wait = "sleeps" if standing.state == "sleep" else "waits"
        return f"{'starts' if begins else 'goes on'}, and {wait} at line {standing.line.number}"

    def verb(self, step: int) -> str:
        """For a step that did nothing else."""
        return self._idle_deed(step).partition(",")[0]

    def ends_a_wait(self, step: int) -> bool:
        """Whether time passes before a step. None does before a task starts, or is woken."""
        name = self.schedule[step - 1]
        if name in self._recorder.owners and name not in self.actors:
            return True
        actor = self.actors.get(name)
        if not actor or any(
            e.kind == "cancelled" and e.line and e.actor is actor for e in self.events[step]
        ):
            return False
        return actor.standing(step - 1).state in ("sleep", "library")

    def victim(self, timeout: Event) -> Actor | None:
        cancels = (e.value for e in self.events[timeout.step] if e.kind == "cancel" and not e.actor)
        found: Actor | None = timeout.value or next(cancels, None)
        return found

    def _timeout(self, step: int, event: Event) -> str:
        if not (victim := self.victim(event)):
            return f"{self.label(self.schedule[step - 1])} ends."
        line, function, *_ = victim.standing(step - 1)
        who = self.label_of(victim) or "its task"
        if not line:
            return f"The timeout ends, and cancels {who}."
        if function != next(iter(victim.functions.values())).name:
            return (
                f"The timeout ends while {function} waits at line {line.number}, and cancels {who}."
            )
        return f"The timeout ends while {who} waits at line {line.number}, and cancels it."

    def preview(self, step: int, name: str) -> str:
        """What an actor would do after a step, as far as this run shows it."""
        actor = self.actors.get(name)
        if not actor:
            owner = self._recorder.owners.get(name)
            line = owner and owner.standing(step).line
            at = f", while {self.label_of(owner)} waits at line {line.number}" if line else ""
            return f"{self.label(name)} {'ends' if owner else 'runs'}{at}."
        line, _, _, state, _ = actor.standing(step)
        if not line:
            return f"{self.label(name)} {'starts' if state == 'new' else 'goes on'}."
        verb = "wakes from its sleep at" if state == "sleep" else "goes on from"
        return f"{self.label(name)} {verb} line {line.number}."

    # Folding.

    @cached_property
    def shown(self) -> Sequence[int]:
        """The steps that matter, from 0."""
        steps = range(1, self.last + 1)
        matter = [n for n in steps if any(deed.weight > 0 for deed in self.deeds[n])]
        if self.is_lab:
            return [0, *(matter or steps)]
        races = [belief for belief in self.sharing.beliefs if belief.missed]
        races.sort(key=lambda belief: belief.end.step)
        first = [e.step for b in races[:1] for e in (b.start, *b.missed[:3], b.end)]
        faults = [n for n in matter if any(deed.weight >= 8 for deed in self.deeds[n])]
        keys = [*first, *faults[:4], *faults[-2:], *matter[-1:]]
        if races and self._execution.failure and len(matter) > _MOST_STEPS_OF_A_RACE:
            matter = keys
        elif len(matter) > _MOST_STEPS:
            matter = [*keys, *matter[: _MOST_STEPS // 2], *matter[-_MOST_STEPS // 2 :]]
        tasks = [*dict.fromkeys(self.schedule[n - 1] for n in (*keys, *matter))][:_MOST_TASKS]
        kept = {
            n for n in matter or steps[:_MOST_STEPS] if not tasks or self.schedule[n - 1] in tasks
        }
        return sorted({0, *kept})

    @cached_property
    def lanes(self) -> Sequence[str]:
        """The actors that have a part in the steps that matter, in the order of their creation."""
        steps = self.shown[1:]
        names = {self.lane_of(n, deed.event.actor) for n in steps for deed in self.deeds[n]}
        names |= {self.schedule[n - 1] for n in steps if not self.deeds[n]}
        timeouts = (e for n in steps for e in self.events[n] if e.kind == "timeout")
        names |= {victim.name for event in timeouts if (victim := self.victim(event))}
        every = dict.fromkeys([*self.actors, *self.schedule])
        return [name for name in every if name in names][: 2 * _MOST_TASKS]

    def links(self) -> Iterator[Link]:
        for step in self.shown[1:]:
            for event in self.events[step]:
                target = self.victim(event) if event.kind == "timeout" else event.value
                if event.kind == "timeout" and target:
                    yield Link(self.schedule[step - 1], step, target.name, step)
                elif event.kind in ("cancel", "start") and event.line and event.actor:
                    if event.kind == "start" and event.actor is self._main:
                        continue  # An arrow to every task would hide the rest.
                    mine = (
                        n for n in self.shown if any(d.event.actor is target for d in self.deeds[n])
                    )
                    if end := next((n for n in mine if n >= step), None):
                        yield Link(event.actor.name, step, target.name, end)

    def lines(self, step: int) -> list[Line]:
        """The lines at which a step did the most."""
        deeds = sorted(self.deeds[step], key=lambda deed: -deed.weight)
        kept = {deed.event.line for deed in deeds[:2] if deed.weight > 1}
        return [
            *dict.fromkeys(d.event.line for d in self.deeds[step] if d.event.line in kept - {None})
        ]  # type: ignore[misc]

    # Where each task stands.

    def blocked(self, name: str, step: int) -> str:
        """As in "waits for lock, which worker(1) holds". Empty if only time has to pass."""
        standing = self.actors[name].standing(step)
        if standing.state == "tasks":
            if len(standing.awaited) > _MOST_TASKS:
                return "waits for its tasks"
            others = [a for a in standing.awaited if a.standing(step).state not in _ENDS]
            return f"waits for {self._words.several(others)}" if others else ""
        if standing.awaited is None:
            return ""
        return self._words.waiting(standing.state, standing.awaited, self.holds[step])

    def pending(self, step: int) -> dict[str, Pending]:
        found = {}
        for name in filter(self.actors.__contains__, self.lanes):
            line, _, _, state, awaited = self.actors[name].standing(step)
            key = self._memory.name(awaited) if isinstance(awaited, Node) else ""
            if state == "tasks" and len(awaited) == 1:
                key = awaited[0].name
            found[name] = Pending(state, key, line, self.blocked(name, step))
        return found

    def variables(self, name: str, step: int) -> dict[str, str]:
        time, memory = self._times[step], self._memory
        shown = {}
        for variable, value in self.actors[name].standing(step).variables.items():
            has_lane = any(s.name == variable and s.at(time) is value for s in self.sharing.values)
            if has_lane or (text := memory.text(value, time)).lstrip("[({").startswith("<"):
                continue
            shown[variable] = text
            if isinstance(value, Node) and value.kind in ("list", "set", "dict"):
                same = (s.name for s in self.sharing.values if s.at(time) is value)
                if (other := next(same, variable)) != variable:
                    shown[variable] += f" (is {other})"
        return dict([*shown.items()][-_MOST_VARIABLES:])

    def plain_variables(self, name: str, step: int) -> dict[str, Any]:
        actor, time = self.actors.get(name), self._times[step]
        values = actor.standing(step).variables if actor else {}
        return {variable: self._memory.data(value, time) for variable, value in values.items()}

    def _cursor(self, name: str, step: int) -> Cursor:
        actor, variables = self.actors[name], self.variables(name, step)
        standing: Standing = actor.standing(step)
        if standing.state == "new":
            return Cursor("ready", None, {}, "has not started")
        if standing.state == "raised":
            is_assert = self._words.is_failing_assert(standing.line)
            return Cursor(
                "failed", standing.line, variables, "fails" if is_assert else _ENDS["raised"]
            )
        if standing.state in _ENDS or not standing.line:
            return Cursor("finished", None, variables, _ENDS.get(standing.state, "finished"))
        offers = self._execution.offers[step] if step < self.last else ()
        if name not in offers and (blocked := self.blocked(name, step)):
            return Cursor("blocked", standing.line, variables, blocked)
        verb = "sleeps" if standing.state == "sleep" else "waits"
        return Cursor("ready", standing.line, variables, f"{verb} at line {standing.line.number}")

    @cached_property
    def code(self) -> Mapping[str, Sequence[Block]]:
        """Tasks of one function share a listing, which has all that any of them ran."""
        names = [n for n in self.actors if self.is_lab or n in self.lanes] or [*self.actors][:1]
        names.sort(key=lambda name: self.actors[name] is self._main)
        actors = [self.actors[name] for name in names if self.actors[name].functions]
        kin: dict[int, dict[int, Block]] = defaultdict(dict)
        for actor in actors:
            own = kin[next(iter(actor.functions))]
            own |= {key: function.lines for key, function in actor.functions.items()}
        late = (e.site.function for e in self.events[-1] if e.site and e in self.sharing.of)
        for function in late if actors else ():
            if not function.name:  # It is a top-level statement, such as the last assert.
                kin[next(iter(actors[-1].functions))][id(function)] = function.lines
        return {a.name: _outermost(kin[next(iter(a.functions))].values()) for a in actors}

    def listing(self) -> Listing:
        steps = range(self.last + 1)
        return Listing(self.code, [{a: self._cursor(a, n) for a in self.code} for n in steps])

    def code_text(self) -> str:
        blocks = _outermost(block for blocks in self.code.values() for block in blocks)
        ordered = sorted(blocks, key=lambda block: next(iter(block)))
        return "\n\n\n".join("\n".join(block.values()) for block in ordered) + "\n"

    def deadlock(self, failure: Failure) -> Failure:
        """Says who waits for what."""
        stuck = [(n, a.standing(self.last)) for n, a in self.actors.items()]
        stuck = [(n, s) for n, s in stuck if s.line and s.state not in _ENDS]
        stuck = [(n, s) for n, s in stuck if s.state != "tasks"] or stuck
        waits = [
            f"At line {s.line.number}, {self.label(n)} {self.blocked(n, self.last) or FOR_EVER}."
            for n, s in stuck[:4]
            if s.line
        ]
        more = [f"{counted(len(stuck) - 4, 'other task')} cannot move."] if stuck[4:] else []
        line = stuck[0][1].line if stuck else None
        return failure._replace(message=" ".join([failure.message, *waits, *more]), line=line)

    def advice(self, advice: Advice | None) -> str:
        """How the failure can happen on real asyncio."""
        if advice is None:
            return "On real asyncio, this happens when the waits end in this order."
        if not (plan := advice.plan):
            return "This failure happens on real asyncio with the durations as written."
        if len(plan) > _MOST_CLAUSES:
            many = counted(len(plan), "wait")
            return (
                f"On real asyncio, this happens if {many} take other times, and end in this order."
            )
        changes = [self._change(delay, seconds) for delay, seconds in plan.items()]
        tie = ", so that two waits end at the same moment" * advice.has_tie
        return f"On real asyncio, this failure happens if {listing(changes)}{tie}."

    def _change(self, delay: Delay, seconds: float) -> str:
        owner = self._recorder.owners.get(delay.name)
        place = f" at line {delay.line.number}" if delay.line else " in a library"
        if delay.line and delay.line.file != next(iter(self._recorder.sources), delay.line.file):
            place += f" of {delay.line.file}"
        place += f", in its round {delay.number}," * (delay.number > 1)
        words = ("longer", "shorter") if delay.kind == "timeout" else ("slower", "quicker")
        written = "" if delay.kind == "thread" else f" instead of {delay.written:g} s"
        what = f"{self.label_of(owner) or delay.name}'s {delay.kind}{place}"
        return f"{what} is {words[seconds < delay.written]} ({seconds:.9g} s{written})"


def _outermost(blocks: Iterable[Block]) -> list[Block]:
    """A function that is defined inside another is shown there."""
    unique = list({next(iter(block)): block for block in blocks if block}.items())
    return [b for first, b in unique if not any(first in o and o is not b for _, o in unique)]

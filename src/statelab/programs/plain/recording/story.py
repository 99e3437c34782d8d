"""A recorded run in words: what each step did, and which steps matter."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Move
from statelab.core.values import ABSENT
from statelab.programs.mistakes import Line
from statelab.programs.plain.recording.cast import Cast
from statelab.programs.plain.recording.deeds import Deeds
from statelab.programs.plain.recording.memory import SYNC_KINDS, Node
from statelab.programs.plain.recording.recorder import TOP_LEVEL, Actor, Event, Recorder
from statelab.programs.plain.recording.sharing import Sharing
from statelab.programs.tree import Execution

#: With more steps than this that matter, a run with a race shows only the race and its end.
_MOST_STEPS_OF_A_RACE, _MOST_STEPS = 14, 30
_MOST_TASKS, _MOST_CLAUSES = 8, 6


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
        self._recorder, self.memory, self.execution = recorder, recorder.memory, execution
        self.schedule, self.last = execution.schedule, len(execution.schedule)
        self.is_lab = names is not None
        self.sharing = Sharing(recorder, names, failed=execution.failure is not None)
        self.cast = Cast(recorder, self.schedule, labels)
        self.actors = self.cast.actors
        #: The memory's time at the end of each step.
        self.times = [0]
        for step in range(1, self.last + 1):
            self.times.append(recorder.times.get(step, self.times[-1]))
        self.events: list[list[Event]] = [[] for _ in range(self.last + 1)]
        for event in recorder.events:
            # A lane for a lab's last checks would give its verdict away.
            if not (self.is_lab and event.actor and event.actor.name == TOP_LEVEL):
                self.events[max(event.step, min(self.last, 1))].append(event)
        self.holds = list(self._holders())
        self.words = Deeds(self.memory, self.sharing, self.cast.label_of, execution.failure)
        #: What each step did that is worth a word.
        self.deeds = [self.words.of(events, self.holds[n]) for n, events in enumerate(self.events)]
        self._snapshots: dict[int, JsonObject] = {}
        #: From step 1.
        self.moves = [Move("", ""), *map(self._move, range(1, self.last + 1))]

    def labels(self) -> dict[str, str]:
        """The tasks that matter come first, so that they get the first colours. main comes last."""
        first = sorted(self.lanes, key=lambda name: self.actors.get(name) is self.cast.main)
        offered = (name for offer in self.execution.offers for name in offer[:20])
        return {
            name: self.cast.label(name) for name in (*first, *self.actors, *self.schedule, *offered)
        }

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
            return next((taken[n] for n in range(step, -1, -1) if n in taken), {})
        time, memory = self.times[step], self.memory
        if time not in self._snapshots:
            values = [s for s in self.sharing.values if s.node.kind != "lock"]
            found = ((s, s.at(time), max(time, s.since)) for s in values)
            self._snapshots[time] = {
                s.name: memory.data(value, then) for s, value, then in found if value is not ABSENT
            }
        return self._snapshots[time]

    def values(self, step: int) -> dict[str, str]:
        """The shared values, as Python would write them."""
        time, texts = self.times[step], {}
        for shared in self.sharing.values:
            if (data := self.snapshot(step).get(shared.name, ABSENT)) is not ABSENT:
                is_sync = shared.node.kind in SYNC_KINDS
                text = self.memory.text(shared.at(time), max(time, shared.since), 200)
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
        holds = {self.memory.name(node): actor.name for node, actor in self.holds[step].items()}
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
        return [*dict.fromkeys(self.cast.label_of(write.actor) for write in lost)]

    @cached_property
    def _locks(self) -> list[str]:
        nodes = dict.fromkeys(node for held in self.holds for node in held)
        shown = {shared.node for shared in self.sharing.values}
        return [self.memory.name(node) for node in nodes if self.is_lab or node in shown]

    def _sentence(self, step: int) -> str:
        name, sentences = self.schedule[step - 1], []
        if (
            step == self.last
            and self.execution.failure
            and not self.is_lab
            and (cause := self.shown[-1]) not in (0, step)
        ):
            # This sentence stands beside the verdict, and what came last was only tidying up.
            return f"The run ends. Step {cause}: {self._sentence(cause)}"
        for actor, some in groupby(self.deeds[step], key=lambda deed: deed.event.actor):
            deeds = list(some)
            if deeds[0].event.kind == "timeout":
                sentences.append(self._timeout(step, deeds.pop(0).event))
            if len(deeds) > _MOST_CLAUSES:
                kept = sorted(deeds, key=lambda deed: -deed.weight)[:_MOST_CLAUSES]
                deeds = [deed for deed in deeds if deed in kept]
            if deeds:
                who = self.cast.label_of(actor) or "A callback"
                *rest, final = (deed.clause for deed in deeds)
                joint = ", and " if len(rest) > 1 or any("," in c for c in rest) else " and "
                sentences.append(f"{who} {', '.join(rest)}{joint * bool(rest)}{final}.")
                sentences += dict.fromkeys(deed.remark for deed in deeds if deed.remark)
        return " ".join(sentences) or f"{self.cast.label(name)} {self._idle_deed(step)}."

    def _idle_deed(self, step: int) -> str:
        actor = self.actors.get(self.schedule[step - 1])
        if not actor:
            return "ends" if self.schedule[step - 1] in self.cast.owners else "runs"
        standing = actor.standing(step)
        if standing.state == "raised" or not standing.line:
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
        actor = self.actors.get(name)
        if name in self.cast.owners and self.cast.owners[name] is not actor:
            return True  # It is a task's timeout, or its thread.
        cancelled = [e.actor for e in self.events[step] if e.kind == "cancelled" and e.line]
        if not actor or actor in cancelled:
            return False
        return actor.standing(step - 1).state in ("sleep", "library")

    def victim(self, timeout: Event) -> Actor | None:
        cancels = (e.value for e in self.events[timeout.step] if e.kind == "cancel" and not e.actor)
        found: Actor | None = timeout.value or next(cancels, None)
        return found

    def _timeout(self, step: int, event: Event) -> str:
        if not (victim := self.victim(event)):
            calls = f", and calls {event.method}" * bool(event.method)
            return f"{self.cast.label(self.schedule[step - 1])} ends{calls}."
        line, function, *_ = victim.standing(step - 1)
        who = self.cast.label_of(victim) or "its task"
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
            owner = self.cast.owners.get(name)
            line = owner and owner.standing(step).line
            at = f", while {self.cast.label_of(owner)} waits at line {line.number}" if line else ""
            return f"{self.cast.label(name)} {'ends' if owner else 'runs'}{at}."
        line, _, _, state, _ = actor.standing(step)
        if not line:
            return f"{self.cast.label(name)} {'starts' if state == 'new' else 'goes on'}."
        verb = "wakes from its sleep at" if state == "sleep" else "goes on from"
        return f"{self.cast.label(name)} {verb} line {line.number}."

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
        if races and self.execution.failure and len(matter) > _MOST_STEPS_OF_A_RACE:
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
        names = {self.cast.lane_of(n, deed.event.actor) for n in steps for deed in self.deeds[n]}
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
                elif event.kind in ("cancel", "start") and event.line and event.actor and target:
                    if event.kind == "start" and event.actor is self.cast.main:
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
        lines = (deed.event.line for deed in self.deeds[step])
        return [*dict.fromkeys(line for line in lines if line and line in kept)]

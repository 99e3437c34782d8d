"""Where each task stands after each step: its line, its variables and its wait."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from statelab.core.words import counted
from statelab.programs.engine import Pending
from statelab.programs.listing import Block, Cursor, Listing
from statelab.programs.mistakes import Failure
from statelab.programs.plain.recording.deeds import FOR_EVER
from statelab.programs.plain.recording.memory import Node
from statelab.programs.plain.recording.recorder import Standing
from statelab.programs.plain.recording.story import Story

_MOST_AWAITED, _MOST_VARIABLES = 8, 8
_ENDS = {"finished": "finished", "cancelled": "cancelled", "raised": "raised an exception"}


class Standings:
    def __init__(self, story: Story) -> None:
        self._story, self._actors, self._memory = story, story.actors, story.memory

    def blocked(self, name: str, step: int) -> str:
        """As in "waits for lock, which worker(1) holds". Empty if only time has to pass."""
        standing = self._actors[name].standing(step)
        if standing.state == "tasks":
            if len(standing.awaited) > _MOST_AWAITED:
                return "waits for its tasks"
            others = [a for a in standing.awaited if a.standing(step).state not in _ENDS]
            return f"waits for {self._story.words.several(others)}" if others else ""
        if standing.awaited is None:
            return ""
        return self._story.words.waiting(standing.state, standing.awaited, self._story.holds[step])

    def pending(self, step: int) -> dict[str, Pending]:
        found = {}
        for name in filter(self._actors.__contains__, self._story.lanes):
            line, _, _, state, awaited = self._actors[name].standing(step)
            key = self._memory.name(awaited) if isinstance(awaited, Node) else ""
            if state == "tasks" and len(awaited) == 1:
                key = awaited[0].name
            found[name] = Pending(state, key, line, self.blocked(name, step))
        return found

    def variables(self, name: str, step: int) -> dict[str, str]:
        time, memory = self._story.times[step], self._memory
        shown = {}
        for variable, value in self._actors[name].standing(step).variables.items():
            has_lane = any(
                s.name == variable and s.at(time) is value for s in self._story.sharing.values
            )
            if has_lane or (text := memory.text(value, time)).lstrip("[({").startswith("<"):
                continue
            shown[variable] = text
            if isinstance(value, Node) and value.kind in ("list", "set", "dict"):
                same = (s.name for s in self._story.sharing.values if s.at(time) is value)
                if (other := next(same, variable)) != variable:
                    shown[variable] += f" (is {other})"
        return dict([*shown.items()][-_MOST_VARIABLES:])

    def plain_variables(self, name: str, step: int) -> dict[str, Any]:
        actor, time = self._actors.get(name), self._story.times[step]
        values = actor.standing(step).variables if actor else {}
        return {variable: self._memory.data(value, time) for variable, value in values.items()}

    def _cursor(self, name: str, step: int) -> Cursor:
        actor, variables = self._actors[name], self.variables(name, step)
        standing: Standing = actor.standing(step)
        if standing.state == "new":
            return Cursor("ready", None, {}, "has not started")
        if standing.state == "raised":
            is_assert = self._story.words.is_failing_assert(standing.line)
            return Cursor(
                "failed", standing.line, variables, "fails" if is_assert else _ENDS["raised"]
            )
        if standing.state in _ENDS or not standing.line:
            return Cursor("finished", None, variables, _ENDS.get(standing.state, "finished"))
        offers = self._story.execution.offers[step] if step < self._story.last else ()
        if name not in offers and (blocked := self.blocked(name, step)):
            return Cursor("blocked", standing.line, variables, blocked)
        verb = "sleeps" if standing.state == "sleep" else "waits"
        return Cursor("ready", standing.line, variables, f"{verb} at line {standing.line.number}")

    @cached_property
    def code(self) -> Mapping[str, Sequence[Block]]:
        """Tasks of one function share a listing, which has all that any of them ran."""
        names = [n for n in self._actors if self._story.is_lab or n in self._story.lanes] or [
            *self._actors
        ][:1]
        names.sort(key=lambda name: self._actors[name] is self._story.cast.main)
        actors = [self._actors[name] for name in names if self._actors[name].functions]
        kin: dict[int, dict[int, Block]] = defaultdict(dict)
        for actor in actors:
            own = kin[next(iter(actor.functions))]
            own |= {key: function.lines for key, function in actor.functions.items()}
        late = (
            e.site.function
            for e in self._story.events[-1]
            if e.site and e in self._story.sharing.of
        )
        for function in late if actors else ():
            if not function.name:  # It is a top-level statement, such as the last assert.
                kin[next(iter(actors[-1].functions))][id(function)] = function.lines
        return {a.name: _outermost(kin[next(iter(a.functions))].values()) for a in actors}

    def listing(self) -> Listing:
        steps = range(self._story.last + 1)
        return Listing(self.code, [{a: self._cursor(a, n) for a in self.code} for n in steps])

    def code_text(self) -> str:
        blocks = _outermost(block for blocks in self.code.values() for block in blocks)
        ordered = sorted(blocks, key=lambda block: next(iter(block)))
        return "\n\n\n".join("\n".join(block.values()) for block in ordered) + "\n"

    def deadlock(self, failure: Failure) -> Failure:
        """Says who waits for what."""
        stuck = [(n, a.standing(self._story.last)) for n, a in self._actors.items()]
        stuck = [(n, s) for n, s in stuck if s.line and s.state not in _ENDS]
        stuck = [(n, s) for n, s in stuck if s.state != "tasks"] or stuck
        label, last = self._story.cast.label, self._story.last
        waits = [
            f"At line {s.line.number}, {label(name)} {self.blocked(name, last) or FOR_EVER}."
            for name, s in stuck[:4]
            if s.line
        ]
        more = [f"{counted(len(stuck) - 4, 'other task')} cannot move."] if stuck[4:] else []
        line = stuck[0][1].line if stuck else None
        return failure._replace(message=" ".join([failure.message, *waits, *more]), line=line)


def _outermost(blocks: Iterable[Block]) -> list[Block]:
    """A function that is defined inside another is shown there."""
    unique = list({next(iter(block)): block for block in blocks if block}.items())
    return [b for first, b in unique if not any(first in o and o is not b for _, o in unique)]

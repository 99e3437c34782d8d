"""Who sent each of a stream's state events, and what they could have seen."""

from collections import Counter
from typing import Literal, NamedTuple

from statelab.core.jsontext import JsonObject
from statelab.traces.evidence import FREE, Relation, Sight
from statelab.traces.marks import Writer
from statelab.traces.values import as_text, member
from statelab.traces.words import brief

#: People see the state on their screen, so they mean to replace what they replace.
_PEOPLE = {"client", "human", "person", "ui", "user", "you"}

#: An "edit" is an input that differs from the state that the run before left.
Means = Literal["input", "edit", "snapshot", "delta", "tested"]


class Sent(NamedTuple):
    means: Means
    #: The model turn, if that turn has parallel tool calls. Any of them may be the sender.
    turn: int = 0


def relate(earlier: Writer, later: Writer) -> Relation:
    first, second = earlier.place, later.place
    whole = second.means == "snapshot"
    how = " with a snapshot" if whole else " with no test"
    by_person = earlier.name.casefold() in _PEOPLE and first.means != "input"
    if later.name.casefold() in _PEOPLE:
        return FREE
    if earlier.run != later.run:
        return Relation(Sight.COPIED, "lost_edit", how) if by_person and whole else FREE
    if second.means == "tested":
        unseen = by_person and first.means != "edit"
        return Relation(Sight.UNSURE, "lost_edit", " after testing it") if unseen else FREE
    if whole and first.turn and first.turn == second.turn:
        return Relation(Sight.COPIED, "parallel_tools", " during parallel calls")
    if earlier.name == later.name:
        own_delta = whole and first.means != "snapshot"
        return Relation(Sight.COPIED, "lost_edit", how) if own_delta else FREE
    both_subagents = not {earlier.name, later.name} & {"agent", "client"}
    if first.means in ("input", "snapshot") and not both_subagents:
        return Relation(Sight.COPIED if whole else Sight.SAW, "lost_edit", how)
    return Relation(Sight.UNSURE, "lost_edit", how)


class Authors:
    def __init__(self) -> None:
        self._run = 0
        self.running = False
        #: The name of each subagent, by id.
        self._subagents: dict[str, str] = {}
        self._names: Counter[str] = Counter()
        #: The tool calls of one model turn, by id, and whether one of them has its result.
        self._calls: dict[str, str] = {}
        self._answered = False
        self._turn = 0
        #: The steps that have begun since the latest write.
        self._steps: list[str] = []

    def follow(self, kind: str, event: JsonObject) -> None:
        call = as_text(member(event, "tool_call_id"))
        if kind in ("RUN_STARTED", "RUN_FINISHED", "RUN_ERROR"):
            # An edit between two runs belongs to the second, which may erase it.
            self._run += self.running
            self.running = kind == "RUN_STARTED"
            self._calls, self._answered, self._steps = {}, False, []
        elif kind == "SUBAGENT_STARTED" and (run := as_text(member(event, "subagent_run_id"))):
            self._names[name := brief(as_text(event.get("name")))] += 1
            self._subagents[run] = name + f" {self._names[name]}" * (self._names[name] > 1)
        elif kind == "TOOL_CALL_RESULT" and call in self._calls:
            self._answered = True
        elif kind == "STEP_STARTED":
            self._steps.append(as_text(member(event, "step_name")))
        elif kind in ("TOOL_CALL_START", "TOOL_CALL_CHUNK", "TEXT_MESSAGE_START"):
            if self._answered:
                self._calls, self._answered = {}, False
            self._turn += not self._calls
            if call and call not in self._calls:
                tool = as_text(member(event, "tool_call_name")) or "tool"
                self._calls[call] = f"{brief(tool)} {len(self._calls) + 1}"

    def overlapping(self) -> list[str]:
        """The parallel calls or steps that the latest write may come from. Ask once per write."""
        steps, self._steps = self._steps, []
        if len(self._calls) > 1:
            return list(self._calls.values())
        # The stream has one step open at a time, so parallel nodes seem to start again and again.
        return steps if 1 < len(set(steps)) < len(steps) else []

    def client(self, means: Means) -> Writer:
        return Writer("client", self._run, Sent(means))

    def of(self, event: JsonObject, means: Means) -> Writer:
        subagent = self._subagents.get(as_text(member(event, "subagent_run_id")), "")
        sender = brief(as_text(member(event, "metadata", "author"))) or subagent or "agent"
        turn = self._turn if sender == "agent" and len(self._calls) > 1 else 0
        return Writer(sender, self._run, Sent(means, turn))

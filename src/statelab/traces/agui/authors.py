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
    sender: str
    #: Shared by the tool calls or the subagents that ran side by side.
    team: str = ""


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
        return Relation(Sight.TESTED, "lost_edit", " after testing it") if unseen else FREE
    if first.team and first.team == second.team:
        if earlier.name != later.name and "agent" not in (earlier.name, later.name):
            return Relation(Sight.UNSURE, "parallel_tools", " in a parallel call")
        if whole and first.sender == "agent":  # The stream does not say which call sent it.
            return Relation(Sight.COPIED, "parallel_tools", " during parallel calls")
    # A tool call and the agent that made it take turns.
    if first.sender == second.sender:
        own_delta = whole and first.means != "snapshot"
        return Relation(Sight.COPIED, "lost_edit", how) if own_delta else FREE
    if first.means in ("input", "snapshot"):
        return Relation(Sight.COPIED if whole else Sight.SAW, "lost_edit", how)
    return Relation(Sight.UNSURE, "lost_edit", how)


class Authors:
    def __init__(self) -> None:
        self._run = 0
        self.running = False
        #: The name of each subagent that is at work, by id. Those that overlap are one team.
        self._subagents: dict[str, str] = {}
        self._team = 0
        self._names: Counter[tuple[int, str]] = Counter()
        #: The tool calls of one model turn, by id, and the latest of them to give its result.
        self._calls: dict[str, str] = {}
        self._answered = ""
        self._turn = 0
        #: Since the latest write, the tool calls that have ended and the steps that have begun.
        self._ended: list[str] = []
        self._steps: list[str] = []

    def follow(self, kind: str, event: JsonObject) -> None:
        call = as_text(member(event, "tool_call_id"))
        if kind in ("RUN_STARTED", "RUN_FINISHED", "RUN_ERROR"):
            # An edit between two runs belongs to the second, which may erase it.
            self._run += self.running
            self.running = kind == "RUN_STARTED"
            self._calls, self._answered, self._ended, self._steps = {}, "", [], []
        elif kind.startswith("SUBAGENT_") and (run := as_text(member(event, "subagent_run_id"))):
            self._subagents.pop(run, None)
            if kind == "SUBAGENT_STARTED":
                self._team += not self._subagents
                self._names[self._team, name := brief(as_text(event.get("name")))] += 1
                number = self._names[self._team, name]
                self._subagents[run] = name + f" {number}" * (number > 1)
        elif kind == "TOOL_CALL_RESULT" and call in self._calls:
            self._answered = call
            self._ended += [self._calls[call]] * (len(self._calls) > 1)
        elif kind == "STEP_STARTED":
            self._steps.append(as_text(member(event, "step_name")))
        elif kind in ("TOOL_CALL_START", "TOOL_CALL_CHUNK", "TEXT_MESSAGE_START"):
            if self._answered:
                self._calls, self._answered = {}, ""
            self._turn += not self._calls
            if call and call not in self._calls:
                tool = as_text(member(event, "tool_call_name")) or "tool"
                self._calls[call] = f"{brief(tool)} {len(self._calls) + 1}"

    def merged(self, kind: str) -> list[str]:
        """The parallel calls or steps whose writes this one event stands for, if it is a write."""
        if not kind.startswith("STATE_"):
            return []
        ended, steps, self._ended, self._steps = self._ended, self._steps, [], []
        if len(self._calls) > 1 and not self._answered:
            ended = list(self._calls.values())
        # The stream has one step open at a time, so parallel nodes seem to start again and again.
        return ended if len(ended) > 1 else steps if 1 < len(set(steps)) < len(steps) else []

    def client(self, means: Means) -> Writer:
        return Writer("client", self._run, Sent(means, "client"))

    def of(self, event: JsonObject, means: Means) -> Writer:
        subagent = self._subagents.get(as_text(member(event, "subagent_run_id")), "")
        name = sender = brief(as_text(member(event, "metadata", "author"))) or subagent or "agent"
        team = f"subagents {self._team}" if subagent else ""
        if sender == "agent" and len(self._calls) > 1:
            name, team = self._calls.get(self._answered, name), f"calls {self._turn}"
        return Writer(name, self._run, Sent(means, sender, team), f"{sender} {means}")

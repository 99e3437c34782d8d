"""Who sent each of a stream's state events, and what they could have seen."""

from typing import Literal, NamedTuple

from statelab.core.jsontext import JsonObject
from statelab.traces.evidence import FREE, Relation, Sight
from statelab.traces.marks import Writer
from statelab.traces.values import as_text, brief, member

#: They see the state on their screen, so what they replace is meant.
_PEOPLE = {"client", "human", "person", "ui", "user", "you"}

Means = Literal["input", "snapshot", "delta", "tested"]


class Sent(NamedTuple):
    means: Means
    sender: str
    #: The number of its set of parallel tool calls, or 0.
    calls: int = 0


def relate(earlier: Writer, later: Writer) -> Relation:
    whole = later.place.means == "snapshot"
    if earlier.run != later.run or later.name.casefold() in _PEOPLE:
        return FREE
    if later.place.means == "tested":
        theirs = earlier.name.casefold() in _PEOPLE and earlier.place.means != "input"
        return Relation(Sight.TESTED, "lost_edit", " after testing it") if theirs else FREE
    if earlier.name != later.name and earlier.place.calls == later.place.calls > 0:
        return Relation(Sight.UNSURE, "parallel_tools", " in a parallel call")
    how = " with a snapshot" if whole else " with no test"
    # A tool call and the agent that made it take turns.
    if earlier.place.sender == later.place.sender:
        own_delta = whole and earlier.place.means != "snapshot"
        return Relation(Sight.COPIED, "lost_edit", how) if own_delta else FREE
    if earlier.place.means in ("input", "snapshot"):
        return Relation(Sight.COPIED if whole else Sight.SAW, "lost_edit", how)
    return Relation(Sight.UNSURE, "lost_edit", how)


class Authors:
    def __init__(self) -> None:
        self._run = 0
        self._running = False
        self._subagents: dict[str, str] = {}
        #: The tool calls of one model turn, by id, and the latest of them to give its result.
        self._calls: dict[str, str] = {}
        self._answered = ""
        self._turn = 0

    def follow(self, kind: str, event: JsonObject) -> None:
        call = as_text(member(event, "tool_call_id"))
        if kind in ("RUN_STARTED", "RUN_FINISHED", "RUN_ERROR"):
            # An edit between two runs is the second one's to lose.
            self._run += self._running
            self._running = kind == "RUN_STARTED"
            self._calls, self._answered = {}, ""
        elif kind == "SUBAGENT_STARTED" and (run := as_text(member(event, "subagent_run_id"))):
            self._subagents[run] = as_text(event.get("name"))
        elif kind == "TOOL_CALL_RESULT" and call in self._calls:
            self._answered = call
        elif kind in ("TOOL_CALL_START", "TOOL_CALL_CHUNK", "TEXT_MESSAGE_START"):
            if self._answered:
                self._calls, self._answered = {}, ""
            self._turn += not self._calls
            if call and call not in self._calls:
                tool = as_text(member(event, "tool_call_name")) or "tool"
                self._calls[call] = f"{brief(tool)} {len(self._calls) + 1}"

    def client(self) -> Writer:
        return Writer("client", self._run, Sent("input", "client"))

    def of(self, event: JsonObject, means: Means) -> Writer:
        subagent = self._subagents.get(as_text(member(event, "subagent_run_id")))
        named = brief(as_text(member(event, "metadata", "author")) or subagent or "")
        sent = Sent(means, named or "agent")
        name = sent.sender
        if not named and self._answered and len(self._calls) > 1:
            name, sent = self._calls[self._answered], sent._replace(calls=self._turn)
        return Writer(name, self._run, sent, f"{sent.sender} {means}")

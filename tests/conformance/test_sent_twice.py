"""LangGraph, stopped wherever the lab's agent can stop, sends what the lab sends."""

import json
import operator
from itertools import count
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage
from langchain_core.tools import InjectedToolCallId, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, interrupt

from statelab.authoring.catalog import BUILT_IN
from statelab.core.runner import play, set_up
from tests.conformance.lesson_code import load
from tests.conformance.recordings.langgraph_threads import THREAD, history
from tests.conformance.schedules import schedules
from tests.conformance.tally import check_inspector

DESIGNS = [
    {},
    {"design": "checkpoint_before"},
    {"design": "idempotency_key"},
    {"design": "idempotency_key", "key": "per_attempt"},
    {"interrupt": "after_send"},
    {"interrupt": "before_send"},
]
lesson = load("labs/sent-twice/code/langgraph_receipt.py")


class Crash(BaseException):
    """Like the end of a process, it is no error that a node or the graph handles."""


class MailService:
    def __init__(self):
        self.inbox, self.keys = [], set()

    def send(self, email, key=None):
        if key is None or key not in self.keys:
            self.inbox.append(email)
        self.keys.add(key)


class Sent(TypedDict):
    done: Annotated[list, operator.add]


class Agent:
    """A node for each email. The schedule says only when to crash: LangGraph picks what runs."""

    def __init__(self, params):
        self.params = params
        graph, emails = StateGraph(Sent), ["receipt", "ticket", "survey"][: params.emails]
        nodes = [(email, self.node_for(email)) for email in emails]
        graph.add_sequence([*nodes, ("finish", lambda _: self.step("finish"))])
        self.graph = graph.add_edge(START, emails[0])

    def node_for(self, email):
        def node(_):
            params = self.params
            if self.store.get(("sent",), email):
                return {"done": [email]}
            self.step("draft")
            keys = {"per_email": email, "per_attempt": next(self.calls)}
            if params.design == "checkpoint_before":
                # A graph cannot checkpoint inside a node, so this design keeps its own record.
                self.step("save")
                self.store.put(("sent",), email, {})
            self.ask_if("before_send")
            self.step("send")
            self.mail.send(email, keys[params.key] if params.design == "idempotency_key" else None)
            self.ask_if("after_send")
            if params.design != "checkpoint_before":
                self.step("save")
            return {"done": [email]}

        return node

    def ask_if(self, place):
        if self.params.interrupt == place:
            self.step("interrupt")
            interrupt("Go on?")

    def step(self, action):
        """Note each step, with the inbox as it begins."""
        crashes = self.schedule[len(self.steps)] == "crash"
        self.steps.append(("crash" if crashes else action, [*self.mail.inbox]))
        if crashes:
            raise Crash

    def run(self, schedule):
        self.schedule, self.steps, self.calls = schedule, [], count()
        self.mail, self.store = MailService(), InMemoryStore()
        self.app, given = self.graph.compile(checkpointer=InMemorySaver()), {"done": []}
        while True:
            try:
                if self.steps:
                    self.step("resume")
                sending, given = given, None
                if "__interrupt__" not in self.app.invoke(sending, THREAD, durability="sync"):
                    return self.steps
                given = Command(resume="yes")
            except Crash:
                pass


def lab_with(params):
    return set_up(BUILT_IN.lab("sent-twice"), params)


@pytest.mark.parametrize(
    "params",
    [*(design | {"emails": 2} for design in DESIGNS), *(d | {"crashes": 2} for d in DESIGNS[:4])],
    ids=str,
)
def test_every_schedule_takes_the_same_steps_and_sends_the_same_emails(params):
    lab, plain = lab_with(params), {"resend": "send", "go_on": "interrupt"}
    agent = Agent(lab.params)
    for schedule in schedules(lab):
        run = play(lab, schedule)
        assert agent.run(schedule) == [
            (plain.get(step.action, step.action), lab.snapshot(run.before(step))["inbox"])
            for step in run.steps
        ], schedule


def test_the_inspector_sees_no_lost_write_because_an_email_is_not_state():
    dumps = []
    for lab in map(lab_with, DESIGNS):
        agent = Agent(lab.params)
        agent.run(play(lab).schedule)
        dumps.append((json.dumps(history(agent.app)), False))
    check_inspector("Sent twice, LangGraph", dumps)


def test_the_lessons_fix_sends_one_after_an_interrupt_a_crash_and_an_earlier_checkpoint():
    mail, calls = MailService(), []

    def send_and_crash_once(email, key):
        mail.send(email, key)
        calls.append((key, email))
        if len(calls) == 1:
            raise Crash

    drafts = count(1)
    app = lesson.sent_once(lambda _: f"Draft {next(drafts)}", send_and_crash_once)
    app.invoke({"number": 42}, THREAD)
    assert calls == []
    with pytest.raises(Crash):
        app.invoke(Command(resume=True), THREAD)
    app.invoke(None, THREAD)
    app.invoke(None, next(s for s in app.get_state_history(THREAD) if "send" in s.next).config)
    assert (calls, mail.inbox) == ([("42/receipt", "Draft 1")] * 3, ["Draft 1"])


def test_a_tool_calls_id_is_the_same_on_a_resume_if_an_earlier_node_saved_it():
    numbers, keys = count(1), []

    def model(_):
        call = {"name": "send", "args": {}, "id": f"call-{next(numbers)}"}
        return {"messages": [AIMessage("", tool_calls=[call])]}

    @tool
    def send(call: Annotated[str, InjectedToolCallId]):
        """Send the receipt."""
        keys.append(call)
        return interrupt("Go on?")

    graph = StateGraph(MessagesState).add_sequence([model, ToolNode([send])])
    app = graph.add_edge(START, "model").compile(checkpointer=InMemorySaver())
    app.invoke({"messages": []}, THREAD)
    app.invoke(Command(resume="yes"), THREAD)
    assert keys == ["call-1", "call-1"]

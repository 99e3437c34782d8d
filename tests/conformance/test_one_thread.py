"""Concurrent `ainvoke` calls on one LangGraph thread, driven through the lab's schedules."""

import asyncio
from functools import cache

import pytest
from langchain_core.messages import AIMessage
from pydantic_core import to_json

import statelab
from statelab.authoring.catalog import BUILT_IN
from statelab.core.runner import set_up
from tests.conformance.lesson_code import load
from tests.conformance.schedules import schedules
from tests.conformance.tally import check_inspector

code = load("labs/one-thread/code/langgraph_thread.py")
DESIGNS = ("unguarded", "reject", "enqueue")
SUMMARISERS = {
    "none": {},
    "plain": {"summariser": True},
    "conditional": {"summariser": True, "conditional": True},
}


async def pause():
    """Let other tasks run, whatever the machine's speed."""
    for _ in range(20):
        await asyncio.sleep(0)


async def answer(messages):
    await pause()
    return AIMessage(messages[-1].content.replace("Q", "A"))


async def summary(messages):
    await pause()
    return AIMessage(f"[{' '.join(message.content for message in messages)}]")


def thread_of(graph):
    return [message.content for message in graph.get_state(code.THREAD).values.get("messages", [])]


class Chat:
    """The lesson's code, stopped before each of the lab's steps."""

    def __init__(self, params, durability):
        self.params, self.durability = params, durability
        self.graph, self.turn, self.refused = code.build(self.answer), asyncio.Lock(), []
        self.stopped = asyncio.Queue()
        self.go = {actor: asyncio.Queue() for actor in ("Q1", "Q2", "summariser")}

    async def stop(self, actor):
        self.stopped.put_nowait(actor)
        await self.go[actor].get()

    async def answer(self, messages):
        question = messages[-1].content
        await self.stop(question)  # Before it thinks.
        await self.stop(question)  # Before it saves.
        return AIMessage(question.replace("Q", "A"))

    async def summary(self, messages):
        await self.stop("summariser")
        await self.stop("summariser")
        return await summary(messages)

    async def ainvoke(self, given, config):
        [question] = given["messages"]
        await self.stop(question)
        await self.graph.ainvoke(given, config, durability=self.durability)
        if self.params["design"] != "unguarded":
            await self.stop(question)  # Before it lets the next run in.

    async def ask(self, question):
        if self.params["design"] == "unguarded":
            return await code.run(self, question)
        await self.stop(question)
        try:
            await getattr(code, self.params["design"])(self, question, self.turn)
        except code.ThreadBusyError:
            await self.stop(question)
            self.refused.append(question)

    async def summarise(self):
        await self.stop("summariser")
        if self.params.get("conditional"):
            # Nothing else moves within a step, so it needs no share in the runs' lock.
            await code.summarise_if_unchanged(self.graph, self.summary, asyncio.Lock())
        else:
            await code.summarise(self.graph, self.summary)

    async def follow(self, schedule):
        """The thread after each step."""
        actors = [self.ask("Q1"), self.ask("Q2")]
        actors += [self.summarise()] if self.params.get("summariser") else []
        threads = []
        async with asyncio.timeout(60), asyncio.TaskGroup() as group:
            for actor in actors:
                group.create_task(actor).add_done_callback(self.stopped.put_nowait)
                await self.stopped.get()
            for actor in schedule:
                self.go[{"first": "Q1", "second": "Q2"}.get(actor, actor)].put_nowait(None)
                await self.stopped.get()
                await pause()  # By default, a graph saves in the background.
                threads.append(thread_of(self.graph))
        return threads


def distinct_runs(params):
    """One run for each order of the loads and writes of the thread."""
    lab, found = set_up(BUILT_IN.lab("one-thread"), params), {}
    for schedule in schedules(lab):
        state, order = lab.initial(), []
        for actor in schedule:
            order += [actor] * (lab.pending(state)[actor].key == "thread")
            state = lab.step(state, actor)
        found.setdefault(tuple(order), schedule)
    return [statelab.run("one-thread", params, schedule=list(each)) for each in found.values()]


@cache
def followed(design, summariser, durability):
    params = {"design": design, **SUMMARISERS[summariser]}
    chats = [(replay, Chat(params, durability)) for replay in distinct_runs(params)]
    return [(replay, chat, asyncio.run(chat.follow(replay.schedule))) for replay, chat in chats]


@pytest.mark.parametrize("summariser", SUMMARISERS)
@pytest.mark.parametrize("design", DESIGNS)
def test_a_graph_that_saves_on_exit_has_the_labs_thread_at_every_step(design, summariser):
    for replay, chat, threads in followed(design, summariser, "exit"):
        assert threads == [step.state["thread"] for step in replay.steps], replay.schedule
        assert chat.refused == replay.steps[-1].state.get("refused", [])


@pytest.mark.parametrize("design", DESIGNS)
def test_a_graph_that_saves_every_step_loses_messages_in_the_same_schedules(design):
    for replay, chat, threads in followed(design, "none", None):
        lost = len(threads[-1]) + 2 * len(chat.refused) < 4
        assert lost == (replay.outcome.verdict == "messages_lost"), replay.schedule


def test_it_can_then_keep_a_question_and_lose_only_the_answer():
    chat = Chat({"design": "unguarded"}, None)
    assert asyncio.run(chat.follow(["first", "second"] * 3))[-1] == ["Q1", "Q2", "A2"]


def test_two_calls_at_once_fork_the_thread_and_the_history_has_both_branches():
    graph = code.build(answer)
    asyncio.run(code.two_at_once(graph))
    assert thread_of(graph) in (["Q1", "A1"], ["Q2", "A2"])
    history = graph.get_state_history(code.THREAD)
    assert {m.content for past in history for m in past.values["messages"]} >= {"A1", "A2"}


@pytest.mark.parametrize(
    ("guard", "thread", "errors"),
    [("enqueue", "Q1 A1 Q2 A2", []), ("reject", "Q1 A1", [code.ThreadBusyError])],
)
def test_a_lock_keeps_two_calls_apart(guard, thread, errors):
    async def both(graph, turn):
        calls = (getattr(code, guard)(graph, question, turn) for question in ("Q1", "Q2"))
        return await asyncio.gather(*calls, return_exceptions=True)

    graph = code.build(answer)
    raised = [type(error) for error in asyncio.run(both(graph, asyncio.Lock())) if error]
    assert (thread_of(graph), raised) == (thread.split(), errors)


def test_a_summariser_that_shares_the_lock_waits_for_a_run_and_then_gives_up():
    async def overlap(graph, turn):
        await code.enqueue(graph, "Q1", turn)
        await asyncio.gather(
            code.summarise_if_unchanged(graph, summary, turn), code.enqueue(graph, "Q2", turn)
        )
        assert thread_of(graph) == ["Q1", "A1", "Q2", "A2"]
        await code.summarise_if_unchanged(graph, summary, turn)
        assert thread_of(graph) == ["[Q1 A1 Q2 A2]"]

    asyncio.run(overlap(code.build(answer), asyncio.Lock()))


def test_the_inspector_gives_no_false_verdict():
    def dump(chat):
        return to_json(list(chat.graph.get_state_history(code.THREAD)), fallback=str)

    runs = [
        (dump(chat), replay.outcome.verdict == "messages_lost")
        for design in DESIGNS
        for durability in ("exit", None)
        for replay, chat, _ in followed(design, "none", durability)
    ]
    check_inspector("One thread, LangGraph", runs)

"""Faults that people report on LangGraph, and correct graphs that look like them."""

import asyncio
import math
import operator
from contextlib import suppress
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage, RemoveMessage, ToolMessage
from langchain_core.tools import InjectedToolCallId, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph, add_messages
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, Overwrite, interrupt
from pydantic_core import to_json

from tests.conformance.recordings.langgraph_threads import Added, Plain, chain, history, ran
from tests.traces.dumps import inspected, verdict

THREAD = {"configurable": {"thread_id": "thread"}}


def last(_, new):
    return new


def highest(old, new):
    return max(old, new) if old else new


def highest_of_each(old, new):
    return old | {key: highest(old.get(key), value) for key, value in new.items()}


def deleting(old, new):
    return {key: value for key, value in (old | new).items() if value is not None}


def deep(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: deep(old.get(key), value) for key, value in new.items()}


def best(old, new):
    return max(old, new, key=lambda draft: draft.get("score", 0))


def best_of_each(old, new):
    return old | {key: best(old.get(key, {}), draft) for key, draft in new.items()}


def draft(score):
    return {"score": score, "text": f"Draft {score}"}


def file(text, second):
    return {"/plan": {"content": text, "modified_at": f"2026-01-01T00:00:0{second}"}}


def side_by_side(reducer, start, *values):
    graph = StateGraph(TypedDict("State", {"k": Annotated[type(start), reducer]}))
    for name, value in zip("abc", values, strict=False):
        graph.add_node(name, lambda _, value=value: {"k": value}).add_edge(START, name)
    return ran(graph.compile(checkpointer=InMemorySaver()), {"k": start})


def message(text):
    return [AIMessage(text, id="1")]


@pytest.mark.parametrize(
    ("reducer", "start", "values", "expected"),
    [
        (operator.or_, {"x": 0, "y": 0}, [{"x": 2}, {"x": 1}], "warning"),
        (operator.or_, {"x": 0, "y": 0}, [{"x": 1}, {"x": 2}], "warning"),
        (operator.or_, {"x": 0}, [{"x": 1}, {"x": 1}], "inconclusive"),
        (operator.or_, {"x": 0}, [{"x": 1}, {"x": 1, "y": "b"}], "inconclusive"),
        (highest_of_each, {"x": 1}, [{"x": 7, "y": 1}, {"x": 3, "y": 9}], "warning"),
        (highest_of_each, {}, [{"x": "2026-02-01"}, {"x": "2026-01-01"}], "warning"),
        (deleting, {"x": "a", "y": "b"}, [{"x": "edited"}, {"x": None}], "warning"),
        (deleting, {"x": "a", "y": "b"}, [{"y": "edited"}, {"x": None}], "warning"),
        (operator.or_, {"x": 0, "y": 0}, [{"x": 1}, {"y": 2}], "green"),
        (operator.or_, {"x": 0, "y": 0}, [{"x": 1, "y": 0}, {"x": 0, "y": 2}], "warning"),
        (operator.or_, {"x": 0, "y": 0}, [{"x": 0, "y": 0}, {"x": 0, "y": 2}], "green"),
        (operator.or_, {"x": "a", "y": "b"}, [{"x": None}, {"x": "a", "y": "c"}], "warning"),
        (operator.or_, {}, [{"in": {"x": 1}}, {"in": {"y": 2}}], "warning"),
        (operator.or_, {"y": 0}, [{"x": ["A"]}, {"z": 1}, {"x": ["C"]}], "warning"),
        (deep, {}, [{"in": {"x": 1}}, {"in": {"y": 2}}], "green"),
        (deep, {"in": {"y": 0}}, [{"in": {"at": {"x": "A"}}}, {"in": {"at": {"x": "B"}}}], "error"),
        (operator.or_, {"y": 0}, [{"x": "approved"}, {"x": "not approved"}], "error"),
        (last, "", ["approved", "not approved"], "warning"),
        (last, "", ["10", "100"], "warning"),
        (last, "", ["approved", "approved, with changes"], "warning"),
        (last, False, [True, False], "warning"),
        (operator.or_, {"x": ["p", "q"]}, [{"x": ["q"]}, {"x": ["p", "q", "r"]}], "warning"),
        (lambda old, new: (old + new)[-2:], [], [["a", "b"], ["c"]], "inconclusive"),
        (lambda old, new: max(old, new, key=len), "", ["longest", "z", "a"], "warning"),
        (add_messages, message("Draft"), [message("A"), [RemoveMessage("1")]], "warning"),
        (add_messages, message("Draft"), [[AIMessage("A")], [RemoveMessage("1")]], "green"),
        (best, {}, [draft(1), draft(5)], "warning"),
        (best_of_each, {"y": draft(2)}, [{"x": draft(1)}, {"x": draft(5)}], "warning"),
        (operator.or_, {}, [file("A", 1), file("B", 2)], "warning"),
        (operator.or_, {"y": 0}, [file("A", 1), file("B", 2)], "error"),
        (add_messages, [AIMessage("Hi", id="0")], [message("A"), message("B")], "error"),
        (last, "1.0", ["1.9", "1.10"], "warning"),
        (lambda _, new: new.lower(), "", ["Yes", "No"], "inconclusive"),
        (last, "draft", ["", "final"], "warning"),
        (operator.or_, {}, [{"x": ""}, {"x": "B"}], "warning"),
        (deleting, {"x": "a", "y": "b"}, [{"x": None}, {"x": "edited"}], "warning"),
        (last, ["s"], [["s", "x"], ["s", "x"]], "inconclusive"),
        (last, ["p", "q"], [[], ["p", "q", "r"]], "warning"),
        (operator.or_, {"seats": 1}, [{"seats": 0}, {"seats": 0}], "inconclusive"),
        (operator.or_, {}, [{"lang": "en", "a": "A"}, {"lang": "en", "b": "B"}], "inconclusive"),
        (operator.or_, {"s": 1}, [{"a": "A"}, Overwrite({"b": "B"})], "error"),
        (add_messages, [], [message("A"), [RemoveMessage("__remove_all__")]], "error"),
        (last, 0, [1, 1], "inconclusive"),
        (last, 0, [5, 3], "warning"),
        (highest, "", ["2026-02-01", "2026-01-01"], "warning"),
        (highest, 0, [3, 5], "warning"),
        (operator.add, 0, [1, 1], "green"),
        (operator.add, "", ["A", "B"], "green"),
        (operator.or_, False, [True, False], "green"),
        (add_messages, message("Draft"), [message("A"), message("B")], "warning"),
        (add_messages, [], [{"role": "ai", "content": c, "id": "1"} for c in "AB"], "error"),
        (add_messages, message("Draft"), [message("Draft"), message("B")], "green"),
        (add_messages, message("Draft"), [[AIMessage("A")], [AIMessage("B")]], "green"),
    ],
)
def test_two_writes_in_one_step(reducer, start, values, expected):
    assert verdict(inspected(history(side_by_side(reducer, start, *values)))) == expected


@pytest.mark.parametrize(("names", "expected"), [("xx", "error"), ("xy", "green")])
def test_parallel_calls_in_one_tool_node(names, expected):
    class State(MessagesState):
        files: Annotated[dict, operator.or_]

    @tool(description="Saves a file.")
    def save(name: str, call: Annotated[str, InjectedToolCallId]):
        reply = ToolMessage("saved", tool_call_id=call)
        return Command(update={"files": {name: f"by {call}"}, "messages": [reply]})

    calls = [{"name": "save", "args": {"name": n}, "id": f"c{i}"} for i, n in enumerate(names)]
    graph = ran(
        chain(State, tools=ToolNode([save])),
        {"messages": [AIMessage("", tool_calls=calls)], "files": {"old": ""}},
    )
    assert verdict(inspected(history(graph))) == expected


def during_a_run(intrude, *, earlier=True, **options):
    """The history of a thread on which something else happens while a node is at work."""

    async def work(state):
        if state["items"][-1] == "slow":
            started.set()
            await finish.wait()
        return {"items": [f"re: {state['items'][-1]}"]}

    async def both():
        if earlier:
            await graph.ainvoke({"items": ["hello"]}, THREAD, **options)
        slow = asyncio.create_task(graph.ainvoke({"items": ["slow"]}, THREAD, **options))
        await started.wait()
        await intrude(graph)
        finish.set()
        await slow

    started, finish = asyncio.Event(), asyncio.Event()
    graph, options = chain(Added, work=work), {"durability": "sync"} | options
    asyncio.run(both())
    return inspected(history(graph))


def second_run(graph):
    return graph.ainvoke({"items": ["quick"]}, THREAD)


@pytest.mark.parametrize("earlier", [True, False])
def test_a_whole_run_inside_another(earlier):
    [finding] = during_a_run(second_run, earlier=earlier).findings
    assert (finding.severity, finding.lost) == ("error", ["quick", "re: quick"])


def test_an_edit_during_a_run():
    inspection = during_a_run(lambda graph: graph.aupdate_state(THREAD, {"items": ["edit"]}))
    [finding] = inspection.findings
    assert (finding.actors, finding.lost) == (("update_state", "run 2"), ["edit"])
    assert "rewind" not in [step.action for step in inspection.steps]


def test_two_runs_at_once_on_a_new_thread():
    async def work(_):
        await asyncio.sleep(0.02)
        return {}

    async def both():
        await asyncio.gather(*(graph.ainvoke({"items": [text]}, THREAD) for text in "AB"))

    graph = chain(Added, work=work)
    asyncio.run(both())
    assert verdict(inspected(history(graph))) == "error"


@pytest.mark.parametrize("earlier", [True, False])
def test_two_runs_that_save_only_at_their_exit(earlier):
    assert verdict(during_a_run(second_run, earlier=earlier, durability="exit")) == "inconclusive"


@pytest.mark.parametrize(
    ("resume_from", "expected"), [("the edit", "green"), ("the pause", "inconclusive")]
)
def test_an_edit_at_a_pause(resume_from, expected):
    graph = ran(chain(Added, ask=lambda _: {"items": [interrupt("?")]}), {"items": ["a"]})
    paused = graph.get_state(THREAD).config
    graph.update_state(THREAD, {"items": ["edit"]})
    graph.invoke(Command(resume="yes"), THREAD if resume_from == "the edit" else paused)
    assert verdict(inspected(history(graph))) == expected


@pytest.mark.parametrize(
    "write", [lambda items: ["think", "act"], lambda items: [*items, f"turn {len(items)}"]]
)
def test_a_node_that_repeats_its_own_items_in_later_turns(write):
    graph = chain(Added, log=lambda state: {"items": write(state["items"])})
    assert verdict(inspected(history(ran(graph, *[{"items": []}] * 3)))) == "warning"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (["c", "a", "b"], sorted, "warning"),
        (["a", "b", "c"], lambda items: items[1:], "warning"),
        (["start", "end"], list, "warning"),
        (["ok"], list, "warning"),
        ([3], lambda _: [3, 5], "warning"),
        (["a", "b", "c"], lambda _: ["a", "d"], "green"),
    ],
)
def test_a_node_sends_items_that_the_list_holds(first, second, expected):
    graph = chain(Added, a=lambda _: {"items": first}, b=lambda s: {"items": second(s["items"])})
    assert verdict(inspected(history(ran(graph, {"items": []})))) == expected


def test_a_run_that_loads_before_another_and_saves_after_it_looks_like_time_travel():
    def forked(second):
        graph = ran(chain(Added, work=lambda _: {"items": ["re"]}), {"items": ["hello"]})
        second(graph, graph.get_state(THREAD).config)
        return inspected(history(graph))

    def travel(graph, earlier):
        ran(graph, {"items": ["quick"]}).invoke({"items": ["slow"]}, earlier)

    def race(graph, _):
        def load(config):
            del graph.checkpointer.get_tuple
            loaded = graph.checkpointer.get_tuple(config)
            ran(graph, {"items": ["quick"]})
            return loaded

        graph.checkpointer.get_tuple = load
        ran(graph, {"items": ["slow"]})

    assert forked(race).to_json() == forked(travel).to_json()
    assert "time travel and for a race" in forked(race).doubts[0].why


@pytest.mark.parametrize("mode", ["debug", ["updates", "values"]])
@pytest.mark.parametrize(("again", "expected"), [(["Hi", "Hello"], "warning"), (["Hi"], "green")])
def test_a_client_that_sends_the_chat_again(mode, again, expected):
    graph = chain(MessagesState, reply=lambda _: {"messages": [AIMessage("Hello")]})
    turns = ({"messages": messages} for messages in (["Hi"], [*again, "More"]))
    parts = [part for turn in turns for part in graph.stream(turn, THREAD, stream_mode=mode)]
    assert verdict(inspected(to_json(parts, fallback=str))) == expected


def test_a_queue_of_work():
    take = dict.fromkeys(("take", "again"), lambda state: {"items": state["items"][1:]})
    graph = chain(Plain, plan=lambda _: {"items": ["a", "b", "c"]}, **take)
    assert verdict(inspected(history(ran(graph, {"items": []})))) == "green"


def test_a_node_that_fails():
    graph = chain(Added, fine=lambda _: {"items": ["a"]}, broken=lambda _: 1 / 0)
    with suppress(ZeroDivisionError):
        ran(graph, {"items": []})
    assert "ZeroDivisionError" in inspected(history(graph)).doubts[0].why


def test_a_race_inside_a_subgraph_shows_only_in_its_stream():
    inner = side_by_side(operator.or_, {}, {"x": "A"}, {"x": "B"}).builder.compile()
    graph = chain(TypedDict("State", {"k": dict}), inner=inner)
    parts = list(graph.stream({"k": {"y": 0}}, THREAD, stream_mode="debug", subgraphs=True))
    assert verdict(inspected(history(graph))) == "inconclusive"
    assert verdict(inspected(to_json(parts, fallback=str))) == "error"


def test_the_recipe_saves_any_state():
    odd = [math.inf, -math.inf, math.nan, b"\xff\x00"]
    inspection = inspected(history(ran(chain(Plain, odd=lambda _: {"items": odd}), {"items": []})))
    assert inspection.final_state == {"items": ["Infinity", "-Infinity", "NaN", "_wA="]}
    assert verdict(inspection) == "green"


def asking(tools):
    def model(state):
        calls = [{"name": "book", "args": {}, "id": "c1"}] * (len(state["messages"]) == 1)
        return {"messages": [AIMessage("", tool_calls=calls)]}

    graph = StateGraph(MessagesState).add_sequence([model, ("tools", tools)])
    return graph.add_edge(START, "model").compile(checkpointer=InMemorySaver())


@pytest.mark.parametrize("mode", ["history", "debug", ["updates", "values"]])
@pytest.mark.parametrize(("how", "expected"), [("cancel", ["unanswered"]), ("interrupt", [])])
def test_a_run_that_stops_inside_a_tool(mode, how, expected):
    async def tools(_):
        if how == "interrupt":
            interrupt("Book it?")
        asyncio.get_running_loop().call_later(0.05, running[0].cancel)
        await asyncio.Event().wait()

    async def run():
        running.append(asyncio.current_task())
        stream_mode = "debug" if mode == "history" else mode
        async for part in graph.astream({"messages": ["go"]}, THREAD, stream_mode=stream_mode):
            parts.append(part)

    graph, parts, running = asking(tools), [], []
    with suppress(asyncio.CancelledError):
        asyncio.run(run())
    inspection = inspected(history(graph) if mode == "history" else to_json(parts, fallback=str))
    assert [finding.kind for finding in inspection.findings] == expected
    assert (verdict(inspection) == "green") == (how == "interrupt")


def test_a_run_that_never_finishes():
    graph = chain(Added, a=lambda _: {"items": ["a"]}, b=lambda _: {"items": ["b"]})
    graph.invoke({"items": []}, THREAD, interrupt_before=["b"])
    assert "never finished" in inspected(history(graph)).doubts[0].why
    findings = inspected(history(ran(graph, {"items": []}))).findings
    assert [finding.kind for finding in findings] == ["unfinished", "duplicated"]

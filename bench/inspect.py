"""How the inspector's time and memory grow with a trace whose state keeps growing."""

import json
import time
import tracemalloc
from collections.abc import Callable, Iterator
from statistics import median

from bench.host import Host, Row, cold_page
from statelab.authoring.folders import open_catalog
from statelab.site.build import build_site
from statelab.traces import inspect

SMALL, LARGE = 1_000, 10_000
#: Pastes a trace. Gives the milliseconds until it shows, and the longest between two frames.
PASTE = """async (text) => {
  const clipboardData = new DataTransfer(), summary = document.querySelector(".summary");
  clipboardData.setData("text/plain", text);
  const old = summary.textContent, start = await new Promise(requestAnimationFrame);
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  let before = start, longest = 0;
  for (let shown = 0; shown < 3; shown += summary.textContent !== old) {
    const now = await new Promise(requestAnimationFrame);
    [before, longest] = [now, Math.max(longest, now - before)];
  }
  return [before - start, longest];
}"""


def adk(events: int) -> str:
    """Four parallel branches, each adding keys and racing on one."""
    deltas = [{f"finding_{n}": {"text": f"Finding {n}"}, "latest": n} for n in range(events)]
    records = [
        {
            "author": f"agent_{n % 4}",
            "invocationId": f"e-{n // 100}",
            "branch": f"research.agent_{n % 4}",
            "actions": {"stateDelta": delta},
        }
        for n, delta in enumerate(deltas)
    ]
    state = {key: value for delta in deltas for key, value in delta.items()}
    return json.dumps({"appName": "bench", "state": state, "events": records})


def langgraph(events: int) -> str:
    """A debug stream of ten wide supersteps. Each checkpoint repeats the whole growing list."""
    records, found = [], list[str]()
    for step in range(11):
        config = {"configurable": {"checkpoint_id": f"c{step}"}}
        checkpoint = {"config": config, "values": {"findings": found}, "next": ["work"]}
        records.append({"type": "checkpoint", "payload": checkpoint})
        new = [f"Finding {step}.{n}" for n in range(events // 10 if step < 10 else 0)]
        for text in new:
            task = {"id": text, "name": "work", "result": {"findings": [text]}, "interrupts": []}
            records.append({"type": "task_result", "payload": task})
        found = found + new
    return "\n".join(map(json.dumps, records))


def agui(events: int) -> str:
    """Guarded appends to one list, of which every tenth fails and is undone."""
    records: list[object] = [{"type": "STATE_SNAPSHOT", "snapshot": {"open": True, "items": []}}]
    for n in range(events - 1):
        add = {"op": "add", "path": "/items/-", "value": {"text": f"Item {n}"}}
        guard = {"op": "test", "path": "/open", "value": n % 10 > 0}
        records.append({"type": "STATE_DELTA", "delta": [add, guard]})
    return "".join(f"data: {json.dumps(record)}\n\n" for record in records)


def chat(turns: int) -> bytes:
    """A LangGraph history with a 2 KB tool result in each turn. Its size grows as turns squared."""
    history, messages = [], list[object]()
    for step in range(turns * 4 + 1):
        text = f"Result {step}. " * 170 if step % 4 == 2 else f"Message {step}"
        new = {"id": f"m{step}", "type": "ai", "content": text, "response_metadata": {}}
        here, parent = ({"configurable": {"checkpoint_id": f"c{n}"}} for n in (step, step - 1))
        task: list[object] = [
            f"t{step}",
            f"node_{step % 4}",
            [],
            None,
            [],
            None,
            {"messages": [new]},
        ]
        about = {"source": "loop", "step": step}
        history.append([{"messages": messages}, [task[1]], here, about, "", parent, [task], []])
        messages = [*messages, new]
    return json.dumps(history[::-1]).encode()


def wide_step(tasks: int) -> str:
    """One superstep, in which each task adds a file under a dict reducer and an item to a list."""
    files = {f"file_{n}": {"text": f"Text {n}"} for n in range(tasks)}
    updates = [{"work": {"files": {name: file}, "log": [name]}} for name, file in files.items()]
    items = [["values", {"files": {}, "log": []}], *(["updates", update] for update in updates)]
    return json.dumps([*items, ["values", {"files": files, "log": list(files)}]])


TRACES = {"ADK": adk, "LangGraph": langgraph, "AG-UI": agui}


def measure() -> list[Row]:
    rows = [row for name, trace in TRACES.items() for row in _natively(name, trace)]
    return [*rows, *_large(), *_in_the_browser()]


def _natively(name: str, trace: Callable[[int], str]) -> Iterator[Row]:
    small, large = trace(SMALL), trace(LARGE)
    # In pairs of equal work, so that a slow spell falls alike on both sizes.
    pairs = [(_seconds(small, LARGE // SMALL), _seconds(large, 1)) for _ in range(9)]
    seconds = median(long for _, long in pairs)
    growth = median(long / short for short, long in pairs)
    yield f"{name}, {LARGE:,} events", f"{seconds:.2f} s", "about 2 s"
    yield f"{name}, time against {SMALL:,} events", f"{growth:.1f}×", "at most 12×"
    memory = f"{_megabytes(small):.1f} MB, then {_megabytes(large):.1f} MB"
    yield f"{name}, peak memory at both sizes", memory, "linear"


def _large() -> Iterator[Row]:
    growth = median(_seconds(wide_step(3_000), 1) / _seconds(wide_step(300), 10) for _ in range(5))
    yield "LangGraph, a step of 3,000 tasks against 300", f"{growth:.1f}×", "at most 12×"
    for history in (chat(65), chat(203)):
        result = f"{_seconds(history, 1):.1f} s, peak {_megabytes(history):.0f} MB"
        yield f"LangGraph, a history of {len(history) / 1e6:.0f} MB", result, "linear"


def _in_the_browser() -> Iterator[Row]:
    with Host(build_site(open_catalog())) as host, cold_page() as page:
        page.goto(f"{host.url}inspect.html")
        page.evaluate(PASTE, agui(10))  # Starts Python.
        for name, trace in TRACES.items():
            taken, longest = page.evaluate(PASTE, trace(LARGE))
            result = f"{taken / 1000:.1f} s, longest frame {longest:.0f} ms"
            yield f"{name}, {LARGE:,} events, Chromium", result, "responsive"


def _seconds(text: str | bytes, runs: int) -> float:
    start = time.process_time()
    for _ in range(runs):
        inspect(text).to_json()
    return (time.process_time() - start) / runs


def _megabytes(text: str | bytes) -> float:
    tracemalloc.start()
    inspection = inspect(text)
    inspection.state_at(len(inspection.steps))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6

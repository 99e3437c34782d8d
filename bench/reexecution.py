"""How fast plain asyncio is checked, beside a bare re-execution loop and beside detangle."""

import asyncio
import time
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import detangle

from statelab.core.explorer import Progress, explore
from statelab.core.params import Params
from statelab.programs.loading import load_program

Row = tuple[str, str, str]

#: The lost update, for any number of workers. Each has four waits.
WORKERS = """
import asyncio

store = {{"total": 0}}

async def get():
    await asyncio.sleep(0.01)
    return store["total"]

async def put(value):
    await asyncio.sleep(0.01)
    store["total"] = value

async def worker(delta):
    for _ in range(2):
        seen = await get()
        await put(seen + delta)

async def main():
    await asyncio.gather(*(worker(1) for _ in range({workers})))
    assert {check}, "An update was lost."

if __name__ == "__main__":
    asyncio.run(main())
"""
THREE = WORKERS.format(workers=3, check='store["total"] == 6')
SCHEDULES = 34_650


def measure() -> list[Row]:
    ours, bare, theirs = (
        max(_rate(check) for _ in range(2)) for check in (_statelab, _bare_loop, _detangle)
    )
    return [
        (f"Three workers of four waits ({SCHEDULES:,} schedules)", f"{ours:,.0f} a second", ""),
        ("A bare re-execution loop", f"{bare:,.0f} a second; ours is {ours / bare:.2f}×", "1×"),
        ("detangle", f"{theirs:,.0f} a second; ours is {ours / theirs:.2f}×", "2×"),
        *(
            (f"First failure among {workers} workers", f"{_first_failure(workers):.2f} s", "1 s")
            for workers in (3, 30, 300)
        ),
    ]


def _rate(check: Callable[[], int]) -> float:
    began = time.process_time()
    return check() / (time.process_time() - began)


def _statelab() -> int:
    found = explore(load_program(THREE)(Params()))
    assert found.verdicts == {"failed": 34_560, "ok": 90}
    return found.schedules


class _FoundError(Exception):
    pass


def _first_failure(workers: int) -> float:
    def report(progress: Progress) -> None:
        if progress.failing:
            raise _FoundError

    text = WORKERS.format(workers=workers, check=f'store["total"] == {2 * workers}')
    began = time.perf_counter()
    try:
        explore(load_program(text)(Params()), report=report)
    except _FoundError:
        return time.perf_counter() - began
    raise AssertionError("The check reported no failure.")


class _BareLoop(asyncio.BaseEventLoop):
    """The least that such a loop can do: when it is idle, it ends the timer that `path` names."""

    def __init__(self, path: list[int], sizes: list[int]) -> None:
        super().__init__()
        self._path, self._sizes, self._timers = path, sizes, list[asyncio.Handle]()

    def call_at(self, when: float, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        self._timers.append(asyncio.Handle(callback, args, self, context))
        return self._timers[-1]

    def _run_once(self) -> None:
        ready = vars(self)["_ready"]
        if not ready:
            step = len(self._sizes)
            self._sizes.append(len(self._timers))
            if step == len(self._path):
                self._path.append(0)
            ready.append(self._timers.pop(self._path[step]))
        for _ in range(len(ready)):
            ready.popleft()._run()


def _bare_loop() -> int:
    code, runs = compile(THREE, "bare", "exec"), 0
    path: list[int] = []
    sizes: list[int] = []
    with patch("asyncio.events.new_event_loop", lambda: _BareLoop(path, sizes)):
        while runs == 0 or path:
            sizes.clear()
            runs += 1
            try:  # noqa: SIM105
                exec(code, {"__name__": "__main__"})
            except AssertionError:
                pass
            while path and path[-1] + 1 == sizes[len(path) - 1]:
                path.pop()
            if path:
                path[-1] += 1
    assert runs == SCHEDULES
    return runs


def _detangle() -> int:
    """It stops at a failure, so its program has a check that holds. Its schedules are its own."""
    scope: dict[str, Any] = {"__name__": "checked"}
    exec(WORKERS.format(workers=3, check='store["total"] > 0'), scope)
    search = detangle.DFS(max_delays=100)
    runs: int = detangle.explore(scope["main"], runs=5000, strategy=search, database=False).runs
    return runs

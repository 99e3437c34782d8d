"""How long checking every schedule takes, and how much memory it needs at its bound."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from threading import Thread
from typing import Any, NamedTuple
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

import statelab
from statelab.authoring.folders import open_catalog
from statelab.core.explorer import MAX_STATES
from statelab.site.build import build_site
from statelab.site.server import SiteServer
from tests.browser.chromium import launch_options

Row = tuple[str, str, str]

THREE_BY_THREE = {"policy": "last_write_wins", "workers": 3, "rounds": 3}
FOUR_BY_TWO = {"policy": "last_write_wins", "workers": 4, "rounds": 2}
FOUR_BY_FOUR = {"policy": "last_write_wins", "workers": 4, "rounds": 4}
#: Sums that seldom coincide, and recovery settings that keep the most in a state's identity.
LARGEST = {
    "policy": "last_write_wins",
    "workers": 4,
    "rounds": 4,
    "delta_a": -97,
    "delta_b": 13,
    "delta_c": 41,
    "delta_d": 99,
    "compensate": True,
    "replay": False,
    "checkpoint_every": 2,
}

PEAK_MEMORY = f"""
import resource, statelab, sys
assert not statelab.explore("counter", {LARGEST!r}).complete
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit)
"""
# Seconds from opening the tab to the headline, and from the last Python's first report to it.
OPEN_TAB = """() => new Promise(resolve => {
    const chart = document.querySelector("[data-section=chart]");
    const opened = performance.now();
    let started;
    new MutationObserver(() => {
        const now = performance.now();
        if (chart.textContent.includes("states so far")) started ??= now;
        if (chart.dataset.state !== "done") return;
        resolve([now - opened, now - (started ?? opened)].map(ms => ms / 1000));
    }).observe(chart, {attributes: true, childList: true, subtree: true});
    document.querySelector("#explore-tab").click();
})"""
# Seconds from opening the tab to a run that can be watched.
FIRST_FAILING_RUN = """() => new Promise(resolve => {
    const chart = document.querySelector("[data-section=chart]");
    const opened = performance.now();
    new MutationObserver(() => {
        if (chart.querySelector(".failing-run")) resolve((performance.now() - opened) / 1000);
    }).observe(chart, {childList: true, subtree: true});
    document.querySelector("#explore-tab").click();
})"""
# WebAssembly's memory never shrinks, so its last size is its peak.
WATCH_MEMORY = """() => {
    const {grow} = WebAssembly.Memory.prototype;
    WebAssembly.Memory.prototype.grow = function (pages) {
        self.memory = this;
        return grow.call(this, pages);
    };
}"""


def measure() -> list[Row]:
    return [*_natively(), *_in_the_browser()]


def specialised(workers: int, rounds: int) -> tuple[int, int]:
    """Last-write-wins with nothing but bare tuples: all schedules, and those that lose."""
    layer: dict[Any, int] = {((0, 0), ((0, None),) * workers): 1}
    for _ in range(2 * workers * rounds):
        following: dict[Any, int] = {}
        for (store, crew), schedules in layer.items():
            for i, (done, draft) in enumerate(crew):
                if done == rounds:
                    continue
                if draft is None:
                    after, worker = store, (done, store)
                else:
                    after, worker = (draft[0] + i + 1, draft[1] + 1), (done + 1, None)
                state = after, (*crew[:i], worker, *crew[i + 1 :])
                following[state] = following.get(state, 0) + schedules
        layer = following
    losing = sum(n for ((_, increments), _), n in layer.items() if increments < workers * rounds)
    return sum(layer.values()), losing


def _natively() -> Iterator[Row]:
    found = statelab.explore("counter", THREE_BY_THREE)
    assert specialised(3, 3) == (found.schedules, found.verdicts["updates_lost"])
    general = _best(5, lambda: statelab.explore("counter", THREE_BY_THREE))
    by_hand = _best(5, lambda: specialised(3, 3))
    yield f"Explore 3 × 3 ({found.states:,} states), CPython", f"{general:.2f} s", "about 1 s"
    yield "Explore 3 × 3, specialised loop", f"{by_hand:.2f} s", ""
    yield "Explore 3 × 3, ratio to the specialised loop", f"{general / by_hand:.1f}×", "about 5×"
    wider = _best(1, lambda: statelab.explore("counter", FOUR_BY_TWO))
    yield "Explore 4 × 2, CPython", f"{wider:.1f} s", ""
    first = min(_first_failing_run() for _ in range(5))
    yield "First failing run of 4 × 4, the command", f"{first:.2f} s", "about 1 s"
    peak = int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY]))
    yield f"Explore {MAX_STATES:,} states, CPython's memory", f"{peak / 1e6:.0f} MB", "under 512 MB"


def _first_failing_run() -> float:
    """Seconds from starting `statelab explore` to its first command that shows a fault."""
    words = [f"{name}={value}" for name, value in FOUR_BY_FOUR.items()]
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "statelab", "explore", "counter", *words],
        stderr=subprocess.PIPE,
        text=True,
    ) as command:
        assert command.stderr
        assert "statelab run" in command.stderr.readline()
        waited = time.perf_counter() - start
        command.kill()
    return waited


class _Check(NamedTuple):
    waited: float
    worked: float
    peak_bytes: int


def _in_the_browser() -> Iterator[Row]:
    with sync_playwright() as playwright, SiteServer(0) as server:
        # Without its policy table, which would keep the worker busy after the chart.
        files = build_site(open_catalog())
        table = b'data-section="table"'
        server.files = {**files, "counter.html": files["counter.html"].replace(table, b"hidden")}
        Thread(target=server.serve_forever, daemon=True).start()
        chromium = playwright.chromium.launch(**launch_options())

        def check(params: Mapping[str, object], *, completes: bool = True) -> _Check:
            with chromium.new_page() as page:
                page.goto(f"{server.url}counter.html#{urlencode(params)}")
                page.wait_for_selector("[data-engine=ready]", timeout=0)
                page.on("worker", lambda spare: spare.evaluate(WATCH_MEMORY))
                waited, worked = page.evaluate(OPEN_TAB)
                assert page.get_attribute(".outcomes", "data-complete") == json.dumps(completes)
                peak = page.workers[-1].evaluate("self.memory?.buffer.byteLength ?? 0")
                return _Check(waited, worked, peak)

        def first_failing_run() -> float:
            with chromium.new_page() as page:
                page.goto(f"{server.url}counter.html#{urlencode(FOUR_BY_FOUR)}")
                page.wait_for_selector("[data-engine=ready]", timeout=0)
                return float(page.evaluate(FIRST_FAILING_RUN))

        first = min(first_failing_run() for _ in range(3))
        yield "First failing run of 4 × 4, Chromium", f"{first:.2f} s", "about 1 s"
        best = min(check(THREE_BY_THREE) for _ in range(3))
        yield "Explore 3 × 3, Chromium", f"{best.worked:.2f} s", "about 2 s"
        yield "Explore 3 × 3, Chromium, with a second Python's start", f"{best.waited:.1f} s", ""
        yield "Explore 4 × 2, Chromium", f"{check(FOUR_BY_TWO).worked:.1f} s", "finishes"
        bound, label = check(LARGEST, completes=False), f"Explore {MAX_STATES:,} states"
        yield f"{label}, Chromium", f"{bound.worked:.0f} s", ""
        yield f"{label}, Pyodide's memory", f"{bound.peak_bytes / 1e6:.0f} MB", "under 512 MB"
        server.shutdown()


def _best(tries: int, work: Callable[[], object]) -> float:
    spells = []
    for _ in range(tries):
        start = time.process_time()
        work()
        spells.append(time.process_time() - start)
    return min(spells)

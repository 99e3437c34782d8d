"""How a lab page answers once Python is ready: changes, scrubbing, and the worker's memory."""

import json
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from urllib.parse import urlencode

from playwright.sync_api import Page

from bench.host import Host, Row, cold_page
from labs.trip.params import MAX_EDITS, MAX_TEXT
from labs.trip.plan import FIELDS
from statelab.authoring.folders import open_catalog
from statelab.site.build import build_site

#: `measureUserAgentSpecificMemory` exists only in an isolated page.
ISOLATED = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}
#: Put before the worker's script, since Chromium's count leaves WebAssembly memory out.
KEEP_HEAP = b"""{
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    self.heap ??= (made.instance ?? made).exports.memory;
    return made;
  };
}"""
#: Sets a control to each value in turn, and times each until its run is drawn.
CHANGE = """async ([name, values]) => {
  const root = document.querySelector("[data-lab]"), times = [];
  for (const value of values) {
    const radio = root.querySelector(`[type=radio][name=${name}][value="${value}"]`);
    const control = radio ?? root.querySelector(`[name=${name}]`);
    const start = performance.now();
    Object.assign(control, radio ? { checked: true } : { value });
    control.dispatchEvent(new Event("change", { bubbles: true }));
    if (!root.matches(".waiting")) throw new Error("That run was built in, so it proves nothing.");
    await new Promise((done) => {
      const check = () => root.matches(".waiting") || done(watch.disconnect());
      const watch = new MutationObserver(check);
      watch.observe(root, { attributeFilter: ["class"] });
    });
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    times.push(performance.now() - start);
  }
  return times;
}"""
#: Moves the scrubber one step in every frame, there and back.
SCRUB = """async (frames) => {
  const scrubber = document.querySelector("#stage .scrubber"), last = Number(scrubber.max);
  const { postMessage } = Worker.prototype;
  let calls = 0, dropped = 0, before = await new Promise(requestAnimationFrame);
  Worker.prototype.postMessage = function (...sent) { calls++; postMessage.apply(this, sent); };
  for (let frame = 0; frame < frames; frame++) {
    scrubber.value = Math.abs((frame % (2 * last)) - last);
    scrubber.dispatchEvent(new Event("input"));
    const now = await new Promise(requestAnimationFrame);
    dropped += Math.max(0, Math.round((now - before) / (1000 / 60)) - 1);
    before = now;
  }
  return [calls, dropped];
}"""
FRAMES = 300


def measure() -> list[Row]:
    site = build_site(open_catalog())
    site |= {path: KEEP_HEAP + code for path, code in site.items() if "/worker." in path}
    eager = "--enable-blink-features=ForceEagerMeasureMemory"
    with Host(site, headers=ISOLATED) as host, cold_page(eager) as page:
        return [*_changes(page, host.url), *_memory(page, host.url)]


def _changes(page: Page, url: str) -> Iterator[Row]:
    paths = [path for path in FIELDS if path != "/budget"]
    edits = [
        {"after": 1 + n % 12, "action": "set", "path": paths[n % len(paths)], "value": text}
        for n in range(MAX_EDITS)
        for text in [f"Edit {n}. ".ljust(MAX_TEXT, "x")]
    ]
    strategies = ["ownership", "rebase"] * 8
    cases: list[tuple[str, str, Mapping[str, object], str, Sequence[object]]] = [
        ("counter", "default size", {}, "delta_a", range(11, 27)),
        ("researchers", "default size", {}, "findings_a", [2, 4] * 8),
        ("trip", "one edit", {"edits": json.dumps(edits[:1])}, "strategy", strategies),
        ("counter", "4 workers, 4 rounds", {"workers": 4, "rounds": 4}, "delta_a", range(11, 27)),
        (
            "trip",
            "200 edits of 500 characters",
            {"edits": json.dumps(edits)},
            "strategy",
            strategies,
        ),
    ]
    for number, (lab, size, params, name, values) in enumerate(cases):
        _open(page, f"{url}{lab}.html#{urlencode(params)}")
        taken = median(page.evaluate(CHANGE, [name, list(values)]))
        target = "about 50 ms" if number < 3 else "250 ms"
        yield f"Change to new picture: {lab}, {size}", f"{taken:.0f} ms", target
        if number != 1:
            calls, dropped = page.evaluate(SCRUB, FRAMES)
            result = f"{calls} calls to Python, {dropped} of {FRAMES} frames dropped"
            yield f"Scrubbing: {lab}, {size}", result, "none, none"


def _memory(page: Page, url: str) -> Iterator[Row]:
    _open(page, f"{url}counter.html")
    values = [11 + n % 80 for n in range(1000)]
    page.evaluate(CHANGE, ["delta_a", values[:10]])
    early = _worker_megabytes(page)
    page.evaluate(CHANGE, ["delta_a", values])
    result = f"{early:.1f} MB, then {_worker_megabytes(page):.1f} MB"
    yield "Worker memory, before and after 1,000 changes", result, "64 MB, flat"


def _worker_megabytes(page: Page) -> float:
    parts = page.evaluate("performance.measureUserAgentSpecificMemory()")["breakdown"]
    scripts = sum(
        p["bytes"] for p in parts if any("Worker" in a["scope"] for a in p["attribution"])
    )
    heap: int = page.workers[0].evaluate("heap.buffer.byteLength")
    return float(scripts + heap) / 1e6


def _open(page: Page, url: str) -> None:
    page.goto("about:blank")
    page.goto(url)
    page.wait_for_selector("[data-engine=ready]")

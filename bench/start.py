"""How soon a lab page can be used, and what it downloads, beside the stock page."""

import re
from collections.abc import Iterator, Mapping
from statistics import median

from bench.host import Host, Row, cold_page, gzipped
from bench.stock import stock_site
from statelab.authoring.folders import open_catalog
from statelab.site.build import build_site

PAGE = "counter.html"
#: Presses Next as soon as that is possible, and notes when the step is drawn and Python is ready.
STOPWATCH = """
window.times = {};
addEventListener("DOMContentLoaded", () => {
  document.querySelector("#stage [data-control=next]")?.click();
  if (document.querySelector("[data-step='1']"))
    requestAnimationFrame(() => setTimeout(() => { times.stepped = performance.now() / 1000; }));
});
window.ready = new Promise((resolve) => new MutationObserver(() => {
  if (document.querySelector("[data-engine=ready]"))
    resolve({ ...times, ready: performance.now() / 1000 });
}).observe(document, { subtree: true, attributeFilter: ["data-engine"] }));
"""


def measure() -> list[Row]:
    site, stock = build_site(open_catalog()), stock_site()
    rows = list(_race(site, stock, "loopback", None, rounds=7))
    rows += _race(site, stock, "10 Mbit/s", 10e6, rounds=3)
    first = max(_first_view(site, f"{lab}.html") for lab in open_catalog().packages)
    return [
        *rows,
        ("Needed to step the largest lab page, gzipped", f"{first / 1e3:.0f} KB", "150 KB"),
    ]


def _race(
    site: Mapping[str, bytes],
    stock: Mapping[str, bytes],
    line: str,
    rate: float | None,
    rounds: int,
) -> Iterator[Row]:
    with Host(site, bits_a_second=rate) as ours, Host(stock, bits_a_second=rate) as theirs:
        # Interleaved, so that a slow spell falls on both.
        races = [(_load(f"{theirs.url}index.html"), _load(ours.url + PAGE)) for _ in range(rounds)]
    baseline = median(times["ready"] for times, _ in races)
    yield f"Stock page starts, {line}", f"{baseline:.2f} s", ""
    for moment, label, target in (
        ("stepped", "A lab page can be stepped", "0.1×"),
        ("ready", "Python is ready", "" if rate else "0.4×"),
    ):
        seconds = median(times[moment] for _, times in races)
        yield f"{label}, {line}", f"{seconds:.2f} s, {seconds / baseline:.2f}×", target
    if rate:
        for label, host, target in (("The stock page", theirs, ""), ("A lab page", ours, "8 MB")):
            size = sum(len(host.files[path]) for path in host.requested)
            yield f"{label} downloads, gzipped", f"{size / 1e6:.2f} MB", target


def _load(url: str) -> dict[str, float]:
    with cold_page() as page:
        page.add_init_script(STOPWATCH)
        page.goto(url, wait_until="commit")
        times: dict[str, float] = page.evaluate("ready")
        return times


def _first_view(site: Mapping[str, bytes], page: str) -> int:
    linked = re.findall(r'(?:src|href)="(assets/[^"]+)"', site[page].decode())
    return sum(len(gzipped(site[path])) for path in [page, *linked])

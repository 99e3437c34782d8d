"""How soon a lab page can be used, and what it downloads, beside the stock page."""

from collections.abc import Iterator, Mapping
from statistics import median

from bench.host import Host, Row, cold_page
from bench.stock import stock_site
from statelab.authoring.folders import open_catalog
from statelab.site.build import build_site

PAGE = "counter.html"
LESSON = f"{PAGE}#ui.tab=learn"
#: Presses Next as soon as that is possible, and notes when the step is drawn and Python is ready.
STOPWATCH = """
window.times = {};
addEventListener("DOMContentLoaded", () => {
  const next = document.querySelectorAll("[data-control=next]");
  [...next].find((button) => button.checkVisibility())?.click();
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
    return [
        *_race(site, stock, "loopback", None, rounds=7),
        *_race(site, stock, "10 Mbit/s", 10e6, rounds=3),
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
        pages = f"{theirs.url}index.html", ours.url + PAGE, ours.url + LESSON
        stocks, labs, lessons = zip(*(list(map(_load, pages)) for _ in range(rounds)), strict=True)
    baseline = median(times["ready"] for times in stocks)
    yield f"Stock page starts, {line}", f"{baseline:.2f} s", ""
    for loads, moment, label, target in (
        (labs, "stepped", "A lab page can be stepped", "0.06×"),
        (lessons, "stepped", "A lesson can be stepped", "0.06×"),
        (labs, "ready", "Python is ready", "" if rate else "0.4×"),
    ):
        seconds = median(times[moment] for times in loads)
        yield f"{label}, {line}", f"{seconds:.2f} s, {seconds / baseline:.3f}×", target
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

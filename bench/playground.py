"""How long the playground takes from Run to a drawn answer, once Python is ready."""

from pathlib import Path

from bench.explore import WATCH_MEMORY
from bench.host import Host, Row, cold_page
from bench.programs import THREE_BY_THREE
from statelab.authoring.folders import open_catalog
from statelab.programs.listing import playground_link
from statelab.site.build import build_site
from statelab.site.pages.playground import examples

SAMPLES = Path(__file__).parents[1] / "tests" / "programs" / "samples" / "asyncio"

# Seconds from the click to the end of the frame that shows the answer.
RUN = """() => new Promise(resolve => {
    const result = document.querySelector(".playground .result");
    const began = performance.now();
    const done = () => resolve((performance.now() - began) / 1000);
    new MutationObserver((_, observer) => {
        if (result.dataset.status === "running") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(done));
    }).observe(result, {attributes: true});
    document.querySelector(".playground [data-run].primary").click();
})"""
FIRST_FAILURE = """() => new Promise(resolve => {
    const began = performance.now();
    const done = () => resolve((performance.now() - began) / 1000);
    new MutationObserver(() => requestAnimationFrame(() => setTimeout(done)))
        .observe(document.querySelector(".run-viewer"), {attributeFilter: ["hidden"]});
    document.querySelector(".playground [data-run].primary").click();
})"""
SIX_AGENTS = next(examples())["code"].replace("agent(10), agent(20)", "*map(agent, [5] * 6)")


def measure() -> list[Row]:
    with Host(build_site(open_catalog())) as host, cold_page() as page:
        page.goto(f"{host.url}workbench.html")
        page.wait_for_selector(".engine-status[data-status=ready]")
        [worker] = page.workers
        worker.evaluate(WATCH_MEMORY)

        def run(code: str) -> float:
            page.goto(host.url + playground_link(code))
            page.wait_for_selector(".playground .placeholder")
            seconds: float = page.evaluate(RUN)
            assert page.is_visible(".playground .lanes")
            return seconds

        times = [(run(example["code"]), example["name"]) for example in examples()]
        samples = [(run(file.read_text("utf-8")), file.stem) for file in SAMPLES.glob("*.py")]
        large = run(THREE_BY_THREE)
        assert "of 17,153,136 schedules" in page.inner_text(".playground .result")
        peak = worker.evaluate("self.memory.buffer.byteLength")
        page.goto(host.url + playground_link(SIX_AGENTS))
        page.wait_for_selector(".playground .placeholder")
        first = page.evaluate(FIRST_FAILURE)
        host.shutdown()
    slowest, name = max(times[1:])
    slowest_sample, sample = max(samples)
    return [
        ("Run to a drawn answer, a page's first example", f"{times[0][0]:.2f} s", "0.3 s"),
        (f"The slowest of the other examples, `{name}`", f"{slowest:.2f} s", "0.3 s"),
        (
            f"The slowest of {len(samples)} asyncio samples, `{sample}`",
            f"{slowest_sample:.2f} s",
            "0.3 s",
        ),
        ("A first failing run of a check that takes minutes", f"{first:.2f} s", "1 s"),
        ("Check 3 × 3 and draw it, Chromium", f"{large:.1f} s", "6 s"),
        ("Pyodide's memory after it", f"{peak / 1e6:.0f} MB", "512 MB"),
    ]

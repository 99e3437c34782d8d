"""How long the playground takes from Run to a drawn answer, once Python is ready."""

from bench.explore import WATCH_MEMORY
from bench.host import Host, Row, cold_page
from bench.programs import THREE_BY_THREE
from statelab.authoring.folders import open_catalog
from statelab.programs.link import playground_link
from statelab.site.build import build_site
from statelab.site.pages.playground import examples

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
        large = run(THREE_BY_THREE)
        assert "of 17,153,136 schedules" in page.inner_text(".playground .result")
        peak = worker.evaluate("self.memory.buffer.byteLength")
        host.shutdown()
    slowest, name = max(times[1:])
    return [
        ("Run to a drawn answer, a page's first example", f"{times[0][0]:.2f} s", "0.3 s"),
        (f"The slowest of the other examples, `{name}`", f"{slowest:.2f} s", "0.3 s"),
        ("Check 3 × 3 and draw it, Chromium", f"{large:.1f} s", "6 s"),
        ("Pyodide's memory after it", f"{peak / 1e6:.0f} MB", "512 MB"),
    ]

"""One built site and one Chromium for all browser tests. Every test gets a fresh profile."""

from threading import Thread
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from statelab.authoring.folders import open_catalog
from statelab.site.build import build_site
from statelab.site.server import SiteServer
from tests.browser.chromium import launch_options
from tests.browser.pages import PATIENCE_MS, LabPage
from tests.browser.stand_in import stand_in_script
from tests.contract.every_lab import EVERY_LAB

#: A test is over long before the work of optimising Pyodide would pay off.
UNOPTIMISED = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"
#: With no GPU to use, Chromium would emulate one.
NO_GPU = ("--disable-gpu", "--disable-gpu-rasterization", "--disable-software-rasterizer")
#: A frame of another site gets a process of its own, as it does in a reader's browser.
ISOLATED = "--site-per-process"

#: A state machine with a view of its own, and a program.
SAMPLED_LABS = {"counter", "tool-calls"}
FOR_EVERY_LAB = {"test_contract.py", "test_released.py"}

expect.set_options(timeout=PATIENCE_MS)


def pytest_itemcollected(item):
    """A browser test that repeats for each lab is thorough for all but the sampled labs."""
    if item.path.name in FOR_EVERY_LAB or item.get_closest_marker("pyodide"):
        return
    name = item.callspec.params.get("name") if hasattr(item, "callspec") else None
    if name in EVERY_LAB and name not in SAMPLED_LABS:
        item.add_marker("thorough")


@pytest.fixture(scope="session")
def site_files(once):
    return once("site", lambda: build_site(open_catalog()))


class Served:
    """A site's files, with the stand-in after the worker's script unless the test wants Pyodide."""

    wants_pyodide = False

    def __init__(self, files, stand_in):
        self.files, self.stand_in = files, stand_in

    def get(self, path):
        content = self.files.get(path)
        if content and "assets/worker." in path and not self.wants_pyodide:
            return content + self.stand_in
        return content


@pytest.fixture(autouse=True)
def _choose_python(request):
    Served.wants_pyodide = request.node.get_closest_marker("pyodide") is not None


@pytest.fixture(scope="session")
def stand_in():
    with stand_in_script() as script:
        yield script


@pytest.fixture(scope="session")
def serve(stand_in):
    """Serves files, given by path, on a new loopback port. Returns the URL of their root."""
    servers = []

    def start(files):
        server = SiteServer(0)
        server.files = Served(files, stand_in)
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        servers.append(server)
        return server.url

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def site(serve, site_files):
    return serve(site_files)


@pytest.fixture(scope="session")
def site_without_python(serve, site_files):
    """The site with its worker missing: all that is built in works, and nothing heavy starts."""
    return serve({path: data for path, data in site_files.items() if "/worker." not in path})


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(**launch_options(UNOPTIMISED, *NO_GPU, ISOLATED))
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens pages. An uncaught error, or a request that leaves loopback, fails the test."""
    contexts, problems = [], []

    def watch(request):
        url = urlsplit(request.url)
        if url.scheme.startswith("http") and url.hostname not in ("127.0.0.1", "localhost"):
            problems.append(f"A request left loopback: {request.url}")

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options})
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", watch)
        context.on("weberror", lambda failure: problems.append(str(failure.error)))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def open_lab(new_page, site, site_without_python):
    """`open_lab("counter#step=2")`. With `python=False`, only the built-in runs are there."""

    def visit(link, *, python=True, **options):
        name, mark, fragment = link.partition("#")
        lab = LabPage(new_page(**options))
        lab.page.goto(f"{site if python else site_without_python}{name}.html{mark}{fragment}")
        lab.expect(engine="ready" if python else "failed")
        return lab

    return visit

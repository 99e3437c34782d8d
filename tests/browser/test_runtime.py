"""A lab page while Python is slow, or missing."""

import json
import re
from threading import Event

import pytest
from playwright.sync_api import expect

import statelab
from tests.browser.pages import LabPage, deliver


class SlowFiles(dict):
    """A site whose WebAssembly does not arrive until it is released."""

    def __init__(self, files):
        super().__init__(files)
        self.released = Event()

    def get(self, path):
        if path.endswith(".wasm"):
            self.released.wait()
        return super().get(path)


@pytest.fixture
def slow(serve, site_files):
    files = SlowFiles(site_files)
    yield serve(files), files.released.set
    files.released.set()


def test_changes_made_while_python_loads_are_kept(page, slow):
    site, release = slow
    lab = LabPage(page)
    page.goto(f"{site}trip.html")
    lab.expect(engine="loading")
    expect(page.get_by_text("Starting Python")).to_be_visible()
    lab.go_to(7)
    assert lab.export() == statelab.run("trip").to_json().encode()

    title = page.get_by_role("textbox", name="Title")
    title.fill("Porto")
    page.locator("[value=ownership]").check()
    page.locator("[value=rebase]").check()
    lab.press("Next")
    page.get_by_role("textbox", name="Budget").fill("75")
    expect(title).to_have_value("Porto")
    expect(page.get_by_text("as soon as Python is ready")).to_be_visible()

    release()
    lab.expect(engine="ready", step=10)
    assert json.loads(lab.export())["params"] == {
        "strategy": "rebase",
        "edits": [
            {"after": 7, "action": "set", "path": "/title", "value": "Porto", "claim": True},
            {"after": 8, "action": "set", "path": "/budget", "value": 75, "claim": True},
        ],
    }


@pytest.mark.pyodide
def test_a_failure_is_explained_and_retry_applies_what_was_asked_for(page, site):
    page.context.route("**/*.wasm", lambda route: route.fulfill(status=404))
    lab = LabPage(page)
    page.goto(f"{site}counter.html#workers=3&retry=false&step=2")
    lab.expect(engine="failed", verdict="all_kept")
    expect(page.get_by_role("alert").filter(has_text="404")).to_contain_text("still play")
    lab.press("Next")
    lab.expect(step=1)
    page.wait_for_url("**#workers=3&retry=false&step=2")

    page.context.unroute("**/*.wasm")
    lab.press("Retry")
    lab.expect(engine="ready", verdict="updates_lost", step=2)
    expect(lab.button("Retry")).to_be_hidden()


@pytest.mark.pyodide
def test_another_labs_code_is_downloaded_only_when_a_file_needs_it(page, serve, site_files):
    files, lab, downloaded = dict(site_files), LabPage(page), []
    (trip,) = (path for path in files if "/lab-trip." in path)
    del files[trip]
    page.context.on("request", lambda r: downloaded.extend(re.findall(r"/lab-(\w+)\.", r.url)))
    page.goto(f"{serve(files)}counter.html#workers=3")
    lab.expect(engine="ready")
    assert downloaded == ["counter"]

    deliver(page, "drop", statelab.run("trip").to_json())
    expect(page.locator(".notices")).to_contain_text("404 for part of Python (lab-trip.")
    files[trip] = site_files[trip]
    deliver(page, "drop", statelab.run("trip").to_json())
    lab.expect(lab="trip")


def test_without_python_the_form_shows_the_link_and_take_over_does_not_jam(open_lab):
    lab = open_lab("counter#workers=3&rounds=4", python=False)
    expect(lab.page.locator("[name=workers]")).to_have_value("3")
    lab.press("Reset settings")
    lab.press("Take over")
    lab.page.keyboard.press("2")
    expect(lab.page.locator(".notices")).to_contain_text("needs Python")
    lab.page.keyboard.press("1")
    lab.expect(step=1)
    lab.press("Undo")
    lab.expect(step=0)


def test_a_late_answer_does_not_replace_a_newer_run(page, slow):
    site, release = slow
    lab = LabPage(page)
    page.goto(f"{site}researchers.html#findings_a=6")
    lab.press("Reset settings")
    page.locator("[value=distinct]").check()
    release()
    lab.expect(engine="ready")
    # Answers come in order, so this one proves that the late one has been and gone.
    lab.press("Share")
    assert b"keys=distinct<" in lab.download("Save the diagram")
    lab.expect(verdict="all_kept")

"""Exporting, opening and comparing replays, as a reader does."""

import json
import re

import pytest
from playwright.sync_api import expect

from statelab.api import run
from tests.browser.pages import LabPage, accessibility_problems, deliver, scrolls_sideways
from tests.saving import ENCODINGS, REWRITES, changed

COUNTER = run("counter").to_json()
LOSSY = run("counter", {"policy": "last_write_wins"}).to_json()
EDIT = {"after": 7, "action": "set", "path": "/title", "value": "Café & <b>#1</b>"}
EDITED = run("trip", {"strategy": "rebase", "edits": [EDIT]}, "agent,person").to_json()
MARKUP = "<img src=x onerror=alert(1)>"

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
  Object.defineProperty(window, name, { get() { throw new Error("Blocked"); } });"""


def pick(page, button, *contents):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).first.click()
    files = [data if isinstance(data, bytes) else data.encode() for data in contents]
    chooser.value.set_files(
        [{"name": f"{n}.json", "mimeType": "", "buffer": data} for n, data in enumerate(files, 1)]
    )


def says(page, selector, text):
    expect(page.locator(selector).filter(has_text=text)).to_be_visible()


@pytest.mark.parametrize(
    ("name", "change", "sentence"),
    [
        ("counter", {"policy": "last_write_wins"}, "Last-write-wins lost 2 increments that the"),
        ("researchers", {"keys": "distinct"}, "One key each kept 3 findings that the baseline"),
        ("trip", {"strategy": "rebase"}, "Rebase kept 2 edits that the baseline lost."),
    ],
)
def test_the_whole_journey(open_lab, site, name, change, sentence):
    lab = open_lab(name, python=False)
    page = lab.page
    lab.go_to("end")
    before = lab.export()
    lab.set(**change)
    after = lab.export()
    assert after.decode() == run(name, change).to_json()

    page.goto(f"{site}compare.html")
    pick(page, "Choose a file", before, after)
    says(page, ".headline", sentence)
    expect(page.locator(".slot .badge")).to_have_text(["verified"] * 2)

    page.get_by_role("link", name="Open in its lab").last.click()
    lab.expect(lab=name)
    page.wait_for_load_state()
    lab.go_to(3)
    lab.press("Share")
    link = page.get_by_label("Link to this run")
    expect(link).to_have_value(re.compile("step=3"))
    reopened = open_lab(f"{name}#{link.input_value().partition('#')[2]}", python=False)
    reopened.expect(step=3)
    assert reopened.export() == after


@pytest.mark.thorough
def test_a_baseline_follows_changes_and_survives_a_link(open_lab):
    lab = open_lab("counter", reduced_motion="reduce")
    page = lab.page
    page.get_by_role("tab", name="Compare").click()
    lab.press("Capture baseline")
    says(page, ".pinned .when-same", "Now change a setting")
    lab.set(policy="last_write_wins")
    says(page, ".headline", "Write policy: Compare-and-swap → Last-write-wins")
    expect(page.locator(".beside .differs", has_text="Final value").locator("td")).to_have_text(
        ["6", "4"]
    )

    lab.press("They part at step 4")
    says(page, ".board .banner .verdict", "They part here")
    for _ in range(3):
        lab.press("Next")
    expect(page.locator(".board [data-clock] .column.now")).to_have_text(["7", "5"])
    lab.expect(step=5)
    assert accessibility_problems(page) == []

    page.wait_for_url(re.compile("step=5.*ui.baseline=default"))
    page.reload()
    lab.expect(engine="ready")
    says(page, ".board .readout", "7 / 15")
    page.set_viewport_size({"width": 360, "height": 740})
    assert not scrolls_sideways(page)

    pick(page, "Open a baseline", EDITED)
    says(page, ".notice", "different labs, trip and counter")
    pick(page, "Open a baseline", changed(COUNTER, "outcome.metrics.conflicts", 7))
    says(page, ".board .callout", "Baseline: This file has been altered")
    lab.press("Clear baseline")
    expect(page.locator(".board")).to_be_hidden()
    page.wait_for_url(lambda url: "baseline" not in url)


def test_opening_files_on_a_lab_page(open_lab):
    lab = open_lab("trip")
    page = lab.page
    pick(page, "Open replay", ENCODINGS["UTF-16"](EDITED))
    says(page, ".notice", "Opened 1.json (verified)")
    lab.go_to(8)

    for text, cause in [(EDITED[:700], "cut off"), ("[]", "not a statelab replay")]:
        deliver(page, "drop", text)
        says(page, ".notice", re.compile(f"Cannot open dropped.json.*{cause}"))
    pick(page, "Open replay", EDITED, COUNTER)
    says(page, ".notice", "different labs")
    lab.expect(step=8)
    assert lab.export().decode() == EDITED

    altered = changed(changed(EDITED, "steps.4.state.plan.title", MARKUP), "steps.4.text", MARKUP)
    deliver(page, "paste", ENCODINGS["fence in a message"](altered + "\n"))
    says(page, ".recorded", "has been altered, and is shown as recorded. At step 5, state.plan")
    expect(lab.sentence).to_have_text(MARKUP)
    assert page.locator("main img").count() == 0
    page.wait_for_url(lambda url: "strategy" not in url)
    lab.press("Undo")
    expect(page.locator(".recorded")).to_be_hidden()
    lab.expect(step=8)

    pick(page, "Open replay", run("trip").to_json(), REWRITES["extra keys"](EDITED))
    says(page, ".headline", "Last writer wins → Rebase")


def test_a_file_leads_to_its_lab_without_storage(page, site):
    page.add_init_script(NO_STORAGE)
    page.goto(f"{site}researchers.html")
    lab = LabPage(page)
    deliver(page, "drop", EDITED)
    lab.expect(lab="trip", engine="ready")
    assert lab.export().decode() == EDITED

    custom = changed(LOSSY, "custom_policy", "règle")
    page.evaluate("window.name = 'host'")
    pick(page, "Open replay", custom.encode("utf-16"))
    says(page, ".recorded", "as recorded, unverified. It was made with a custom policy, 'règle'")
    lab.expect(lab="counter", verdict="updates_lost")
    assert json.loads(lab.export()) == json.loads(custom)
    assert page.evaluate("window.name") == "host"
    lab.set(rounds=1)
    expect(page.locator(".recorded")).to_be_hidden()


@pytest.mark.pyodide
def test_files_arrive_on_the_compare_page_one_at_a_time(page, site, tmp_path):
    page.goto(f"{site}compare.html")
    assert accessibility_problems(page) == []
    deliver(page, "paste", LOSSY)
    says(page, ".board .verdict", "Updates lost")
    deliver(page, "drop", EDITED)
    says(page, ".notice", "different labs")
    expect(page.locator(".slot.filled")).to_have_count(1)

    pick(page, "Choose a file", changed(COUNTER, "lab_version", 2))
    says(page, ".board .callout", "1.json: This file is shown as recorded, unverified")
    (tmp_path / "large.json").write_bytes(b" " * 20_000_001)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Replace").first.click()
    chooser.value.set_files(tmp_path / "large.json")  # As a buffer, it would take seconds to send.
    says(page, ".notice", "limit of 20 MB")
    deliver(page, "drop", COUNTER)
    says(page, ".headline", "Compare-and-swap kept 2 increments")
    page.get_by_role("button", name="Swap").click()
    says(page, ".headline", "Last-write-wins lost 2 increments")
    assert accessibility_problems(page) == []

    for left in (1, 0):
        page.get_by_role("button", name="Remove").first.click()
        expect(page.locator(".slot.filled")).to_have_count(left)
    expect(page.get_by_role("button", name="Show an example")).to_be_visible()


def test_the_example_and_the_schema_need_no_python(new_page, site_without_python):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto(f"{site_without_python}compare.html")
    page.get_by_role("button", name="Show an example").click()
    says(page, ".headline", "Last-write-wins lost 2 increments that the baseline kept.")
    assert not scrolls_sideways(page)
    schema = page.request.get(f"{site_without_python}replay.schema.json").json()
    assert schema["properties"]["format"]["const"] == "statelab.replay"

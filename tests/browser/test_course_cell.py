"""A course page on another origin gets its own PyScript cells, as docs/embedding.md says."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.playground_page import type_while_scrolling

PAGE = (Path(__file__).parents[2] / "docs" / "embedding.md").read_text(encoding="utf-8")
DOCS = PAGE.partition("## Python cells")[2]
EXAMPLE = re.search(r"```html\n(.*?)```", DOCS, re.DOTALL)[1]
POLICY = re.search(r"```csp\n(.*?)```", DOCS, re.DOTALL)[1]
SITE_IN_DOCS = "https://example.org/statelab/"
SECOND = """
<script type="statelab-cell">
  print("<b>text</b>")
  for n in range(5000): print(n)
  raise ValueError("<i>plain</i>")
</script>
"""


def open_course_page(page, serve, files):
    site = serve({f"course/site/{path}": data for path, data in files.items()}) + "course/site/"
    head = f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    html = f"<!doctype html><title>Week 3</title>{head}{EXAMPLE}{SECOND}"
    course = serve({"index.html": html.replace(SITE_IN_DOCS, site).encode()})
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.goto(course)
    return site, course, requests


def test_the_documented_cell_runs(page, serve, site_files):
    site, course, requests = open_course_page(page, serve, site_files)
    buttons, outputs = page.get_by_role("button"), page.get_by_role("status")
    expect(outputs).to_have_count(2)
    assert not any(url.endswith(".wasm") for url in requests)
    assert not page.evaluate("crossOriginIsolated")
    expect(page.locator("body")).to_be_focused()

    buttons.last.click()
    expect(outputs.last).to_contain_text("ValueError: <i>plain</i>")
    expect(outputs.last).to_contain_text("<b>text</b>")
    expect(outputs.last).to_contain_text("Only the first 500 lines")
    buttons.first.click()
    expect(outputs.first).to_have_text("64 of 70")
    assert len(page.workers) == 1

    page.get_by_role("textbox").last.fill("print('looping')\nwhile True: pass")
    buttons.last.click()
    expect(outputs.last).to_have_text("looping")
    page.once("dialog", lambda dialog: dialog.accept())
    with page.workers[0].expect_event("close"):
        buttons.last.click()
    page.get_by_role("textbox").last.fill("print('again', end='')")
    buttons.last.click()
    expect(outputs.last).to_have_text("again")

    assert any(url.endswith(".whl") for url in requests)
    assert [url for url in requests if not url.startswith((site, course, "blob:"))] == []


def test_a_cell_says_why_python_did_not_start(page, serve, site_files):
    files = {path: data for path, data in site_files.items() if not path.endswith(".whl")}
    open_course_page(page, serve, files)
    expect(page.get_by_role("status")).to_have_count(2)
    page.get_by_role("button").first.click()
    expect(page.get_by_role("status").first).to_contain_text("could not be downloaded")


def test_a_cell_shows_its_code_if_pyscript_does_not_load(page, serve, site_files):
    open_course_page(page, serve, {"cell.js": site_files["cell.js"]})
    expect(page.locator("pre").first).to_contain_text("import statelab")
    expect(page.locator("pre").first).to_contain_text("Access-Control-Allow-Origin")


def test_typing_past_the_edge_of_a_cell_keeps_the_letters_in_order(page, serve, site_files):
    open_course_page(page, serve, site_files)
    expect(page.get_by_role("status")).to_have_count(2)
    editor = page.get_by_role("textbox").first
    type_while_scrolling(editor, "no update is lost", "editor")
    assert editor.inner_text() == "# no update is lost"

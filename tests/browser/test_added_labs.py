"""Labs that were added with --lab have all that a built-in one has."""

import json
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from statelab.authoring.catalog import LABS_FOLDER
from statelab.authoring.checks.code import COMPILED_IN
from statelab.cli.new import new
from statelab.course.outline import open_course
from statelab.site.build import build_site
from tests.authoring.folders import SENT_TWICE, WITH_RATE, write_folder, write_lab
from tests.browser.course_page import CoursePage, course_files, element
from tests.browser.pages import LabPage, accessibility_problems, scrolls_sideways
from tests.browser.playground_page import Bench
from tests.browser.test_course_cell import open_course_page
from tests.small_site import course_of

# It imports modules that the smaller runtime leaves out, and those that no archive holds.
WORDS = f"""
import sqlite3, statistics, sys
from pathlib import Path

if sys.platform == "emscripten":
    import {", ".join(COMPILED_IN)}

SEAT = (Path(__file__).parent / "data" / "seat.txt").read_text("utf-8")
ROW = sqlite3.connect(":memory:").execute("select ?", [statistics.median([1, 7, 9])]).fetchone()[0]
"""
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>'


@pytest.fixture(scope="module")
def scaffold(tmp_path_factory):
    """What `statelab new` writes, after an afternoon's work on Windows."""
    folder = tmp_path_factory.mktemp("labs") / "Last Seat"
    new(folder)
    model, lesson = ((folder / name).read_text("utf-8") for name in ("model.py", "lesson.md"))
    model = model.replace("from statelab", "import words\nfrom statelab")
    model = model.replace("a seat off the count.", "a {words.SEAT} in row {words.ROW}.")
    return write_folder(
        folder,
        model_py=model.replace("\n", "\r\n").encode("utf-8-sig"),
        lesson_md=f"{lesson}\n![The seats](plan.svg)\n".encode("utf-16"),
        words_py=WORDS,
        data__seat_txt="<b>siège</b>",
        plan_svg=PICTURE,
    )


@pytest.fixture(scope="module")
def added_files(scaffold):
    tiny = write_lab(scaffold.parent / "tiny", WITH_RATE, ('"tiny"', '"tiny-2"'))
    overlay = write_folder(scaffold.parent / "counter", lesson_md="## In our words")
    trip = shutil.copytree(LABS_FOLDER / "trip", scaffold.parent / "trip")
    write_folder(trip, model_py=(trip / "model.py").read_text("utf-8") + "\nTrip.version = 7\n")
    course = course_of(scaffold.parent, "counter")
    return build_site(*open_course(course, [SENT_TWICE, scaffold, overlay, tiny, trip]))


@pytest.fixture(scope="module")
def added_site(serve, added_files):
    return serve(added_files)


def printed(folder, *words):
    command = [sys.executable, "-m", "statelab", *words, "--json", "--lab", folder]
    return subprocess.check_output(command)


def show(lab, tab):
    lab.page.get_by_role("tab", name=tab).click()


def test_the_example_has_every_feature(page, added_site):
    page.goto(f"{added_site}index.html")
    page.get_by_role("link", name="The email sent twice").last.click()
    lab = LabPage(page)
    show(lab, "Run")
    lab.expect(engine="ready", verdict="sent_twice")
    show(lab, "Run")
    lab.go_to(6)
    expect(lab.sentence).to_contain_text("sends the receipt again")
    expect(page.locator("#stage .diagram")).to_contain_text("2 items")
    expect(page.locator("[name=key]").first).to_be_disabled()
    assert accessibility_problems(page) == []

    page.goto(f"{added_site}sent-twice.html#emails=2&schedule=agent,crash&step=2")
    expect(lab.sentence).to_contain_text("The agent crashes")
    lab.set(design="checkpoint_before", crashes=2)
    lab.expect(verdict="never_sent")
    page.wait_for_url(lambda url: "crashes=2" in url)
    run = ["design=checkpoint_before", "emails=2", "crashes=2", "--schedule", "agent,crash"]
    assert lab.export() == printed(SENT_TWICE, "run", "sent-twice", *run)

    show(lab, "Compare")
    lab.press("Capture baseline")
    lab.set(design="idempotency_key")
    headline = page.locator("#compare-panel .headline")
    expect(headline).to_contain_text("Design: Checkpoint before → Idempotency key")
    lab.press("Clear baseline")
    lab.set(design="checkpoint_before")

    show(lab, "Every schedule")
    found = json.loads(printed(SENT_TWICE, "explore", "sent-twice", *run[:3]))
    count = f"{found['verdicts']['never_sent']} of {found['schedules']} schedules skip an email"
    expect(page.locator("[data-section=chart] .headline")).to_have_text(count)
    expect(page.locator("[data-section=table]")).to_contain_text("A key for each attempt")

    show(lab, "Challenges")
    page.get_by_role("link", name="Exactly once").click()
    result = page.locator(".challenge:visible .result")
    lab.set(design="idempotency_key")
    lab.press("Check my settings")
    expect(result).to_contain_text("Not yet.")
    lab.set(key="per_email")
    lab.press("Check my settings")
    expect(result).to_contain_text("Solved.")


@pytest.mark.pyodide
def test_a_new_lab_runs_with_its_own_modules_and_data(new_page, added_site, scaffold):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto(f"{added_site}last-seat.html#seats=2&schedule=b,a,b&step=3")
    lab = LabPage(page)
    expect(lab.sentence).to_have_text("Agent B takes a <b>siège</b> in row 7.")
    assert lab.export() == printed(scaffold, "run", "last-seat", "seats=2", "--schedule", "b,a,b")
    show(lab, "Learn")
    expect(page.get_by_role("img", name="The seats")).to_have_js_property("naturalWidth", 40)
    assert not scrolls_sideways(page)

    page.goto(f"{added_site}counter.html#ui.tab=learn")
    expect(page.get_by_role("heading", name="In our words")).to_be_visible()


def test_an_added_lab_can_be_embedded(page, serve, added_site):
    embed = element(added_site, 'lab="last-seat" booking="with_a_lock" ui.lesson="show"')
    lab = CoursePage(page, serve(course_files(embed))).lab()
    lab.page.locator("#stage").get_by_role("button", name="Next").click()
    expect(lab.sentence).to_contain_text("Agent A takes the lock")
    expect(lab.page.get_by_role("img", name="The seats")).to_have_js_property("naturalWidth", 40)
    lab.expect(engine="idle")


def test_a_float_setting_keeps_what_is_being_typed(page, added_site):
    page.goto(f"{added_site}tiny-2.html#rate=-0.25")
    lab, field = LabPage(page), page.get_by_label("Rate")
    lab.expect(engine="ready")
    expect(field).to_have_value("-0.25")
    field.fill("1")
    page.wait_for_url(lambda url: "rate=1.0" in url)
    field.press_sequentially(".25")
    page.wait_for_url(lambda url: "rate=1.25" in url)
    assert json.loads(lab.export())["params"]["rate"] == 1.25
    field.fill("2")
    expect(page.locator("[data-setting=rate] .problem")).to_contain_text("from -1 to 1.5")


ADDED_CODE = """from statelab.labs.last_seat.words import ROW
import statelab
print(statelab.run('last-seat').lab, ROW, statelab.run('trip').lab_version)"""


@pytest.mark.thorough
def test_the_playground_has_the_added_labs(page, added_site):
    bench = Bench(page, f"{added_site}workbench.html#cell")
    bench.run(ADDED_CODE)
    expect(bench.printed).to_have_text("last-seat 7 7")


@pytest.mark.thorough
def test_a_course_cell_has_the_added_labs(page, serve, added_files):
    open_course_page(page, serve, added_files)
    expect(page.get_by_role("status")).to_have_count(2)
    page.get_by_role("textbox").last.fill(ADDED_CODE)
    page.get_by_role("button").last.click()
    expect(page.get_by_role("status").last).to_have_text("last-seat 7 7")

"""Links, embeds, saved progress and saved code from a release work on today's pages."""

import json
import time

import pytest
from playwright.sync_api import expect

from tests.browser.course_page import CoursePage, course_files, frame
from tests.browser.pages import PATIENCE_MS, LabPage
from tests.browser.playground_page import Bench
from tests.released.frozen import build_with_every_folder, changes, essentials, read, rows

#: What a reader sees. Whatever this knows of the markup may follow the markup; its answer may not.
LOOK = """() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const seen = (selector) => all(selector).filter((element) => element.checkVisibility());
  const root = document.querySelector("[data-lab]");
  const scheme = getComputedStyle(document.documentElement).colorScheme;
  const controls = all("form.settings [name]");
  const compared = seen("table.beside tbody tr")
    .map((row) => all("td", row).map((td) => td.textContent));
  return {
    step: Number(root.dataset.step),
    tab: seen("[role=tab][aria-selected=true]")[0]?.dataset.tab ?? null,
    experiment: seen("[data-experiment]")[0]?.dataset.experiment ?? null,
    challenge: seen("section[data-challenge]")[0]?.dataset.challenge ?? null,
    theme: ["light", "dark"].includes(scheme) ? scheme : "system",
    lesson: seen(".prose").length > 0,
    red: seen("#stage .verdict.loss").length > 0,
    locked: Object.fromEntries(controls.map((c) => [c.name, c.matches(":disabled")])),
    shown: Object.fromEntries(controls.map((c) => [c.name, c.checkVisibility()])),
    compared: Object.fromEntries(
      compared.filter((cells) => cells.length && cells.every((cell) => /^-?\\d+$/.test(cell)))
        .map((cells) => [cells.join(" against "), true]),
    ),
  };
}"""


@pytest.fixture(scope="module")
def added_site(serve, once):
    return serve(once("released site", build_with_every_folder))


def lasting_changes(then, look):
    """A page takes a moment to follow a link, so a change counts only if it stays."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while (found := changes(then, look())) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def check(row, lab, replay):
    assert lasting_changes(row["shows"], lambda: lab.page.evaluate(LOOK)) == [], row["link"]
    if "run" in row:
        run = lasting_changes(row["run"], lambda: essentials(json.loads(replay())))
        assert run == [], row["link"]


def export(lab):
    lab.settle()
    return lab.export()


def ask_for_replay(course):
    course.send({"statelab": 1, "type": "replay", "id": 7})
    return course.message(statelab=1, type="replay", id=7)["replay"]


def restore(page, site, name):
    """Once, and not on every load, so that what the site makes of the old storage is what stays."""
    page.goto(f"{site}licences.txt")
    page.evaluate("saved => Object.assign(localStorage, saved)", json.loads(read(name)))


def links(kind, lab=""):
    return [
        row for row in rows("links.jsonl") if row["kind"] == kind and row["link"].startswith(lab)
    ]


@pytest.mark.parametrize("name", ["researchers", "counter", "trip", "print-queue"])
def test_a_link_shows_what_it_showed(request, new_page, name):
    site = request.getfixturevalue("added_site" if name == "print-queue" else "site")
    lab = LabPage(new_page(reduced_motion="reduce"))
    table = links("page", name)
    assert table
    for row in table:
        lab.page.goto(site + row["link"])
        check(row, lab, lambda: export(lab))


def test_a_frame_shows_what_it_showed(page, serve, site):
    first, *others = links("frame")
    course = CoursePage(
        page, serve(course_files(frame(site, first["link"], 'width="1100" height="800"')))
    )
    assert course.message(statelab=1, type="ready")["lab"] == "counter"
    assert course.message(subject="lti.frameResize")["height"] > 0
    lab = course.lab()
    check(first, lab, lambda: ask_for_replay(course))
    assert course.message(type="finished", lab="counter")["verdict"] == "updates_lost"
    for row in others:
        course.send({"statelab": 1, "type": "open", "fragment": row["link"].partition("#")[2]})
        check(row, lab, lambda: ask_for_replay(course))
    lab.page.get_by_role("spinbutton", name="Final value").fill("2")
    lab.press("Check my prediction")
    assert course.message(type="challenge", lab="counter", challenge="three-writers")["solved"]
    assert page.evaluate("heard.filter((message) => message.type === 'error')") == []
    course.send({"statelab": 1, "type": "no-such-type", "id": "mine"})
    assert course.message(type="error", id="mine")["message"]


def test_a_course_page_keeps_its_element_and_its_cell(page, serve, site):
    html = read("course-page.html").replace("https://example.org/labs/", site)
    course = CoursePage(page, serve(course_files(html)))
    element, lab = page.locator("state-lab"), course.lab("state-lab iframe")
    assert course.event(type="ready")["lab"] == "trip"
    page.get_by_role("button").click()
    lab.press("Load this run")
    [row] = links("element")
    check(row, lab, lambda: element.evaluate("lab => lab.replay()"))
    expect(page.locator("state-lab iframe")).to_have_attribute("title", "Our trip")

    element.evaluate("lab => lab.setAttribute('step', '13')")
    assert course.event(type="finished", lab="trip")["verdict"] == "all_kept"
    element.evaluate("lab => lab.setAttribute('strategy', 'hope')")
    assert course.event(type="error")["message"]
    expect(page.get_by_role("status")).to_have_text("64 of 70")


def test_saved_progress_is_whole(page, added_site):
    restore(page, added_site, "progress-storage.json")
    lab = LabPage(page)
    for name, challenges in json.loads(read("progress-solved.json")).items():
        page.goto(f"{added_site}{name}.html")
        page.get_by_role("tab", name="Challenges").click()
        for challenge, solved in challenges.items():
            link = page.get_by_role("tabpanel").locator(f"a[href*='ui.challenge={challenge}']")
            expect(link).to_be_visible()
            expect(link.get_by_text("Solved", exact=True)).to_be_visible(visible=solved)
    hand_in = json.loads(lab.download("Download hand-in"))
    assert changes(json.loads(read("hand-ins/test-learner.json")), hand_in) == []


def test_saved_code_is_whole_and_still_runs(page, site):
    restore(page, site, "workbench-storage.json")
    for row in rows("workbench.jsonl"):
        bench = Bench(page, site + row["link"])
        assert bench.download("Download") == row["code"]
        if "set_aside" in row:
            bench.button("Bring back my code").click()
            assert bench.download("Download") == row["set_aside"]
        bench.run(None, "ran to its end")
        if "printed" in row:
            expect(bench.printed).to_have_text(row["printed"])
        else:  # It was written for an exercise.
            expect(page.get_by_role("link", name="its code challenge")).to_be_visible()

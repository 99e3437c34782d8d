"""An embed stays what its author set."""

import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import statelab
from tests.browser.course_page import CoursePage, course_files, frame
from tests.browser.pages import deliver

SIZE = 'width="1100" height="790"'


@pytest.fixture
def embed(page, serve, site):
    def open_embed(link, size=SIZE):
        return CoursePage(page, serve(course_files(frame(site, link, size)))).lab()

    return open_embed


def test_a_locked_list_of_challenges_leads_to_each_and_back(embed):
    lab = embed("counter#ui.tab=challenges&ui.settings=lock")
    lab.page.locator("[data-opens=end-at-two]").click()
    lab.press("All challenges")
    expect(lab.page.locator("[data-opens=three-writers]")).to_be_visible()
    lab = embed("counter#ui.challenge=end-at-two&ui.settings=lock")
    expect(lab.button("Check my schedule")).to_be_visible()
    expect(lab.button("All challenges")).to_have_count(0)


def test_the_transport_is_in_sight_of_the_form_and_take_over_leaves_the_diagram_in_sight(embed):
    lab = embed("trip#step=5", 'width="700" height="1500"')
    expect(lab.page.get_by_role("textbox", name="Title")).to_be_in_viewport(ratio=1)
    expect(lab.button("Next")).to_be_in_viewport(ratio=1)

    lab = embed("counter#step=3", 'width="700" height="500"')
    lab.press("Take over")
    lab.page.wait_for_function("""() => {
      const box = (part) => document.querySelector(`#stage ${part}`).getBoundingClientRect();
      return box(".sentence").top >= 0 && box(".lanes").bottom <= box(".console").top;
    }""")


@pytest.mark.parametrize(
    ("link", "file", "cause"),
    [
        ("counter#policy=last_write_wins&ui.settings=lock", "counter", "fixes the run"),
        ("counter#ui.challenge=end-at-two", "counter", "fixes the run"),
        ("counter#policy=last_write_wins", "trip", "of another lab"),
    ],
)
def test_a_file_cannot_replace_what_the_author_chose(embed, link, file, cause):
    lab = embed(link)
    for how in ("paste", "drop"):
        deliver(lab.page, how, statelab.run(file).to_json())
        expect(lab.page.locator(".notices [role=alert]")).to_contain_text(cause)
        lab.press("Dismiss")
    lab.expect(lab="counter", verdict="updates_lost")


def test_an_experiment_after_a_baseline_is_no_error(embed):
    lab = embed("counter#ui.lesson=show")
    lab.page.get_by_role("tab", name="Compare").click()
    lab.press("Capture baseline")
    expect(lab.page.locator(".board")).to_be_visible()
    lab.page.get_by_role("tab", name="Run").click()
    lab.open_experiment("Let the store add")
    expect(lab.page.locator(".prompt:visible")).to_have_count(1)
    expect(lab.page.locator(".notice")).to_have_count(0)


def test_an_embedded_comparison_waits_under_the_cover(embed):
    lab = embed("counter#policy=last_write_wins&ui.baseline=default&ui.settings=hide")
    lab.expect(engine="idle")
    lab.press("Load this run")
    expect(lab.page.locator(".board .headline")).to_contain_text("lost 2 increments")


@pytest.mark.thorough
def test_reset_returns_to_the_authors_run_even_after_a_reload(embed):
    lab = embed("counter#Policy=last-write-wins&rounds=1&schedule=b")
    lab.press("Load this run")
    lab.settle()
    lab.set(policy="atomic_increment", workers=3)
    lab.page.wait_for_function("location.hash.includes('workers=3')")
    with lab.page.expect_navigation():
        lab.page.evaluate("location.reload()")
    lab.press("Load this run")
    lab.settle()
    lab.press("Reset settings")
    expected = statelab.run("counter", {"policy": "last_write_wins", "rounds": 1}, "b")
    expect(lab.page.locator("[name=workers]")).to_have_value("2")
    lab.press("Export")
    lab.press("Show as text")
    expect(lab.page.get_by_role("dialog").get_by_role("textbox")).to_have_value(expected.to_json())


def test_clearing_the_readers_edits_keeps_the_authors(embed):
    edits = json.dumps([{"after": 12, "action": "set", "path": "/title", "value": "Porto"}])
    lab = embed(f"trip#edits={quote(edits)}&step=13")
    lab.press("Load this run")
    title, budget = (lab.page.get_by_role("textbox", name=name) for name in ("Title", "Budget"))
    expect(title).to_have_value("Porto")
    expect(lab.button("Clear my edits")).to_have_count(0)
    budget.fill("7")
    lab.press("Clear my edits")
    expect(budget).to_have_value("450")
    expect(title).to_have_value("Porto")
    expect(lab.button("Clear my edits")).to_have_count(0)


@pytest.mark.parametrize(
    ("link", "shown_as", "most_unused"),
    [
        ("counter#policy=last_write_wins", "The whole lab", 400),
        ("researchers", None, 30),
        ("trip#strategy=ownership", "The whole lab", 550),
        ("counter#ui.challenge=three-writers", "Lock", 360),
    ],
)
@pytest.mark.thorough
def test_a_plain_frame_is_tall_enough_at_every_step(
    open_lab, new_page, serve, link, shown_as, most_unused
):
    lab = open_lab(link, python=False)
    lab.press("Share")
    lab.press("Embed")
    if shown_as:
        lab.page.get_by_role("radio", name=shown_as).check()
    expect(lab.button("Copy the plain frame")).to_be_enabled()
    snippet = lab.page.get_by_role("textbox", name="Plain frame").input_value()
    course = CoursePage(new_page(), serve(course_files(f"<div>{snippet}</div>")))
    assert course.page.locator("iframe").get_attribute("allowfullscreen") == ""
    inner = course.lab().page
    overflow = """() => {
      const scrubber = document.querySelector(".scrubber");
      return Math.max(...Array.from({ length: Number(scrubber.max) + 1 }, (_, step) => {
        scrubber.value = step;
        scrubber.dispatchEvent(new Event("input"));
        return document.body.offsetHeight - innerHeight;
      }));
    }"""
    for width in (715, 760, 1020):
        course.page.locator("div").evaluate("(e, width) => e.style.width = `${width}px`", width)
        inner.wait_for_function(f"innerWidth === {width}")
        inner.evaluate(
            "async () => { for (const _ of '123') await new Promise(requestAnimationFrame) }"
        )
        inner.evaluate("document.querySelector('.settings > details').open = true")
        assert -most_unused < inner.evaluate(overflow) <= 0
        assert inner.evaluate("document.documentElement.scrollHeight <= innerHeight")

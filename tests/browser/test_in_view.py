"""What is playing is in view: on a projector, on a phone and on paper."""

import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from statelab.authoring.catalog import BUILT_IN
from statelab.core.runner import play, set_up
from statelab.course.content import content_of
from statelab.site.links import fragment
from tests.browser.pages import LabPage, accessibility_problems, scrolls_sideways

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 375, "height": 667}}
EDITS = [{"after": 2 + n // 7, "action": "set", "path": "/budget", "value": n} for n in range(70)]
LARGE = {"counter": "workers=4&rounds=4", "trip": f"edits={quote(json.dumps(EDITS))}"}
UNCOVERED = """(screen) => {
  const box = (selector) => screen.querySelector(selector).getBoundingClientRect();
  const [sentence, lanes, transport] = [".caption", ".lanes", ".console"].map(box);
  return sentence.top > -1 && lanes.bottom <= transport.top && transport.bottom < innerHeight + 1;
}"""
#: The steps whose numbers show whole in each row, and how large a card's text is.
PRINTED = """() => [...document.querySelectorAll("#stage .lanes")]
  .filter((row) => row.offsetHeight)
  .map((row) => {
    const shows = (column) => {
      const box = column.firstChild.getBoundingClientRect();
      return [column.closest("svg"), row].every((frame) => {
        const { left, right } = frame.getBoundingClientRect();
        return box.left > left - 1 && box.right < right + 1;
      });
    };
    return {
      steps: [...row.querySelectorAll(".column")].filter(shows).map((c) => Number(c.dataset.at)),
      labels: row.firstElementChild.textContent,
      scale: row.lastElementChild.getScreenCTM().a,
    };
  })"""


def expect_uncovered(page):
    page.wait_for_function(UNCOVERED, arg=page.locator(".screen:visible").element_handle())


def open_settings(lab):
    lab.page.locator(".settings summary").first.click()


def test_space_plays_after_a_click_on_a_control(open_lab):
    lab = open_lab("counter", python=False)
    page = lab.page
    for control in (lab.button("Expand"), lab.button("Next"), page.get_by_role("tab", name="Run")):
        control.click()
        page.keyboard.press("Space")
        expect(lab.button("Pause")).to_be_visible()
        page.keyboard.press("Space")
        expect(lab.button("Play")).to_be_visible()
        expect(lab.button("Shrink")).to_be_visible()


def test_space_presses_a_button_that_was_reached_by_keyboard(open_lab):
    lab = open_lab("counter", python=False)
    lab.press("Next")
    for key in ("Shift+Tab", "Tab", "Space"):
        lab.page.keyboard.press(key)
    expect(lab.button("Play")).to_be_visible()
    lab.expect(step=2)


@pytest.mark.parametrize(
    "link", ["counter", "counter#workers=4&rounds=4", "researchers", "trip#strategy=ownership"]
)
def test_a_projector_shows_every_lane_without_scrolling(open_lab, link):
    lab = open_lab(link, **PROJECTOR)
    lab.press("Expand")
    expect_uncovered(lab.page)
    if "trip" not in link:
        open_settings(lab)
        expect(lab.page.locator(".segments").first).to_be_in_viewport(ratio=1)
    lab.go_to("end")
    expect_uncovered(lab.page)
    assert lab.page.evaluate("scrollY") == 0


def test_the_compare_page_shows_both_runs_whole(new_page, site):
    page = new_page(**PROJECTOR)
    page.goto(f"{site}compare.html")
    LabPage(page).press("Show an example")
    expect_uncovered(page)
    assert accessibility_problems(page) == []


@pytest.mark.parametrize("how", ["click", "key"])
def test_stepping_brings_the_lanes_out_from_behind_the_transport(open_lab, how):
    lab = open_lab("counter", viewport={"width": 900, "height": 720})
    open_settings(lab)
    assert not lab.page.locator("#stage .screen").evaluate(UNCOVERED)
    if how == "click":
        lab.press("Next")
    else:
        lab.page.keyboard.press("ArrowRight")
    expect_uncovered(lab.page)


def test_on_a_phone_a_changed_setting_plays_in_sight(open_lab):
    lab = open_lab("counter", **PHONE)
    open_settings(lab)
    lab.set(policy="last_write_wins")
    expect_uncovered(lab.page)
    expect(lab.button("Pause")).to_be_visible()


def test_on_a_phone_the_run_waits_for_someone_who_is_typing(open_lab):
    lab = open_lab("counter", **PHONE)
    open_settings(lab)
    workers = lab.page.get_by_role("spinbutton", name="Workers")
    workers.fill("3")
    expect(lab.page.locator("#stage .lanes")).to_contain_text("Worker C")
    assert lab.button("Play").is_visible()
    expect(workers).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("name", BUILT_IN.packages)
def test_every_choice_fits_its_control_at_every_width(open_lab, name):
    page = open_lab(name, python=False, **PHONE).page
    page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
    for width in (320, 375, 390, 430, 480, 600, 768):
        page.set_viewport_size({"width": width, "height": 667})
        overflow = "(all) => all.filter((one) => one.scrollWidth > one.clientWidth).length"
        assert page.locator(".settings .segments").evaluate_all(overflow) == 0, width
        assert not scrolls_sideways(page), width


def test_the_share_menu_closes_as_a_menu_does(open_lab):
    lab = open_lab("counter", python=False, **PHONE)
    page, menu = lab.page, lab.page.locator("#share")
    # A smooth scroll after Expand would move the button between aiming and clicking.
    page.emulate_media(reduced_motion="reduce")
    lab.press("Expand")
    for close in (
        lambda: page.keyboard.press("Escape"),
        lambda: lab.press("Share"),
        lambda: page.get_by_role("heading", level=1).click(),
        lambda: lab.button("Shrink").focus(),
    ):
        lab.press("Share")
        expect(menu).to_be_in_viewport(ratio=1)
        close()
        expect(menu).to_be_hidden()
        expect(lab.button("Share")).to_have_attribute("aria-expanded", "false")
        expect(lab.button("Shrink")).to_be_visible()


@pytest.mark.parametrize("name", LARGE)
def test_a_large_run_prints_in_legible_rows(open_lab, name):
    lab = open_lab(f"{name}#{LARGE[name]}", viewport={"width": 720, "height": 1000})
    page = lab.page
    lab.go_to("end")
    columns = page.locator("#stage .column")
    steps = columns.evaluate_all("(all) => all.map((column) => Number(column.dataset.at))")
    labels = page.locator("#stage .lanes svg").first.text_content()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    rows = page.evaluate(PRINTED)
    assert len(rows) > 3
    assert [step for row in rows for step in row["steps"]] == steps
    assert {row["labels"] for row in rows} == {labels}
    assert min(row["scale"] for row in rows) > 0.8
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(columns).to_have_count(len(steps))


@pytest.mark.parametrize(
    "link", ["workers=3&policy=last_write_wins&ui.baseline=default", "ui.challenge=end-at-two"]
)
def test_a_projector_shows_every_lane_of_a_comparison_and_of_a_challenge(open_lab, link):
    lab = open_lab(f"counter#{link}", **PROJECTOR)
    lab.press("Expand")
    expect_uncovered(lab.page)


def each_design(open_lab, name):
    lab = open_lab(name)
    for design in content_of(BUILT_IN, name).designs:
        link = fragment(play(set_up(BUILT_IN[name], design.params)))
        lab.page.evaluate("(link) => { location.hash = link }", f"{link}&step=1")
        lab.expect(step=1)
        lab.settle()
        yield lab
        lab.go_to(0)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_laptop_shows_the_transport_and_the_lit_lines_of_every_design(open_lab, name):
    for lab in each_design(open_lab, name):
        expect(lab.page.locator("#stage .screen")).to_be_in_viewport(ratio=1)
        for marker in lab.page.locator("#stage .source mark.now:visible").all():
            expect(marker).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_design_fits_a_laptop_with_its_code(open_lab, name):
    for lab in each_design(open_lab, name):
        expect(lab.page.locator("#stage .screen")).to_be_in_viewport(ratio=1)
        assert lab.page.locator("#stage .source").evaluate_all(
            "(all) => all.every((code) => code.scrollHeight <= code.clientHeight + 1)"
        )


def test_the_counter_opens_calm_and_keeps_its_end_to_itself(open_lab):
    page = open_lab("counter#step=2").page
    assert page.locator(":is(a[href], button, input, select, summary):visible").count() <= 35
    expect(page.locator("#stage .card.now text").first).to_be_visible()
    assert page.locator("#stage .card.future text").count() > 0
    expect(page.locator("#stage .card.future text:visible")).to_have_count(0)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "trip"])
def test_a_phone_shows_the_sentence_the_picture_and_the_lit_line_together(open_lab, name):
    lab = open_lab(f"{name}#step=2", viewport={"width": 360, "height": 740})
    lab.press("Next")
    lab.page.wait_for_function("""() => {
      const box = (part) => document.querySelector(`#stage ${part}`).getBoundingClientRect();
      const code = box(".source"), bottom = Math.min(code.bottom, box(".console").top);
      const lines = [...document.querySelectorAll("#stage [aria-current=step]")]
        .map((line) => line.getBoundingClientRect());
      const isWhole = (line) => line.top >= code.top && line.bottom <= bottom;
      return box(".sentence").top >= 0 && lines.some(isWhole);
    }""")

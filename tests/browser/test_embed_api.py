"""`<state-lab>`, and the messages beneath it."""

import gzip

import pytest
from playwright.sync_api import expect

import statelab
from tests.browser.course_page import CoursePage, course_files, element, frame

FITS = """() => {
  const frame = document.querySelector("state-lab").shadowRoot.querySelector("iframe");
  return frame.offsetHeight === heard.findLast((m) => m.subject === "lti.frameResize")?.height;
}"""


@pytest.fixture
def host(page, serve):
    return lambda body: CoursePage(page, serve(course_files(body)))


def change(tag, **attributes):
    write = "(tag, all) => Object.entries(all).forEach((pair) => tag.setAttribute(...pair))"
    tag.evaluate(write, {name.replace("ui_", "ui."): value for name, value in attributes.items()})


def test_the_script_is_small(site_files):
    assert len(gzip.compress(site_files["embed.js"])) <= 5000


def test_attributes_change_the_run_and_events_report_it(host, page, site):
    marks = 'class="wide" data-week="3" _ngcontent-c1 x-on:ready="f" onclick=""'
    course = host(element(site, f'id="one" lab="counter" policy="last_write_wins" {marks}'))
    tag, lab = page.locator("state-lab"), course.lab()
    entries = page.evaluate("history.length")
    assert course.event(type="ready") == {"type": "ready", "on": "one", "lab": "counter"}
    expected = statelab.run("counter", {"policy": "last_write_wins"})
    assert tag.evaluate("tag => tag.replay()") == expected.to_json()

    lab.go_to("end")
    assert course.event(type="finished")["verdict"] == "updates_lost"
    step = lab.root.get_attribute("data-step")
    change(tag, ui_theme="dark")
    expect(lab.page.locator("html")).to_have_css("color-scheme", "dark")
    lab.expect(step=step, engine="idle")

    at_once = "tag => { tag.setAttribute('workers', 3); return tag.replay(); }"
    expected = statelab.run("counter", {"policy": "last_write_wins", "workers": 3})
    assert tag.evaluate(at_once) == expected.to_json()
    change(tag, workers="9")
    assert "workers cannot be" in course.event(type="error")["message"]
    assert tag.evaluate("tag => tag.replay()") == expected.to_json()

    # A challenge frees its own settings, and reports each check.
    tag.evaluate("tag => ['policy', 'workers'].forEach((name) => tag.removeAttribute(name))")
    change(tag, lab="researchers", ui_challenge="stay-parallel", ui_settings="hide")
    course.event(type="ready", lab="researchers")
    lab = course.lab()
    expect(lab.page.locator("[name=execution]").first).to_be_hidden()
    lab.expect(engine="idle")
    lab.press("Check my")
    assert course.event(type="challenge", challenge="stay-parallel")["solved"] is False
    lab.set(keys="distinct")
    lab.press("Check my")
    assert course.event(type="challenge", challenge="stay-parallel")["solved"] is True
    assert page.evaluate("history.length") == entries


def test_the_element_follows_its_content_up_and_down(host, page, site):
    course = host(element(site, 'lab="counter"'))
    tag, lab = page.locator("state-lab"), course.lab()

    def height():
        # A lesson grows as it loads, and a height that lasts less than a frame is never sent.
        fitted = "innerHeight === Math.ceil(document.body.getBoundingClientRect().height)"
        content = lab.page.wait_for_function(f"{fitted} && innerHeight").json_value()
        course.page.wait_for_function(f"heard.some((m) => m.height === {content})")
        page.wait_for_function(FITS)
        lab.page.wait_for_function("innerHeight === document.documentElement.scrollHeight")
        return lab.page.evaluate("innerHeight")

    short = height()
    change(tag, ui_lesson="show")
    expect(lab.page.locator(".prose")).to_be_visible()
    assert height() > short + 500
    change(tag, ui_lesson="hide")
    expect(lab.page.locator(".prose")).to_be_hidden()
    assert height() == short


def test_the_frames_height_never_changes_its_contents(host, page, site):
    """Which is why there can be no feedback, even when Expand has only the frame to fill."""
    lab = host(frame(site, "counter", 'width="1100" height="600"')).lab()
    lab.press("Expand")
    expect(lab.page.locator(".notice")).to_contain_text("cannot fill the screen")
    heights = set()
    for height in (200, 900, 3000):
        page.locator("iframe").evaluate("(frame, height) => frame.height = height", height)
        lab.page.wait_for_function(f"innerHeight === {height}")
        lab.page.evaluate("new Promise((done) => requestAnimationFrame(done))")
        heights.add(lab.page.evaluate("document.body.offsetHeight"))
    assert len(heights) == 1


def test_a_missing_or_wrong_lab_is_explained(host, page, site):
    course = host(element(site, 'id="none"') + element(site, 'id="typo" lab="countr"'))
    expect(page.locator("#none")).to_contain_text("needs a lab attribute")
    assert "embed/countr.html" in course.event(type="error", on="typo")["message"]
    typo = page.locator("#typo")
    assert "No lab answered" in typo.evaluate("tag => tag.replay().catch((e) => e.message)")
    change(typo, lab="counter")
    course.event(type="ready", on="typo")
    expect(typo.get_by_role("link", name="See the labs")).to_have_count(0)


def test_bad_messages_are_refused_and_only_the_parent_is_heard(host, page, site_without_python):
    course = host(frame(site_without_python, "counter#step=2") + '<iframe srcdoc="x"></iframe>')
    lab = course.lab("iframe[src]")
    assert course.message(type="ready") == {"statelab": 1, "type": "ready", "lab": "counter"}
    for fields, cause in [
        ({"statelab": 2, "type": "replay"}, "statelab is 2. This frame speaks version 1."),
        ({}, "type is missing. Use “open” or “replay”."),
        ({"type": "constructor"}, "type is “constructor”."),
        ({"type": "open"}, "fragment is missing."),
        ({"type": "open", "fragment": {"policy": "x"}}, "fragment is an object."),
        ({"type": "open", "fragment": "", "step": 1}, "“open” has no field “step”."),
        ({"type": "open", "fragment": "step=-1"}, "step cannot be “-1”."),
        ({"type": "replay", "id": []}, "id is a list."),
    ]:
        course.send({"statelab": 1} | fields)
        assert cause in course.message(type="error")["message"]

    for foreign in (None, "hello", {"subject": "lti.frameResize.response"}):
        course.send(foreign)
    sibling = page.locator("iframe[srcdoc]").element_handle().content_frame()
    request = {"statelab": 1, "type": "open", "fragment": "step=5"}
    sibling.evaluate("request => parent.frames[0].postMessage(request, '*')", request)
    course.send({"statelab": 1, "type": "replay", "id": "last"})
    assert course.message(type="replay", id="last")["replay"] == statelab.run("counter").to_json()
    assert page.evaluate("heard.filter((message) => message.type === 'error')") == []
    lab.expect(step=2)

    # A run that Python cannot compute must not be answered with some other run.
    course.send({"statelab": 1, "type": "open", "fragment": "#workers=3"})
    course.send({"statelab": 1, "type": "replay", "id": 7})
    assert "answered 404" in course.message(type="error", id=7)["message"]


@pytest.mark.thorough
def test_ten_embeds_wait_for_a_touch_and_disturb_nothing(host, page, site):
    presets = ['workers="3"', 'ui.challenge="end-at-two"', 'step="2"', 'rounds="1"', ""] * 2
    tags = [element(site, f'id="e{i}" lab="counter" {p}') for i, p in enumerate(presets)]
    course = host('<input aria-label="Notes" autofocus>' + "".join(tags))
    course.event(type="ready", on="e0")
    assert page.locator("iframe").count() <= 2
    notes = page.get_by_label("Notes")
    page.keyboard.type("a b")
    expect(notes).to_have_value("a b")
    assert page.evaluate("scrollY") == 0

    labs = []
    for index in range(10):
        page.locator(f"#e{index}").evaluate("tag => tag.scrollIntoView()")
        labs.append(course.lab(f"#e{index} iframe"))
    for lab in labs:
        lab.expect(engine="idle")
    expect(notes).to_be_focused()
    assert course.pythons == 0

    labs[7].button("Next").click()
    scrolled = page.evaluate("scrollY")
    page.keyboard.press("ArrowRight")
    labs[7].expect(step=4)
    page.keyboard.press("Home")
    labs[7].expect(step=0)
    labs[2].expect(step=2)
    assert page.evaluate("scrollY") == scrolled

    expect(labs[5].sentence).to_be_hidden()
    link = labs[5].page.get_by_role("link", name="Open full page")
    expect(link).to_have_attribute("href", f"{site}counter.html#workers=3")
    labs[5].press("Load this run")
    labs[5].expect(engine="ready")
    expect(labs[5].sentence).to_contain_text("3 workers")
    expect(labs[5].button("Play")).to_be_focused()
    assert course.pythons == 1
    assert [lab.root.get_attribute("data-engine") for lab in labs].count("idle") == 9

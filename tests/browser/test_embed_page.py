"""embed/<lab>.html: its options, its links, and frames of awkward sizes."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from statelab.authoring.catalog import BUILT_IN
from tests.browser.course_page import CoursePage, course_files, element, frame
from tests.browser.pages import LabPage, accessibility_problems, scrolls_sideways


@pytest.fixture
def host(page, serve):
    return lambda body: CoursePage(page, serve(course_files(body)))


@pytest.mark.parametrize("name", BUILT_IN.packages)
def test_an_embed_fits_from_320_pixels_and_starts_no_python(page, site, name):
    page.goto(f"{site}embed/{name}.html")
    lab = LabPage(page)
    lab.go_to("end")
    for width in (1200, 720, 320):
        page.set_viewport_size({"width": width, "height": 700})
        expect(page.get_by_role("link", name="Open full page")).to_be_visible()
        page.wait_for_function("document.body.scrollWidth <= innerWidth")
        assert not scrolls_sideways(page)
    expect(page.get_by_role("navigation")).to_have_count(0)
    lab.expect(engine="idle")
    assert accessibility_problems(page) == []


def test_options_shape_the_page_and_wrong_ones_are_named(host, site):
    course = host(
        frame(site, "counter#ui.settings=lock&ui.theme=Dark", 'width="1100" height="700"')
    )
    inner = course.lab().page
    policy, workers = inner.locator("[name=policy]").first, inner.locator("[name=workers]")
    lesson, tabs = inner.locator(".prose"), inner.get_by_role("tablist")
    expect(workers).to_be_visible()
    expect(workers).to_be_disabled()
    expect(inner.locator("html")).to_have_css("color-scheme", "dark")
    expect(lesson).to_be_hidden()
    expect(tabs).to_be_hidden()

    def reopen(fragment):
        course.send({"statelab": 1, "type": "open", "fragment": fragment})

    reopen("ui.settings=hide&ui.free=policy&ui.lesson=show&ui.theme=light")
    expect(workers).to_be_hidden()
    expect(policy).to_be_enabled()
    expect(lesson).to_be_visible()
    expect(inner.locator("html")).to_have_css("color-scheme", "light")
    reopen("ui.settings=hide")
    expect(inner.locator("form.settings")).to_be_hidden()

    for fragment, cause in {
        "ui.theme=<b>blue": "ui.theme cannot be “<b>blue”. Use system, light or dark.",
        "ui.settings=locked": "ui.settings cannot be “locked”. Use show, lock or hide.",
        "ui.lesson=": "ui.lesson cannot be “”. Use hide or show.",
        "ui.colour=red": "There is no option “ui.colour”. Use ui.settings,",
        "ui.settings=lock&ui.free=speed": "ui.free cannot name “speed”. Use policy, retry,",
        "ui.free=policy": "ui.free needs ui.settings=lock or ui.settings=hide.",
    }.items():
        reopen(fragment)
        assert cause in course.message(type="error")["message"]
        expect(inner.locator(".notices [role=alert]")).to_contain_text(cause)
    expect(workers).to_be_enabled()
    expect(tabs).to_be_visible()


def test_links_open_new_tabs_and_leave_the_back_button_alone(host, page, site_without_python):
    site = site_without_python
    course = host(element(site, 'lab="counter" policy="last_write_wins" ui.lesson="show"'))
    lab = course.lab()
    entries = page.evaluate("history.length")

    def follow(link):
        with page.context.expect_page() as opened:
            link.click()
        opened.value.wait_for_url(f"{site}**", wait_until="commit")
        url = opened.value.url
        opened.value.close()
        return url

    lab.root.get_by_role("button", name="Next").click()
    full_page = follow(lab.page.get_by_role("link", name="Open full page"))
    assert full_page == f"{site}counter.html#policy=last_write_wins&step=1"
    assert follow(lab.page.locator(".prose a[href*=glossary]").first).startswith(f"{site}glossary")

    lab.open_experiment("Let the store add")
    expect(lab.page.locator("[name=policy][value=atomic_increment]")).to_be_checked()
    expect(lab.sentence).to_be_in_viewport()

    page.locator("state-lab").evaluate("lab => lab.setAttribute('ui.settings', 'lock')")
    expect(lab.page.locator(".experiments")).to_be_hidden()
    lab.page.locator("#undoing-without-erasing > summary").click()
    run = lab.page.locator("#undoing-without-erasing a[href*='compensate=true']").first
    assert follow(run).startswith(f"{site}counter.html#policy=atomic_increment&crash=false")
    expect(lab.page.locator("[name=policy][value=atomic_increment]")).to_be_checked()
    assert page.evaluate("history.length") == entries


def test_messages_appear_in_the_part_of_a_tall_frame_that_is_seen(new_page, serve, site):
    page = new_page(viewport={"width": 360, "height": 400})
    course = CoursePage(page, serve(course_files(element(site, 'lab="counter" ui.lesson="show"'))))
    lab = course.lab()
    expect(lab.page.locator(".prose")).to_be_visible()
    page.wait_for_function("document.body.offsetHeight > 3000")
    page.evaluate("scrollTo(0, 2000)")
    lab.button("Export").evaluate("button => button.click()")
    expect(lab.page.locator(".notice")).to_be_in_viewport(ratio=1)
    lab.press("Show as text")
    expect(lab.page.get_by_role("dialog")).to_be_in_viewport(ratio=1)
    expect(lab.button("Close")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 2000


def test_a_short_fixed_frame_scrolls_and_expands_to_the_screen(host, page, site):
    lab = host(frame(site, "counter", 'width="320" height="200" allow="fullscreen"')).lab()
    lab.press("Next")
    lab.expect(step=1)
    lab.press("Export")
    expect(lab.page.locator(".notice")).to_be_in_viewport(ratio=1)
    lab.press("Show as text")
    expect(lab.button("Close")).to_be_in_viewport(ratio=1)
    lab.press("Close")
    lab.press("Expand")
    page.wait_for_function("document.fullscreenElement?.localName === 'iframe'")
    lab.press("Shrink")
    page.wait_for_function("!document.fullscreenElement")


@pytest.mark.thorough
def test_the_embed_button_previews_the_run_and_its_snippets_work(open_lab, new_page, serve):
    context = {"permissions": ["clipboard-read", "clipboard-write"]}
    lab = open_lab("counter#policy=last_write_wins&step=3", python=False, **context)
    page = lab.page
    lab.press("Share")
    lab.press("Embed")
    dialog = page.get_by_role("dialog", name="Embed this run")
    preview = dialog.frame_locator("iframe")
    expect(preview.locator("[data-lab]")).to_have_attribute("data-verdict", "updates_lost")
    expect(preview.locator("[data-figure]")).to_be_visible()
    dialog.get_by_role("radio", name="The whole lab").check()
    dialog.get_by_label("Start at step 3").check()
    dialog.get_by_role("radio", name="Lock").check()
    dialog.get_by_role("radio", name="Dark").check()
    expect(preview.locator("[data-lab]")).to_have_attribute("data-step", "3")
    expect(preview.locator("[name=workers]")).to_be_disabled()
    assert accessibility_problems(page) == []

    snippets = []
    for name in ("Copy the plain frame", "Copy the element"):
        lab.press(name)
        expect(dialog.get_by_role("status")).to_have_text("Copied.")
        snippets.append(page.evaluate("navigator.clipboard.readText()"))
    lab.press("Close")
    expect(page.locator("iframe")).to_have_count(0)
    expect(lab.button("Share")).to_be_focused()

    course = CoursePage(new_page(), serve(course_files("".join(snippets))))
    for selector in ("body > iframe", "state-lab iframe"):
        course.page.evaluate("scrollTo(0, 500)")
        pasted = course.lab(selector)
        pasted.expect(step=3, verdict="updates_lost", engine="idle")
        expect(pasted.page.locator("[name=workers]")).to_be_disabled()
        expect(pasted.page.locator("html")).to_have_css("color-scheme", "dark")


def test_a_snippet_is_as_tall_as_its_run_and_keeps_the_readers_text(open_lab):
    edits = '[{"note":"</state-lab> & {{ x }} *y*"}]'
    lab = open_lab(f"trip#{urlencode({'edits': edits})}", python=False)
    lab.press("Share")
    lab.press("Embed")
    dialog = lab.page.get_by_role("dialog", name="Embed this run")
    dialog.get_by_role("radio", name="The whole lab").check()
    # This run is not built in, so a preview that waited for a touch would be only a short cover.
    expect(dialog.frame_locator("iframe").locator("#stage .sentence")).to_be_visible()
    plain = dialog.get_by_role("textbox", name="Plain frame")
    expect(plain).to_have_value(re.compile(r'height="([89]\d\d|\d{4})"'))

    snippet = dialog.get_by_role("textbox", name="Element").input_value()
    assert "{{" not in snippet
    read = """(snippet) => new DOMParser().parseFromString(snippet, "text/html")
      .querySelector("state-lab").getAttribute("edits")"""
    assert lab.page.evaluate(read, snippet) == edits

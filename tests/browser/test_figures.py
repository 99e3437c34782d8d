"""Figures: in a lesson, in an embed, and alone in a file."""

import re

import pytest
from playwright.sync_api import expect

from statelab.authoring.catalog import BUILT_IN
from statelab.site.lessons.saved_figure import figure_html
from statelab.site.output import write_site
from tests.browser.course_page import CoursePage, course_files, frame
from tests.browser.pages import LOOKS, LabPage, accessibility_problems, scrolls_sideways
from tests.course.built_in import run

LOST = "counter#policy=last_write_wins&crash=false&ui.view=figure"
#: Answers each question, makes each choice, turns each control and goes through every step.
#: Gives each figure's heights on the way.
USE_EVERY_FIGURE = """async () => {
  const heights = [];
  for (const figure of document.querySelectorAll("[data-figure]")) {
    const seen = new Set([figure.offsetHeight]);
    const scrubber = figure.querySelector(".scrubber");
    const scrub = () => {
      for (let step = 0; step <= scrubber.max; step++) {
        scrubber.value = step;
        scrubber.dispatchEvent(new Event("input"));
        seen.add(figure.offsetHeight);
      }
    };
    if (figure.querySelector(".guesses")?.offsetParent) figure.querySelector("[data-skip]").click();
    scrub();
    for (const knob of figure.querySelectorAll("[data-knob]:not(:checked, :disabled)")) {
      const before = figure.querySelector(".lanes svg");
      knob.click();
      while (before.isConnected && knob.checked) await new Promise((go) => setTimeout(go));
      scrub();
    }
    heights.push([...seen]);
  }
  return heights;
}"""


def press(figure, name):
    figure.get_by_role("button", name=name).click()


def at_step(figure, step):
    expect(figure).to_have_attribute("data-step", str(step))


def test_a_lesson_is_read_from_files_with_no_python(new_page, site_files, tmp_path):
    wanted = re.compile(r"counter\.html|assets/(lab|run|figure)\..*")
    write_site(
        {path: data for path, data in site_files.items() if wanted.fullmatch(path)}, tmp_path
    )
    page = new_page(reduced_motion="reduce")
    page.goto(f"{(tmp_path / 'counter.html').as_uri()}#ui.tab=learn")
    first, guess, by_hand, pick, setting, *_ = page.locator("[data-figure]").all()
    expect(page.locator(".engine-failure")).to_be_hidden()

    # The keys go to the figure that has the focus, and to no other.
    page.keyboard.press("ArrowRight")
    press(first, "Next")
    page.keyboard.press("ArrowRight")
    at_step(first, 2)
    at_step(by_hand, 0)

    explanation = page.get_by_text("It ends at 4, not 6.")
    expect(explanation).to_have_attribute("inert", "")
    guess.get_by_role("slider").fill("8")
    at_step(guess, 2)
    expect(guess.locator(".card:visible")).to_have_count(3)
    guess.get_by_role("textbox").fill("six")
    press(guess, "Check")
    expect(guess.get_by_role("status")).to_have_count(0)
    guess.get_by_role("textbox").fill(" 6.0")
    page.keyboard.press("Enter")
    expect(guess.get_by_role("status")).to_have_text(
        re.compile(r"^You said 6\. That is.*step 4\.$")
    )
    expect(explanation).not_to_have_attribute("inert", "")
    page.keyboard.press("End")
    expect(guess.get_by_role("status")).to_contain_text("The answer: 4.")

    count = page.get_by_text("Any overlap loses an update.")
    expect(count).to_have_attribute("inert", "")
    for order, reply in (("BBAA", "Both were kept"), ("BAAB", "One is lost")):
        for step, worker in enumerate(order, 1):
            press(by_hand, f"Worker {worker}")
            at_step(by_hand, step)
        expect(by_hand.get_by_role("status")).to_contain_text(reply)
        expect(count).not_to_have_attribute("inert", "")
        press(by_hand, "Try again")
    press(by_hand, "Just show me")
    expect(by_hand.get_by_role("button", name="Play")).to_be_focused()
    page.keyboard.press("End")
    expect(by_hand.get_by_role("status")).to_contain_text("One is lost")

    press(pick, "1")
    setting.get_by_role("radio", name="On").check()
    expect(setting.locator(".verdict:visible")).to_contain_text("Ended at 3")

    guess.get_by_role("link").scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    guess.get_by_role("link").click()
    expect(page.locator("#stage .verdict:visible")).to_contain_text("Ended at 4")
    page.go_back()
    page.wait_for_function(f"scrollY === {place}")
    at_step(guess, 8)

    page.reload()
    expect(guess.get_by_role("status")).to_have_text(re.compile(r"^You said 6\..*answer: 4\.$"))
    expect(explanation).not_to_have_attribute("inert", "")
    expect(count).not_to_have_attribute("inert", "")
    expect(page.get_by_text("It holds 4.")).to_have_attribute("inert", "")


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.thorough
def test_every_figure_keeps_its_height_and_is_accessible(new_page, site_without_python, look):
    page = new_page(**LOOKS[look], reduced_motion="reduce")
    for lab in BUILT_IN if "phone" in look else ["counter"]:  # Text wraps most on a phone.
        page.goto(f"{site_without_python}{lab}.html#ui.tab=learn")
        if lab == "counter":  # It has every kind of figure.
            assert accessibility_problems(page) == []
        heights = page.evaluate(USE_EVERY_FIGURE)
        assert heights, lab
        assert [seen for seen in heights if len(seen) > 1] == [], lab
        assert not scrolls_sideways(page), lab


def test_a_link_to_a_heading_opens_the_lesson_there(open_lab):
    lab = open_lab("researchers#two-fixes-that-are-not-enough")
    expect(lab.page.get_by_role("heading", name="The obvious fix")).to_be_in_viewport()
    lab.page.get_by_role("link", name="Open the full lab").click()
    expect(lab.sentence).to_be_in_viewport()


def test_a_guided_experiment_waits_for_play(open_lab):
    lab = open_lab("counter")
    lab.page.get_by_role("link", name="Let the last write win").click()
    lab.expect(verdict="updates_lost", step=0)
    expect(lab.button("Play")).to_be_visible()


def test_an_embedded_figure_is_small_and_needs_no_python(page, serve, site):
    lab = CoursePage(page, serve(course_files(frame(site, LOST, 'width="700" height="420"')))).lab()
    lab.expect(figure="", verdict="updates_lost")
    heights = lab.page.evaluate(USE_EVERY_FIGURE)
    assert heights == [[lab.page.evaluate("document.body.offsetHeight")]]
    assert heights[0][0] <= 420
    lab.press("Back")
    lab.expect(step=7, engine="idle")


def test_an_embedded_figure_can_ask_first_and_show_the_code(new_page, serve, site):
    link = "replicas#step=2&ui.view=figure&ui.code=show&ui.prediction=show"
    page = new_page(reduced_motion="reduce")
    course = CoursePage(page, serve(course_files(frame(site, link))))
    lab = course.lab()
    reply, height = lab.page.locator(".lab .reply [role=status]"), "document.body.offsetHeight"
    asking = lab.page.evaluate(height)
    expect(lab.page.locator("#stage .code")).to_contain_text("apply_patch")
    lab.go_to("end")
    lab.expect(step=2)
    lab.press("Copies differ")  # The run has two faults, and this is not its verdict.
    expect(reply).to_contain_text("That is right")

    course.send({"statelab": 1, "type": "open", "fragment": "step=9&" + link.partition("&")[2]})
    lab.expect(step=0)
    lab.press("Equal, nothing lost")
    lab.go_to("end")
    expect(reply).to_contain_text("The answer: Wrong item.")
    assert lab.page.evaluate(height) == asking

    course.send({"statelab": 1, "type": "open", "fragment": "ui.prediction=show"})
    assert "needs ui.view=figure" in course.message(type="error")["message"]
    expect(lab.page.get_by_text("How will this run end?")).to_be_hidden()
    lab.go_to("end")
    lab.expect(step=9, engine="idle")


@pytest.mark.thorough
def test_figures_fit_a_column_and_a_phone(new_page, site_without_python):
    page = new_page(viewport={"width": 700, "height": 800})
    for lab in ("counter", "replicas", "trip"):
        page.goto(f"{site_without_python}embed/{lab}.html#ui.tab=learn")
        page.add_style_tag(content="main { padding: 0 }")
        expect(page.locator(".learn .lanes").first).to_be_visible()
        expect(page.locator(".learn .lanes.scrolls")).to_have_count(0)
    page.set_viewport_size({"width": 360, "height": 640})
    for lab in ("counter", "researchers"):
        page.goto(f"{site_without_python}{lab}.html#ui.tab=learn")
        assert page.locator(".figure:has(.codes)").bounding_box()["height"] <= 640


def test_an_embedded_figure_starts_python_when_it_comes_into_view(page, serve, site):
    below = f"{'<br>' * 100}{frame(site, f'{LOST}&workers=3', 'width=700 height=480')}"
    course = CoursePage(page, serve(course_files(below)))
    lab = LabPage(page.frame_locator("iframe"))
    expect(lab.root).to_have_class(re.compile("needs-python"))
    assert course.pythons == 0
    page.locator("iframe").scroll_into_view_if_needed()
    expect(lab.page.locator("#stage .lanes")).to_contain_text("Worker C")


def test_share_saves_the_file_that_python_writes(open_lab, new_page, tmp_path):
    edits = '[{"after":1,"action":"set","path":"/title","value":"</script>"}]'
    lab = open_lab(f"trip#edits={edits}")
    lab.press("Share")
    written = figure_html(BUILT_IN.view("trip")(run("trip", edits=edits)))
    seen = []
    for content in (lab.download("Save as one page"), written.encode()):
        (tmp_path / "saved.html").write_bytes(content)
        page, asked = new_page(offline=True), []
        page.on("request", lambda request, asked=asked: asked.append(request.url))
        page.goto((tmp_path / "saved.html").as_uri())
        page.keyboard.press("ArrowRight")
        press(page, "Next")
        expect(page.locator("[data-figure][data-step='2'] .sentence")).to_contain_text("</script>")
        assert asked == [page.url]
        seen.append(page.locator("main").inner_html())
    assert seen[0] == seen[1]
    assert accessibility_problems(page) == []

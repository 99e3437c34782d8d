"""Figures: in a lesson, in an embed, and alone in a file."""

import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from statelab.authoring.catalog import BUILT_IN
from statelab.course.outline import open_course
from statelab.site.build import build_site
from statelab.site.lessons.saved_figure import figure_html
from statelab.site.output import write_site
from tests.browser.course_page import CoursePage, course_files, element, frame
from tests.browser.pages import LOOKS, LabPage, accessibility_problems, scrolls_sideways
from tests.course.built_in import run
from tests.small_site import course_of

REVEAL = Path(__file__).parents[2] / "web" / "node_modules" / "reveal.js" / "dist"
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
    figure.scrollIntoView();
    if (figure.querySelector(".guesses")?.offsetParent) figure.querySelector("[data-skip]").click();
    const pause = () => new Promise((go) => setTimeout(go, 30));
    const visit = async () => {
      scrub();
      const slider = figure.querySelector(".rail input");
      for (let at = 0; slider && at <= slider.max; at++) {
        slider.value = at;
        slider.dispatchEvent(new Event("input"));
        await new Promise((go) => setTimeout(go));
        seen.add(figure.offsetHeight);
      }
      for (const tile of figure.querySelectorAll(".tile :enabled")) {
        tile.click();
        await new Promise((go) => setTimeout(go));
        seen.add(figure.offsetHeight);
      }
    };
    await visit();
    for (const control of figure.querySelectorAll("[data-control-of]:not(:checked, :disabled)")) {
      const before = figure.querySelector("[data-slot] > *");
      control.click();
      while (before.isConnected && control.checked) await pause();
      await visit();
    }
    heights.push([...seen]);
  }
  return heights;
}"""


def press(figure, name):
    figure.get_by_role("button", name=name).click()


def at_step(figure, step):
    expect(figure).to_have_attribute("data-step", str(step))


@pytest.fixture(scope="module")
def lesson_files(tmp_path_factory):
    """A site with no Python, whose counter has every kind of figure."""
    folder = tmp_path_factory.mktemp("lesson") / "counter"
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("figures_lesson.md"), folder / "lesson.md")
    files = build_site(*open_course(course_of(folder.parent, "counter"), [folder]))
    wanted = re.compile(r"(embed/)?counter\.html|embed\.js|assets/(lab|embedded|run|figure)\..*")
    return {path: data for path, data in files.items() if wanted.fullmatch(path)}


@pytest.fixture(scope="module")
def lesson_site(serve, lesson_files):
    return serve(lesson_files)


def test_a_lesson_is_read_from_files_with_no_python(new_page, lesson_files, tmp_path):
    write_site(lesson_files, tmp_path)
    page = new_page(reduced_motion="reduce")
    page.goto(f"{(tmp_path / 'counter.html').as_uri()}#ui.tab=learn")
    first, guess, by_hand, *_, pick = page.locator("[data-figure]").all()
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

    guess.get_by_role("radio", name="Atomic").check()
    expect(guess.locator(".verdict:visible")).to_contain_text("Ended at 6")
    expect(guess.get_by_role("status")).to_have_text("")
    expect(guess.get_by_text("You have changed the run")).to_be_visible()
    guess.get_by_role("radio", name="Last-write-wins").check()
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
    expect(by_hand.get_by_role("status")).to_have_text(re.compile("^This order does it"))

    guess.get_by_role("link").scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    guess.get_by_role("link").click()
    expect(page.locator("#stage .verdict:visible")).to_contain_text("Ended at 4")
    page.go_back()
    page.wait_for_function(f"scrollY === {place}")
    at_step(guess, 8)
    guess.get_by_role("link").click()
    page.get_by_role("tab", name="Learn").click()
    expect(page).to_have_url(re.compile("ui.tab=learn"))
    page.wait_for_function(f"scrollY === {place}")

    page.reload()
    expect(guess.get_by_role("status")).to_have_text(re.compile(r"^You said 6\..*answer: 4\.$"))
    expect(explanation).not_to_have_attribute("inert", "")
    expect(count).not_to_have_attribute("inert", "")
    expect(page.get_by_text("It holds 4.")).to_have_attribute("inert", "")

    page.set_viewport_size({"width": 700, "height": 330})
    pick.get_by_role("button", name="4").evaluate("b => b.scrollIntoView({block: 'end'})")
    pick.get_by_role("button", name="4").press("Enter")
    expect(pick.locator(".sentence")).to_be_in_viewport(ratio=1)
    expect(pick.locator(".things").first).to_be_in_viewport()


def test_the_slider_the_tiles_and_the_step_of_rest(new_page, lesson_site):
    page = new_page(has_touch=True)
    page.goto(f"{lesson_site}counter.html#drag")
    drag, tiles, rest = (page.locator(f"#{name}") for name in ("drag", "every-schedule", "rest"))
    expect(drag).to_be_in_viewport(ratio=0.9)
    slider = drag.get_by_role("slider", name="Worker B starts at")
    expect(slider).to_have_attribute("aria-valuetext", "0 s: Updates lost")
    slider.press("End")
    expect(drag.locator(".verdict:visible")).to_contain_text("All updates kept")
    before_the_next_frame = """async (slider) => {
      slider.value = 4;
      slider.dispatchEvent(new Event("input"));
      await new Promise(requestAnimationFrame);
      return slider.closest(".figure").dataset.verdict;
    }"""
    assert slider.evaluate(before_the_next_frame) == "updates_lost"

    bar = drag.locator(".bar.dragged").first.bounding_box()
    page.mouse.move(bar["x"] + 5, bar["y"] + 5)
    page.mouse.down()
    page.mouse.move(bar["x"] + 5 + 3 * bar["width"], bar["y"], steps=5)
    page.mouse.up()
    expect(slider).to_have_attribute("aria-valuetext", "4 s: All updates kept")
    slider.tap(position={"x": 5, "y": 20})
    expect(drag).to_have_attribute("data-verdict", "updates_lost")
    drag.get_by_role("radio", name="Atomic").check()
    expect(slider).to_have_attribute("aria-valuetext", "0 s: All updates kept")

    expect(tiles).to_have_attribute("data-kind", "schedules")
    expect(tiles.get_by_text("4 of 6 schedules lose an update")).to_be_visible()
    expect(tiles.get_by_role("radio", name="Updates lost")).to_have_count(4)
    tiles.get_by_role("radio", name="Worker B, Worker B, Worker A, Worker A").click()
    expect(tiles.locator(".sentence")).to_contain_text("Worker B reads")
    expect(tiles.locator(".verdict:visible")).to_contain_text("All updates kept")
    tiles.get_by_role("radio", name="Atomic").check()
    expect(tiles.get_by_role("radio", name="All updates kept")).to_have_count(6)
    expect(tiles.locator(".tallies:visible")).to_contain_text("All 6 schedules keep every update")

    expect(rest.locator(".sentence")).to_have_text("A is first.")
    rest.get_by_role("radio", name="On").check()
    expect(rest.locator(".sentence")).to_contain_text("Worker A commits")
    press(rest, "Play")  # Choosing a setting has not started the run.
    at_step(rest, 1)
    at_step(rest, 3)
    expect(rest.get_by_role("button", name="Play")).to_be_visible()
    page.emulate_media(reduced_motion="reduce")
    assert accessibility_problems(page) == []


def test_a_lessons_figure_is_embedded_by_its_id(new_page, serve, lesson_site):
    page = new_page(reduced_motion="reduce")
    page.goto(f"{lesson_site}counter.html#guess")
    press(page.locator("#guess"), "Embed")
    expect(page.get_by_role("button", name="Copy the plain frame")).to_be_enabled()
    plain, custom = (area.input_value() for area in page.locator(".embedder textarea").all())
    assert 'embed/counter.html#ui.figure=guess"' in plain

    course = CoursePage(page, serve(course_files(custom)))
    inside = course.lab().page
    figure = inside.locator("[data-figure]:visible")
    figure.get_by_role("textbox").fill("4")
    press(figure, "Check")
    figure.get_by_role("slider").press("End")
    assert course.event(type="finished")["verdict"] == "updates_lost"
    assert inside.evaluate("document.body.offsetHeight") <= int(
        re.search(r'height="(\d+)', plain)[1]
    )
    assert accessibility_problems(inside) == []

    change = "id => document.querySelector('state-lab').setAttribute('ui.figure', id)"
    page.evaluate(change, "every-schedule")
    expect(figure.get_by_role("radio", name="Updates lost")).to_have_count(4)
    page.evaluate(change, "gess")
    assert "Use figure-1, guess, by-hand" in course.event(type="error")["message"]
    assert course.pythons == 0


def test_a_clicker_steps_each_figure_and_then_goes_on_through_the_slides(
    new_page, serve, lesson_site
):
    plain = frame(lesson_site, "counter#ui.figure=drag")
    slides = [plain, element(lesson_site, 'lab="counter" ui.figure="guess"'), "Last"]
    deck = "".join(f"<section>{slide}</section>" for slide in slides)
    files = course_files(
        '<link rel="stylesheet" href="reveal.css">'
        f'<div class="reveal"><div class="slides">{deck}</div></div>'
        '<script src="reveal.js"></script><script>Reveal.initialize({transition: "none"})</script>'
    )
    files |= {name: (REVEAL / name).read_bytes() for name in ("reveal.js", "reveal.css")}
    page = new_page(reduced_motion="reduce")
    page.goto(serve(files))

    def on_slide(number):
        page.wait_for_function(f"Reveal.isReady() && Reveal.getIndices().h === {number}")

    def click_through(selector, key, steps):
        inside = page.locator(selector).element_handle().content_frame()
        figure = inside.locator("[data-figure]:visible")
        at_step(figure, steps[0])
        for step in steps[1:]:
            inside.wait_for_function("document.hasFocus()")
            page.keyboard.press(key)
            at_step(figure, step)
        page.keyboard.press(key)

    on_slide(0)
    click_through("section > iframe", "PageDown", range(5))
    on_slide(1)
    # The first click passes the question.
    click_through("state-lab iframe", "ArrowRight", [2, *range(2, 9)])
    on_slide(2)
    page.wait_for_function("document.activeElement === document.body")
    page.keyboard.press("PageUp")
    click_through("state-lab iframe", "PageUp", range(8, -1, -1))
    on_slide(0)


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
    lab.open_experiment("Let the last write win")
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
def test_no_figure_is_cut_off_in_a_column_or_on_a_phone(new_page, site_without_python):
    page = new_page()
    cut_off = """() => [...document.querySelectorAll("[data-figure]")].filter((figure) =>
      [...figure.querySelectorAll(".lanes svg, .thing, .bar, .tile")].some((part) => {
        const [inner, outer] = [part, figure].map((it) => it.getBoundingClientRect());
        return inner.width > 0 && (inner.left < outer.left || inner.right > outer.right);
      })).map((figure) => figure.id)"""
    for lab in BUILT_IN:
        page.goto(f"{site_without_python}{lab}.html#ui.tab=learn")
        page.add_style_tag(content=".figure .diagram { content-visibility: visible }")
        expect(page.locator("[data-figure] [data-slot]:empty")).to_have_count(0)
        for width in (700, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(cut_off) == [], (lab, width)


def test_an_embedded_figure_starts_python_when_it_comes_into_view(page, serve, site):
    below = f"{'<br>' * 100}{frame(site, f'{LOST}&workers=3', 'width=700 height=480')}"
    course = CoursePage(page, serve(course_files(below)))
    lab = LabPage(page.frame_locator("iframe"))
    expect(lab.root).to_have_class(re.compile("needs-python"))
    assert course.pythons == 0
    page.locator("iframe").scroll_into_view_if_needed()
    expect(lab.page.locator("#stage .diagram")).to_contain_text("Worker C")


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

import io
import json
from urllib.parse import urlencode
from zipfile import ZipFile, is_zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.pages import accessibility_problems, scrolls_sideways
from tests.course.built_in import CHALLENGES

KEY, LINK = "counter/count-once", "counter#ui.challenge=count-once"
SOURCE = CHALLENGES[KEY][0].program


class Card:
    def __init__(self, lab):
        self.page, self.root = lab.page, lab.page.locator(".challenge:visible")
        self.editor = self.root.locator(".cm-content")
        self.result = self.root.locator(".result")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def holds(self, code):
        expect(self.editor.locator(".cm-line")).to_have_text(code.split("\n"))

    def write(self, code):
        self.editor.press("ControlOrMeta+A")
        self.page.keyboard.insert_text(code)

    def check(self, code, says):
        self.write(code)
        self.editor.press("Control+Enter")
        expect(self.result).to_contain_text(says)


def test_no_solution_is_in_the_site(site_files):
    files = dict(site_files)
    for name, data in site_files.items():
        if is_zipfile(io.BytesIO(data)):
            archive = ZipFile(io.BytesIO(data))
            files |= {f"{name}/{inside}": archive.read(inside) for inside in archive.namelist()}
    assert any(name.endswith("/model.pyc") for name in files)
    assert [name for name in files if "/challenges/" in name] == []

    def holding(line):
        assert line in SOURCE.solution
        return {name for name, data in files.items() if line.encode() in data}

    assert "counter.html" in holding("async def add(page):")
    assert holding("words = await count_words(page)") == set()


def test_a_challenge_in_plain_asyncio_does_not_speak_of_a_world(site_files):
    assert b"world.think" in site_files["counter.html"]
    assert b"<code>world." not in site_files["stop-button.html"]
    assert b"await world." not in site_files["stop-button.html"]


@pytest.mark.pyodide
def test_a_learner_fails_watches_mends_and_hands_in(open_lab):
    card = Card(open_lab(LINK, viewport={"width": 360, "height": 740}))
    card.press("Check my code")
    expect(card.result).to_contain_text("Not yet. 4 of 4 trials fail. A page was lost.")
    expect(card.root.locator(".marked")).to_contain_text("A page was lost.")
    expect(card.root.locator(".run-viewer .code")).to_contain_text("async def add(page):")
    card.press("Watch a run: Each may crash once")
    expect(card.root.get_by_role("heading", name="Each may crash once")).to_be_focused()
    card.root.get_by_role("button", name="Take over").click()
    card.page.keyboard.type("22")
    expect(card.root.get_by_role("heading", name="Your order of steps")).to_be_visible()
    expect(card.root.locator(".cm-lit").first).to_be_attached()
    assert not scrolls_sideways(card.page)
    assert accessibility_problems(card.page, within=".mend") == []

    card.check(SOURCE.starter.replace("await world.put", "world.put"), "Line 18: world.put(…)")
    expect(card.root.locator(".cm-mistake")).to_contain_text("world.put")
    card.check(SOURCE.solution, "Solved.")

    card.press("Hand in")
    card.page.get_by_label("Your name").fill("Ada")
    with card.page.expect_download() as download:
        card.press("Download hand-in")
    hand_in = json.loads(download.value.path().read_bytes())
    assert hand_in["answers"] == {"counter": {"count-once": SOURCE.solution}}
    assert hand_in["tries"][0]["count"] == 3


def test_the_editor_works_by_keyboard_and_keeps_its_draft(open_lab):
    card = Card(open_lab(LINK, python=False))
    keyboard, typed = card.page.keyboard, "if a:\n    b\nc\n    d"
    expect(card.editor).to_be_visible()
    card.root.get_by_text("What your code can use").press("Tab")
    expect(card.editor).to_be_focused()
    keyboard.press("Tab")
    expect(card.editor).not_to_be_focused()
    card.write("if a:")
    keyboard.type("\nb\n")
    for key in ("Backspace", "c", "Enter", "d", "Tab", "Tab", "Shift+Tab", "Escape", "Tab"):
        keyboard.press(key)
    expect(card.editor).not_to_be_focused()
    card.page.reload()
    card.holds(typed)
    card.press("Start again")
    card.holds(SOURCE.starter.rstrip())
    card.press("Undo")
    card.holds(typed)
    card.press("Start again")
    card.write("newer = True")
    expect(card.page.locator(".notice")).to_have_count(0)


def test_code_from_a_link_waits_until_the_learner_checks_it(open_lab):
    answers = urlencode({"ui.answers": json.dumps({KEY: SOURCE.solution})})
    card = Card(open_lab(f"{LINK}&{answers}"))
    expect(card.page.locator(".notices")).to_contain_text("0 solved. Code is not run until")
    card.holds(SOURCE.starter.rstrip())
    assert len(card.page.workers) == 1
    card.press("Put it in the editor")
    expect(card.root.locator(".badge")).to_be_hidden()
    card.press("Check my code")
    expect(card.result).to_contain_text("Solved.")
    expect(card.root.locator("[data-imported]")).to_be_hidden()


def test_code_that_never_ends_is_stopped(open_lab):
    card = Card(open_lab(LINK))
    card.check("sum(range(10**11))", "Running…")
    card.press("Stop")
    expect(card.result).to_contain_text("Stopped. Your code is kept.")
    card.page.clock.install()
    card.check("sum(range(10**11))", "Running…")
    card.page.clock.fast_forward(11_000)
    expect(card.result).to_contain_text("Stopped after 10 seconds")
    card.check(SOURCE.solution, "Solved.")

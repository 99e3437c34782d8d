"""From a page to a gradebook: the mark is the one that was earned, by the one who earned it."""

import html
import json
import subprocess

from playwright.sync_api import expect

from tests.browser.pages import LabPage
from tests.browser.test_progress import hand_in
from tests.browser.test_released import restore
from tests.browser.test_replays import pick
from tests.released.frozen import STATELAB, read

#: Moodle's default emoticons.
EMOTICONS = (
    ":-) :) :-D ;-) :-/ V-. :-P :-p B-) ^-) 8-) :o) :-( :( 8-. :-I :-X 8-o P-| 8-[ (grr) xx-P |-. "
    "}-] (h) (heart) (y) (n) (martin)"
)


def test_stored_solutions_are_checked_again_and_pasted_into_moodle(new_page, site, tmp_path):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    restore(page, site, "c8b6168/progress-storage.json")
    page.goto(f"{site}tool-calls.html#ui.tab=challenges")
    expect(page.locator(".notice")).to_contain_text(
        "no longer solves “Safe, parallel, and sold out”, which"
    )
    expect(page.get_by_role("heading", name="0 of 4 challenges solved")).to_be_visible()

    name = f'Zoë  "<b>" \\ ( ) {EMOTICONS}'
    page.get_by_label("Your name").fill(name)
    LabPage(page).press("Copy hand-in")
    expect(page.locator(".notice")).to_contain_text("is copied")
    text = page.evaluate("navigator.clipboard.readText()")
    assert json.loads(text)["name"] == name
    assert (
        json.loads(text)["answers"]
        == json.loads(read("c8b6168/hand-ins/with-code.json"))["answers"]
    )
    assert [each for each in (*EMOTICONS.split(), "( )") if each in html.escape(text)] == []

    file = tmp_path / "Zoë_7_assignsubmission_onlinetext_onlinetext.html"
    file.write_text(f"<p>{' '.join(html.escape(text).split())}</p>")
    (tmp_path / "course.toml").write_text('marked = ["counter/count-once", "tool-calls/sold-out"]')
    words = ["grade", file.name, "--course=course.toml", "--run-code", "--gradebook=moodle"]
    done = subprocess.run([*STATELAB, *words], cwd=tmp_path, capture_output=True, check=True)
    row = done.stdout.decode().splitlines()[1]
    assert (row.partition(",")[0], row.rpartition(",")[2]) == ("0042", "50")


def test_another_persons_hand_in_is_not_taken_in_silence(open_lab):
    lab = open_lab("counter#ui.tab=challenges")
    page, notice = lab.page, lab.page.locator(".notice")
    page.get_by_label("Your name").fill("Ada Li")
    pick(page, "Load hand-ins", hand_in("Bo", {"student_id": "8"}, counter={"three-writers": "2"}))
    expect(notice).to_contain_text("This hand-in is from Bo (8), and you are Ada Li.")
    expect(page.get_by_role("heading", name="0 of 7 challenges solved")).to_be_visible()
    lab.press("It is mine")
    expect(notice).to_contain_text("1 solved.")
    expect(page.get_by_label("Student ID or email")).to_have_value("")
    pick(page, "Load hand-ins", hand_in("Li, Ada", {"student_id": "7"}, counter={}))
    expect(notice).to_contain_text("Your student ID is now 7.")

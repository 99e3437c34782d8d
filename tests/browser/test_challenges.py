import csv
import io
import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from statelab.course.outline import open_course
from statelab.site.build import build_site
from statelab.site.links import fragment
from tests.browser.pages import LabPage, accessibility_problems, scrolls_sideways
from tests.course.built_in import CHALLENGES, LABS
from tests.small_site import course_of

LISTEN = """
window.results = [];
document.querySelector("[data-lab]")
  .addEventListener("statelab:challenge", ({detail}) => results.push([detail.id, detail.solved]));
"""
NO_STORAGE = """
Object.defineProperty(window, "localStorage", {get() { throw new DOMException("Denied") }})
"""
KEY = "statelab.progress"
THREE_WRITERS = fragment(CHALLENGES["counter/three-writers"][0].start(LABS["counter"]))


def tab(lab, name):
    return lab.page.get_by_role("tab", name=name)


def result(lab):
    return lab.page.locator(".challenge:visible .result")


def open_challenge(lab, title):
    lab.page.get_by_role("link", name=title).click()
    expect(lab.page.get_by_role("heading", name=title)).to_be_focused()
    lab.settle()


def choose(lab, *names):
    for name in names:
        step = int(lab.root.get_attribute("data-step"))
        lab.page.locator(".choices button", has=lab.page.locator("b", has_text=name)).click()
        lab.expect(step=step + 1)


def graded(hand_in):
    command = [sys.executable, "-m", "statelab", "grade", "-", "--csv"]
    out = subprocess.run(command, input=hand_in, capture_output=True, check=True).stdout
    (row,) = csv.DictReader(io.StringIO(out.decode("utf-8-sig")))
    return row


def solved(key, edition=None):
    lab, challenge = key.split("/")
    edition = edition or CHALLENGES[key][0].edition
    return {"lab": lab, "challenge": challenge, "edition": edition, "answer": "2", "solved": True}


def store(page, text):
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, text])
    page.reload()


@pytest.mark.pyodide
def test_a_learner_fails_and_solves_each_kind_and_is_graded(open_lab, site):
    lab = open_lab("counter")
    page = lab.page
    page.evaluate(LISTEN)
    tab(lab, "Challenges").click()

    open_challenge(lab, "Three writers, one round")
    lab.press("Check my prediction")
    expect(result(lab)).to_contain_text("Make a prediction first.")
    for guess, reply in (("14", "Not yet."), ("2", "Solved. Final value: 2")):
        expect(page.locator(".verdict.waiting")).to_be_visible()
        page.get_by_role("spinbutton", name="Final value").fill(guess)
        page.keyboard.press("Enter")
        expect(result(lab)).to_contain_text(reply)
    expect(result(lab).get_by_text("All three read 0")).to_be_visible()
    expect(page.locator(".verdict:visible")).to_contain_text("Updates lost")
    lab.expect(step=6)

    lab.press("Try the next one")
    lab.press("Check my schedule")
    expect(result(lab)).to_contain_text("Not yet. Final value: 4 (the goal is 2).")
    expect(result(lab).get_by_text("A stale draft")).to_be_hidden()
    lab.press("Start again")
    choose(lab, *(f"Worker {worker}" for worker in "ABBBBAAA"))
    expect(result(lab)).to_contain_text("Solved.")

    lab.press("All challenges")
    open_challenge(lab, "Survive with no log")
    lab.set(policy="compare_and_swap", checkpoint_every=6)
    lab.press("Check my settings")
    expect(result(lab)).to_contain_text("Not yet. These settings miss the goal under")
    lab.press("Show that schedule")
    lab.settle()
    expect(page.locator(".metrics div", has_text="Conflicts").locator("dd")).to_have_text("1")
    lab.set(policy="atomic_increment")
    expect(result(lab)).not_to_contain_text("Not yet")
    lab.press("Check my settings")
    expect(result(lab)).to_contain_text("Solved. These settings meet the goal under all 34,650")
    assert accessibility_problems(page) == []
    assert page.evaluate("results") == [
        [name, passed] for name in ("three-writers", "end-at-two", "no-log") for passed in (0, 1)
    ]

    # A later miss does not cost the solution, which can be brought back.
    page.goto(f"{site}counter.html#ui.challenge=end-at-two")
    lab.press("Check my schedule")
    expect(result(lab)).to_contain_text("Not yet.")
    lab.press("Show my solution")
    expect(result(lab)).to_contain_text("Solved.")

    page.goto(f"{site}trip.html#ui.challenge=read-the-note")
    page.get_by_role("radio", name="Bring jackets", exact=True).check()
    lab.press("Check my prediction")
    expect(result(lab)).to_contain_text("Not yet.")
    lab.press("All challenges")
    lab.press("Download hand-in")
    expect(page.get_by_text("Type your name first.")).to_be_visible()
    page.get_by_label("Your name").fill("=Zoë <b>")
    row = graded(lab.download("Download hand-in"))
    assert (row["name"], row["solved"]) == ("'=Zoë <b>", "3")
    assert row["notes"] == "trip/read-the-note: Answered “Bring jackets”. The run ends another way."
    assert (row["counter/no-log"], row["trip/read-the-note"]) == ("1", "0")

    page.goto(f"{site}index.html")
    page.get_by_role("link", name="3 of 7 challenges solved").click()
    expect(page.get_by_role("heading", name="What comes back?")).to_be_visible()


def test_without_storage_progress_lasts_as_long_as_the_page(page, site):
    page.add_init_script(NO_STORAGE)
    page.add_init_script("navigator.clipboard.writeText = () => Promise.reject(new Error())")
    page.goto(f"{site}researchers.html#ui.challenge=stay-parallel")
    lab = LabPage(page)
    lab.set(keys="distinct")
    lab.press("Check my settings")
    expect(result(lab)).to_contain_text("Solved.")
    lab.press("All challenges")
    expect(page.get_by_role("heading", name="1 of 6 challenges solved")).to_be_focused()
    expect(page.get_by_text("This browser is not saving your progress.")).to_be_visible()
    page.get_by_label("Your name").fill("Ada")
    lab.press("Copy hand-in")
    text = page.get_by_role("dialog").get_by_role("textbox").input_value()
    assert graded(text.encode())["researchers/stay-parallel"] == "1"


@pytest.mark.parametrize("more", ["&workers=2&schedule=b", f"&{THREE_WRITERS}&step=6"])
def test_a_prediction_hides_the_end_of_its_run(open_lab, more):
    lab = open_lab(f"counter#ui.challenge=three-writers{more}", python=False)
    lab.settle()
    lab.go_to("end")
    lab.expect(step=3)
    expect(lab.page.locator(".verdict:visible")).to_contain_text("at the end of the run")
    assert lab.page.locator(".lanes .card.future").count() > 0
    expect(lab.page.locator(".lanes .card.future:visible, .metrics:visible")).to_have_count(0)
    for name in ("Export replay JSON", "Take over"):
        expect(lab.button(name)).to_have_count(0)
    tab(lab, "Run").click()
    lab.expect(step=0, verdict="all_kept")
    expect(lab.button("Export replay JSON")).to_be_visible()


def test_an_open_challenge_locks_what_it_fixes_until_it_is_left(open_lab):
    lab = open_lab("trip#ui.challenge=beat-rebase", python=False)
    page = lab.page
    lab.settle()
    lab.go_to(6)
    title = page.locator("[data-field='/title']")
    expect(page.get_by_role("radio", name="Rebase")).to_be_checked()
    expect(page.get_by_role("radio", name="Ownership")).to_be_disabled()
    expect(title).not_to_be_editable()
    expect(page.locator("[data-action=accept]:visible")).to_be_disabled()
    expect(tab(lab, "Every schedule")).to_have_count(0)

    expect(page.locator(".hints li:visible")).to_have_count(0)
    lab.press("Hint")
    lab.press("Another hint")
    expect(page.locator(".hints li:visible")).to_have_count(2)
    lab.press("Check my schedule")
    expect(result(lab)).to_contain_text("Python")

    tab(lab, "Run").click()
    lab.open_experiment("Give the person the field")
    lab.go_to(6)
    expect(page.get_by_role("radio", name="Ownership")).to_be_enabled()
    expect(title).to_be_editable()
    expect(tab(lab, "Every schedule")).to_be_visible()
    page.wait_for_url(lambda url: "challenge" not in url)


def test_a_link_opens_a_challenge_from_any_tab_and_leaving_can_be_undone(open_lab):
    lab = open_lab("counter")
    tab(lab, "Every schedule").click()
    lab.page.evaluate("location.hash = 'ui.challenge=end-at-two'")
    heading = lab.page.get_by_role("heading", name="Make it end at 2")
    expect(heading).to_be_visible()
    lab.settle()
    choose(lab, "Worker B", "Worker B")

    tab(lab, "Run").click()
    expect(heading).to_be_hidden()
    lab.press("Return")
    expect(heading).to_be_visible()
    lab.expect(step=2)
    expect(lab.sentence).to_contain_text("Worker B commits")


def test_choosing_a_move_brings_the_diagram_out_from_under_the_choices(open_lab):
    lab = open_lab("trip#ui.challenge=lose-nothing", reduced_motion="reduce")
    lab.settle()
    choose(lab, "Agent")
    diagram, console = (lab.page.locator(f"#stage .{part}") for part in ("diagram", "console"))
    box = diagram.bounding_box()
    assert box["y"] + box["height"] <= console.bounding_box()["y"] + 2


def test_a_link_to_an_unknown_challenge_offers_the_list(open_lab):
    page = open_lab("counter#ui.challenge=<b>x", python=False).page
    expect(page.locator(".notice")).to_contain_text("There is no challenge “<b>x”")
    expect(page.get_by_role("link", name="Make it end at 2")).to_be_visible()
    page.evaluate("location.hash = 'policy=last_write_wins'")
    expect(page.locator("#stage")).to_be_visible()


def test_stored_progress_is_read_with_care(open_lab):
    lab = open_lab("counter#ui.challenge=none", python=False)
    page = lab.page
    count = page.locator(".challenge-list [data-count]")
    entries = [solved("counter/three-writers"), solved("counter/no-log", "older"), None, 7]
    store(page, json.dumps({"version": 1, "name": "Ada", "entries": entries}))
    expect(count).to_have_text("1 of 7 challenges solved")
    lab.press("Clear progress")
    lab.press("Clear everything")
    expect(count).to_have_text("0 of 7 challenges solved")
    page.locator(".notice").get_by_role("button", name="Undo").click()
    expect(page.get_by_label("Your name")).to_have_value("Ada")
    expect(count).to_have_text("1 of 7 challenges solved")

    # What cannot be read is left as it is, and stops nothing from being saved beside it.
    for stored in ("{broken", '{"version":9}'):
        store(page, stored)
        page.get_by_label("Your name").fill(stored)
        page.reload()
        expect(page.get_by_label("Your name")).to_have_value(stored)
        assert page.evaluate("key => localStorage.getItem(key)", KEY) == stored


@pytest.mark.parametrize(("name", "scheme"), [("read-the-note", "dark"), ("none", "light")])
def test_the_tab_is_accessible_on_a_phone(open_lab, name, scheme):
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": scheme}
    page = open_lab(f"trip#ui.challenge={name}", python=False, **phone).page
    expect(page.locator("#challenges-panel h2:visible").first).to_be_visible()
    assert accessibility_problems(page) == []
    assert not scrolls_sideways(page)


def test_a_challenge_whose_settings_are_all_free_opens_on_its_own_start(open_lab):
    lab = open_lab("researchers#ui.challenge=news-first", python=False)
    keys = lab.page.locator("[name=keys]:checked")
    expect(keys).to_have_value("distinct")
    # An attempt that happens to be the lab's defaults is not taken for a fresh start.
    lab.set(keys="shared")
    lab.page.wait_for_url("**#keys=shared&ui.challenge=news-first")
    lab.page.reload()
    expect(keys).to_have_value("shared")
    lab.press("All challenges")
    open_challenge(lab, "Put the news first")
    expect(keys).to_have_value("distinct")


@pytest.mark.parametrize("typed", ["", "99"])
def test_nothing_is_solved_while_a_field_holds_a_value_that_is_not_the_runs(open_lab, typed):
    lab = open_lab("counter#ui.challenge=no-log")
    lab.set(policy="atomic_increment", checkpoint_every=6)
    lab.press("Check my settings")
    expect(result(lab)).to_contain_text("Solved.")
    lab.page.locator("[name=checkpoint_every]").fill(typed)
    expect(result(lab).locator("[data-judgement]")).to_be_empty()
    lab.press("Check my settings")
    expect(result(lab)).to_contain_text("Give “Checkpoint every N commits” a value")


def test_a_schedule_played_by_hand_gets_a_result_even_if_it_is_the_default(open_lab):
    lab = open_lab("counter#ui.challenge=end-at-two")
    start = CHALLENGES["counter/end-at-two"][0].start(LABS["counter"])
    choose(lab, *(start.lab.actors[actor] for actor in start.schedule))
    expect(result(lab)).to_contain_text("Not yet.")


def test_a_held_prediction_says_why_and_stays_revealed_once_solved(open_lab):
    key, (challenge, model) = next(
        (key, pair) for key, pair in CHALLENGES.items() if getattr(pair[0], "shown", None) == 0
    )
    lab = open_lab(f"{model.id}#ui.challenge={challenge.id}", python=False)
    expect(lab.page.get_by_text("does not play until you have predicted")).to_be_visible()
    expect(lab.button("Play")).to_be_disabled()
    assert "Press Play" not in lab.root.inner_text()

    lab.page.evaluate("location.hash += '&step=3'")
    lab.page.wait_for_url(lambda url: "step" not in url)
    store(lab.page, json.dumps({"version": 1, "entries": [solved(key)]}))
    lab.page.evaluate("location.hash += '&step=3'")
    lab.expect(step=3)


LONG_CHALLENGE = """
[[challenges]]
id = "long"
kind = "settings"
title = "A long check"
goal = "Keep every update."
explanation = "Retrying does."
params = { workers = 4, rounds = 4 }
free = ["workers"]
target = { verdict = "all_kept" }
"""


def test_a_long_check_of_settings_can_be_cancelled(page, serve, tmp_path):
    (tmp_path / "counter").mkdir()
    (tmp_path / "counter" / "lab.toml").write_text(LONG_CHALLENGE)
    site = serve(build_site(*open_course(course_of(tmp_path, "./counter"))))
    page.goto(f"{site}counter.html#ui.challenge=long")
    lab = LabPage(page)
    lab.press("Check my settings")
    expect(result(lab)).to_contain_text("states so far")
    with page.workers[-1].expect_event("close"):
        lab.button("Cancel").dblclick()
    expect(result(lab)).to_contain_text("You cancelled the check.")
    lab.set(workers=2)
    lab.press("Check my settings")
    expect(result(lab)).to_contain_text("Solved.")

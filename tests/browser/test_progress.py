"""A learner's answers are never lost: between tabs, sites and devices."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.course_page import CoursePage, course_files, frame
from tests.browser.pages import LabPage, accessibility_problems, deliver
from tests.browser.test_challenges import NO_STORAGE, graded, result
from tests.browser.test_replays import pick

#: Stands in for a tab whose copy of storage has not yet heard of another tab's write.
FREEZE_READS = """() => {
  const real = localStorage, frozen = { ...localStorage };
  const stale = Object.create({
    getItem: (key) => frozen[key] ?? null,
    setItem: (key, text) => real.setItem(key, text),
    removeItem: (key) => real.removeItem(key),
  });
  Object.defineProperty(window, "localStorage", { value: Object.assign(stale, frozen) });
}"""


def predict(lab, guess, reply):
    lab.page.get_by_role("spinbutton", name="Final value").fill(guess)
    lab.press("Check my prediction")
    expect(result(lab)).to_contain_text(reply)


def hand_in(name, more=(), **answers):
    file = {"format": "statelab.handin", "version": 1, "name": name, "answers": answers}
    return json.dumps(file | dict(more))


@pytest.mark.thorough
def test_an_answer_in_an_embed_on_another_site_reaches_the_full_page(page, serve, site):
    body = frame(site, "counter#ui.challenge=three-writers&ui.settings=hide")
    course = CoursePage(page, serve(course_files(body)).replace("127.0.0.1", "localhost"))
    lab = course.lab()
    predict(lab, "6", "Not yet.")
    predict(lab, "2", "Solved.")
    lab.press("Hand in")
    lab.page.get_by_label("Your name").fill("Test Learner")
    lab.page.get_by_label("Student ID or email").fill(" 007 ")
    with page.expect_download() as download:
        lab.press("Download hand-in")
    file = download.value.path().read_bytes()
    assert graded(file)["counter/three-writers"] == "1"
    assert json.loads(file)["student_id"] == "007"
    (tries,) = json.loads(file)["tries"]
    assert (tries["challenge"], tries["first"], tries["count"]) == ("counter/three-writers", "6", 2)

    home = page.context.new_page()
    home.goto(f"{site}index.html")
    expect(home.get_by_role("link", name="7 challenges", exact=True)).to_be_visible()
    with page.context.expect_page() as opened:
        lab.page.get_by_role("link", name="Open full page").click()
    expect(opened.value.locator(".notice")).to_contain_text("to 1 challenge: 1 solved.")
    assert "answers" not in opened.value.url
    full = LabPage(opened.value)
    full.expect(step=6)
    full.press("Hand in")
    full.page.get_by_label("Your name").fill("Test Learner")
    assert json.loads(full.download("Download hand-in"))["tries"] == [tries]
    expect(home.get_by_role("link", name="1 of 7 challenges solved")).to_be_visible()


def test_answers_in_a_link_are_judged_and_wait_for_python(page, site):
    answers = json.dumps(
        {"counter/three-writers": "3", "trip/never-lose": {"strategy": "ownership"}}
    )
    page.route("**/worker.*", lambda route: route.abort())
    page.goto(f"{site}counter.html#ui.answers={answers}")
    LabPage(page).expect(engine="failed")
    page.unroute("**/worker.*")
    page.goto(f"{site}trip.html#ui.tab=challenges")
    expect(page.locator(".notice")).to_contain_text("to 2 challenges: 1 solved.")
    expect(page.get_by_role("heading", name="1 of 6 challenges solved")).to_be_visible()


def test_hand_ins_are_merged_and_a_miss_replaces_no_solution(open_lab):
    lab = open_lab("counter#ui.tab=challenges")
    page, notice = lab.page, lab.page.locator(".notice")
    laptop = hand_in("Zoë", counter={"three-writers": "2"}, other={"theirs": ["a"]})
    tries = [{"challenge": "counter/three-writers", "began": 1, "first": "6", "count": 2}]
    more = {"student_id": "z@example.org", "tries": tries}
    phone = hand_in("zoë li", more, counter={"three-writers": "9", "end-at-two": ["nobody"]})
    pick(page, "Load hand-ins", laptop, phone[:40])
    expect(notice).to_contain_text("Cannot load 2.json")
    expect(page.get_by_role("heading", name="0 of 7 challenges solved")).to_be_visible()

    pick(page, "Load hand-ins", laptop.encode("utf-16"), phone, phone)
    expect(notice).to_contain_text("3 challenges: 1 solved. This site does not have 1 of them.")
    deliver(page, "paste", hand_in("", trip={"never-lose": {"strategy": "ownership"}}))
    expect(notice).to_contain_text("1 challenge: 1 solved.")
    merged = lab.download("Download hand-in")
    assert json.loads(merged)["answers"]["other"] == {"theirs": ["a"]}
    assert {key: json.loads(merged)[key] for key in more} == more
    row = graded(merged)
    assert (row["name"], row["solved"], row["counter/end-at-two"]) == ("Zoë", "2", "0")


def test_two_tabs_that_write_from_stale_reads_lose_nothing(open_lab, site):
    first = open_lab("counter#ui.challenge=three-writers")
    second = LabPage(first.page.context.new_page())
    second.page.goto(f"{site}counter.html#ui.challenge=three-writers")
    second.page.evaluate(FREEZE_READS)
    predict(first, "2", "Solved.")
    predict(second, "9", "Not yet.")
    second.page.evaluate("location.hash = 'ui.challenge=no-log'")
    second.set(policy="atomic_increment", checkpoint_every=6)
    second.press("Check my settings")
    expect(result(second)).to_contain_text("Solved.")
    first.press("All challenges")
    expect(first.page.get_by_role("heading", name="2 of 7 challenges solved")).to_be_visible()


def test_clearing_asks_first(open_lab):
    lab = open_lab("counter#ui.tab=challenges", python=False)
    name = lab.page.get_by_label("Your name", exact=True)
    name.fill("Test Learner")
    lab.button("Clear progress").dblclick()
    assert accessibility_problems(lab.page) == []
    lab.page.keyboard.press("Enter")
    expect(name).to_have_value("Test Learner")
    lab.press("Clear progress")
    lab.press("Clear everything")
    expect(name).to_have_value("")


def test_the_card_says_that_nothing_is_being_saved(page, site_without_python):
    page.add_init_script(NO_STORAGE)
    page.goto(f"{site_without_python}counter.html#ui.challenge=end-at-two")
    expect(page.get_by_text("is not saving")).to_be_in_viewport()
    expect(page.get_by_role("heading", name="Make it end at 2")).to_be_in_viewport()

"""The Every schedule tab."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import statelab
from statelab.authoring.catalog import BUILT_IN
from statelab.core.explorer import explore
from statelab.core.runner import set_up
from statelab.draw.markup import html
from statelab.draw.outcomes import outcomes
from tests.browser.pages import accessibility_problems, deliver, scrolls_sideways
from tests.saving import changed

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
# As a reader's pointer would, so that a slow machine does not see a notice expire.
HOLD_NOTICES = """() => {
    const notices = document.querySelector(".notices");
    const hold = () => notices.querySelector(".notice")?.dispatchEvent(new Event("pointerenter"));
    new MutationObserver(hold).observe(notices, {childList: true, subtree: true});
}"""


class Tab:
    def __init__(self, lab):
        self.page = lab.page
        self.chart = lab.page.locator("[data-section=chart]")
        self.table = lab.page.locator("[data-section=table]")
        self.headline = self.chart.locator(".headline")
        self.bars = self.chart.locator(".bar:visible")
        self.evidence = self.table.locator(".evidence:visible")
        self.show()

    def show(self):
        self.page.get_by_role("tab", name="Every schedule").click()

    def cell(self, design, fault):
        return self.table.get_by_role("button", name=re.compile(rf"^{design}\. {fault}:"))


def counter(**params):
    return set_up(BUILT_IN.lab("counter"), params)


@pytest.mark.parametrize(
    ("name", "headline", "options"),
    [
        ("researchers", "6 of 6 schedules lose a finding", PHONE),
        ("researchers", "6 of 6 schedules lose a finding", {"color_scheme": "dark"}),
        ("counter", "226 of 226 schedules keep every update", {}),
        ("trip", "138 of 165 schedules lose an edit", {**PHONE, "color_scheme": "dark"}),
    ],
)
def test_the_opening_settings_are_answered_without_python(open_lab, name, headline, options):
    tab = Tab(open_lab(name, python=False, **options))
    expect(tab.headline).to_have_text(headline)
    expect(tab.chart).to_contain_text("not a probability")
    expect(tab.table.get_by_text("your settings", exact=True).filter(visible=True)).to_have_count(1)
    cell = tab.table.locator(".cell.sometimes").first
    cell.tap() if "has_touch" in options else cell.click()
    expect(tab.evidence).to_contain_text("Watch a run that does not")
    assert accessibility_problems(tab.page) == []
    assert not scrolls_sideways(tab.page)


def test_the_keyboard_opens_and_closes_evidence(open_lab):
    lab = open_lab("counter", python=False)
    tab, keys = Tab(lab), lab.page.keyboard
    tab.cell("Last-write-wins", "Updates lost").focus()
    keys.press("Space")
    expect(tab.evidence).to_contain_text("64 of 70 schedules lose an update")
    keys.press("Tab")
    keys.press("Enter")
    expect(tab.evidence).to_contain_text("0 of 70 schedules leave a gap in recovery")
    keys.press("Tab")
    expect(tab.evidence.get_by_role("button").first).to_be_focused()
    keys.press("Escape")
    expect(tab.evidence).to_have_count(0)
    expect(tab.cell("Last-write-wins", "Recovery gap")).to_be_focused()
    expect(lab.page.locator("#stage [data-control=play]")).not_to_contain_text("Pause")


def test_without_python_other_settings_get_a_reason_and_no_stale_answer(open_lab):
    lab = open_lab("counter", python=False)
    tab = Tab(lab)
    lab.set(policy="atomic_increment")
    expect(tab.chart).to_contain_text("The check failed.")
    expect(tab.headline).to_have_count(0)
    expect(tab.table.locator(".current")).to_contain_text("Atomic increment")
    lab.set(policy="compare_and_swap")
    expect(tab.headline).to_have_text("226 of 226 schedules keep every update")


@pytest.mark.pyodide
def test_it_follows_the_settings_and_each_bar_and_cell_loads_its_run(open_lab):
    lab = open_lab("counter", reduced_motion="reduce")
    tab = Tab(lab)
    lab.set(policy="last_write_wins")
    expect(tab.headline).to_have_text("64 of 70 schedules lose an update")
    expect(lab.page.locator("#explore-panel [role=status]")).to_contain_text("64 of 70")

    # The browser's Python finds the same examples, in the same order.
    same = counter(policy="last_write_wins")
    examples = [list(ending.example) for ending in explore(same).outcomes]
    assert [json.loads(bar.get_attribute("data-schedule")) for bar in tab.bars.all()] == examples

    tab.chart.get_by_label("One bar for each").select_option("Committed value")
    expect(tab.bars.locator(".count")).to_have_text([f"{n} schedules" for n in (12, 8, 28, 16, 6)])
    lab.page.evaluate(HOLD_NOTICES)
    tab.bars.nth(1).press("Enter")
    expect(lab.page).to_have_url(re.compile("schedule="))
    expect(lab.button("Play")).to_be_focused()
    lab.press("Return to Every schedule")
    expect(tab.bars.nth(1)).to_be_focused()
    assert json.loads(lab.export())["outcome"]["metrics"]["committed_value"] == 3

    lab.set(workers=3, rounds=1)
    expect(tab.headline).to_have_text("84 of 90 schedules lose an update")
    expect(tab.chart.get_by_label("One bar for each")).to_have_value("Committed value")
    expect(tab.table.locator(".shared")).to_have_text(re.compile(r"Workers 3\s+Rounds 1"))
    tab.cell("Compare-and-swap, no retry", "Updates lost").click()
    lab.press("Watch a run that does not")
    lab.expect(verdict="all_kept")
    params = json.loads(lab.export())["params"]
    assert (params["policy"], params["retry"], params["workers"]) == ("compare_and_swap", False, 3)

    tab.show()
    tab.cell("Atomic increment", "Updates lost").click()
    lab.press("Chart this design")
    expect(tab.headline).to_have_text("90 of 90 schedules keep every update")
    expect(lab.page.locator("[name=policy][value=atomic_increment]")).to_be_checked()


@pytest.mark.thorough
def test_a_long_check_shows_progress_leaves_the_page_free_and_can_be_cancelled(open_lab):
    lab = open_lab("counter#policy=last_write_wins&workers=4&rounds=4", reduced_motion="reduce")
    page, tab = lab.page, Tab(lab)
    expect(tab.chart).to_contain_text(re.compile(r"[1-9][\d,]+ states so far"))
    _, spare = page.workers

    expect(tab.headline).to_have_text("At least one schedule loses an update")
    lab.press("Watch a run that loses an update")
    expect(page.get_by_role("tab", name="Run")).to_have_attribute("aria-selected", "true")
    # The run before it has the same verdict, and the new one opens at its start.
    lab.settle()
    lab.expect(verdict="updates_lost")
    lab.press("Next")
    lab.expect(step=1)
    page.evaluate("location.hash = 'policy=last_write_wins&workers=4&rounds=4&schedule=d&step=1'")
    expect(lab.sentence).to_contain_text(re.compile(r"\bD\b"))

    tab.show()
    assert spare in page.workers
    with spare.expect_event("close"):
        lab.button("Cancel").dblclick()
    expect(tab.chart).to_contain_text("You cancelled the check")
    expect(tab.headline).to_have_text("At least one schedule loses an update")
    assert accessibility_problems(page) == []

    tab.chart.get_by_role("button", name="Check again").focus()
    page.keyboard.down("Enter")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(tab.chart).to_have_attribute("data-state", "busy")
    # A change of settings replaces the check that is under way.
    lab.set(rounds=3, workers=3)
    expect(tab.headline).to_have_text("17,151,456 of 17,153,136 schedules lose an update")
    expect(tab.cell("Last-write-wins", "Updates lost")).to_contain_text("17,151,456 of")

    # The table is checked next. Cancelling it keeps the rows that are done.
    tab.table.get_by_role("button", name="Cancel").click()
    expect(tab.table).to_contain_text("You cancelled the check")
    expect(tab.table.locator(".unchecked").last).to_be_visible()
    expect(tab.cell("Last-write-wins", "Updates lost")).to_be_visible()
    expect(tab.headline).to_be_visible()


def test_a_replay_that_is_shown_as_recorded_is_not_checked(open_lab):
    lab = open_lab("counter")
    tab, declined = Tab(lab), lab.page.get_by_text("This replay cannot be checked")
    expect(tab.headline).to_be_visible()
    # Its settings are those of the answer on show.
    deliver(lab.page, "drop", changed(statelab.run("counter").to_json(), "custom_policy", "mine"))
    expect(lab.page.locator(".recorded")).to_contain_text("custom policy")
    tab.show()
    expect(declined).to_be_visible()
    expect(tab.chart).to_be_hidden()
    expect(tab.table).to_be_hidden()
    assert accessibility_problems(lab.page) == []

    lab.set(policy="last_write_wins")
    expect(declined).to_be_hidden()
    expect(tab.headline).to_have_text("64 of 70 schedules lose an update")
    expect(tab.table).to_be_visible()


def test_hundreds_of_outcomes_with_huge_counts_fit_a_phone(open_lab):
    lab = counter(policy="last_write_wins", workers=3, delta_a=-97, delta_c=41, compensate=True)
    found = explore(lab)
    scaled = [end._replace(schedules=end.schedules * 7**50) for end in found.outcomes]
    markup = html(outcomes(lab, replace(found, outcomes=scaled)))

    tab = Tab(open_lab("counter", python=False, **PHONE))
    tab.chart.locator(".result").evaluate("(result, markup) => result.innerHTML = markup", markup)
    assert tab.bars.count() <= 25
    tab.chart.get_by_label("One bar for each").select_option("Outcome")
    assert tab.bars.count() == len(scaled) > 100
    assert not scrolls_sideways(tab.page)
    assert tab.chart.locator(".chart:visible").evaluate("e => e.scrollWidth <= e.clientWidth")

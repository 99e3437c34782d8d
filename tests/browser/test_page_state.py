"""The address is the whole state of a page, and what is shared is what is on screen."""

import json
import re
from xml.etree.ElementTree import fromstring

import pytest
from playwright.sync_api import expect

import statelab
from tests.browser.pages import LabPage, deliver
from tests.browser.test_replays import pick
from tests.saving import changed

COUNTER = statelab.run("counter").to_json()
LOSSY = statelab.run("counter", {"policy": "last_write_wins"}).to_json()
ALTERED = changed(LOSSY, "steps.4.state.store.value", 77)


def tab(lab, name):
    return lab.page.get_by_role("tab", name=name)


def expect_tab(lab, name):
    expect(tab(lab, name)).to_have_attribute("aria-selected", "true")


def reload(lab, address):
    lab.page.wait_for_url(re.compile(address))
    lab.page.reload()


def shared(lab):
    lab.press("Share")
    status = lab.page.locator("#share [role=status]")
    expect(status).to_contain_text(" It ")
    link = lab.page.get_by_label("Link to this run").input_value()
    return link.partition("#")[2], status.inner_text()


@pytest.mark.parametrize("name", ["Compare", "Every schedule", "Challenges"])
def test_a_reload_keeps_the_tab_and_the_step(open_lab, name):
    lab = open_lab("counter#step=4", python=False)
    tab(lab, name).click()
    reload(lab, "step=4&ui.tab=")
    expect_tab(lab, name)
    lab.expect(step=4)


def test_back_returns_from_a_bar_to_its_chart_and_an_unknown_tab_is_named(open_lab):
    lab = open_lab("counter#ui.tab=Explore")
    lab.page.locator(".bar:visible").last.click()
    expect_tab(lab, "Run")
    lab.page.go_back()
    expect_tab(lab, "Every schedule")
    lab.page.evaluate("location.hash = 'ui.tab=<b>'")
    expect(lab.page.locator(".notice")).to_contain_text("no tab “<b>”")
    expect_tab(lab, "Run")


@pytest.mark.parametrize("way_back", ["Back", "Undo"])
def test_leaving_a_comparison_unpins_its_baseline_and_restores_the_step(open_lab, way_back):
    lab = open_lab("counter#workers=3&step=2")
    pick(lab.page, "Open replay", COUNTER, LOSSY)
    expect(lab.page.locator(".board .readout")).to_have_text("15 / 15")
    lab.page.go_back() if way_back == "Back" else lab.press("Undo")
    expect_tab(lab, "Run")
    lab.expect(step=2)
    lab.page.wait_for_url("**#workers=3&step=2")
    tab(lab, "Compare").click()
    expect(lab.page.get_by_text("What does one change do?")).to_be_visible()


def test_a_baseline_stays_pinned_behind_another_tab_and_keeps_its_row(open_lab):
    lab = open_lab("counter#policy=last_write_wins&step=4&ui.baseline=default")
    readout = lab.page.locator(".board .readout")
    expect(readout).to_have_text("4 / 15")
    # Only the baseline moves in this row, so the step alone does not name it.
    lab.press("Next")
    lab.expect(step=4)
    tab(lab, "Run").click()
    reload(lab, "ui.baseline=default&ui.tab=run")
    expect_tab(lab, "Run")
    tab(lab, "Compare").click()
    expect(readout).to_have_text("5 / 15")


def test_an_altered_file_survives_a_reload_and_back_leaves_it(open_lab, new_page):
    lab = open_lab("counter#rounds=1&step=2")
    page, notice = lab.page, lab.page.locator(".recorded")
    deliver(page, "drop", ALTERED)
    lab.expect(step=5)
    lab.press("Next")
    reload(lab, "step=6&ui.run=file")
    expect(notice).to_contain_text("has been altered")
    lab.expect(step=6)
    assert json.loads(lab.export()) == json.loads(ALTERED)
    assert shared(lab) == ("", "Link copied. It opens the lab. To share this run, share its file.")

    elsewhere = new_page()
    elsewhere.goto(page.url)
    expect(elsewhere.locator(".notice")).to_contain_text("Open that file again")

    page.go_back()
    expect(notice).to_be_hidden()
    expect(page.locator("[name=rounds]")).to_have_value("1")
    lab.expect(step=2)
    page.go_forward()
    expect(notice).to_be_visible()


def test_a_baseline_from_an_altered_file_survives_a_reload(open_lab):
    lab = open_lab("counter#ui.tab=compare")
    pick(lab.page, "Open a baseline", ALTERED)
    reload(lab, "ui.baseline=file")
    expect(lab.page.locator(".board .callout")).to_contain_text("Baseline: This file has been")
    assert "without the baseline's file" in shared(lab)[1]
    expect(lab.button("Embed")).to_be_disabled()


def test_theme_and_speed_carry_between_pages(open_lab):
    lab = open_lab("counter#ui.theme=dark", python=False)
    page, speed = lab.page, lab.page.get_by_role("combobox", name="Speed")
    speed.select_option("4")
    for area, link in (("banner", "Glossary"), ("banner", "statelab"), ("main", "trip planner")):
        page.get_by_role(area).get_by_role("link", name=link).first.click()
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.get_by_role("tab", name="Run").click()
    expect(speed).to_have_value("4")
    page.wait_for_url("**/trip.html#ui.speed=4&ui.theme=dark")

    page.evaluate("location.hash = 'step=1'")
    expect(speed).to_have_value("1")
    expect(page.locator("html")).not_to_have_css("color-scheme", "dark")


def test_without_python_nothing_passes_for_the_run_that_was_asked_for(open_lab):
    lab = open_lab("counter#workers=3&step=2", python=False)
    page, downloads = lab.page, []
    page.on("download", downloads.append)
    page.locator("[name=rounds]").fill("1")
    page.wait_for_url("**#workers=3&rounds=1")
    expect(page.get_by_text("This is not your run.")).to_be_visible()
    assert shared(lab)[0] == "workers=3&rounds=1"
    for button in ("Show the replay JSON", "Export replay JSON"):
        lab.press(button)
        expect(page.get_by_role("alert").filter(has_text="Nothing was saved.")).to_be_visible()
        lab.press("Dismiss")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert downloads == []


def test_a_link_says_when_it_lacks_what_was_typed(open_lab):
    lab = open_lab("trip#step=3", python=False)
    lab.page.get_by_role("textbox", name="Title").fill("Porto")
    assert "lacks what you have typed" in shared(lab)[1]


def test_a_setting_that_a_schedule_overrules_shows_what_happens(open_lab):
    lab = open_lab("researchers#first=b&schedule=workflow,a,a")
    first = lab.page.locator("[data-setting=first]")
    expect(first.get_by_role("radio", name="Branch A")).to_be_checked()
    expect(first).to_contain_text("The chosen schedule decides this.")
    lab.press("Use the default schedule")
    expect(first.get_by_role("radio", name="Branch B")).to_be_checked()
    expect(first.get_by_role("radio", name="Branch B")).to_be_enabled()


def test_a_comparison_is_saved_and_embedded_as_a_comparison(open_lab):
    lab = open_lab("counter#policy=last_write_wins&step=9&ui.baseline=default")
    headline = lab.page.locator(".board .headline h2").inner_text()
    lab.press("Share")
    words = " ".join(fromstring(lab.download("Save the diagram")).itertext())
    for part in (headline, "Baseline: default settings", "This run: policy=last_write_wins"):
        assert part in words

    lab.press("Share")
    lab.press("Embed")
    dialog = lab.page.get_by_role("dialog")
    dialog.get_by_role("radio", name="Lock").check()
    expect(dialog.get_by_role("textbox", name="Element")).to_have_value(
        re.compile('ui.baseline="default" ui.settings="lock"')
    )
    preview = LabPage(dialog.frame_locator("iframe"))
    expect(preview.page.locator(".board .headline h2")).to_have_text(headline)
    expect(preview.button("Capture baseline")).to_have_count(0)


def test_the_other_pages_keep_their_files_through_a_reload(page, site):
    page.goto(f"{site}compare.html")
    pick(page, "Choose a file", COUNTER, ALTERED)
    headline = page.locator(".headline h2").inner_text()
    page.reload()
    expect(page.locator(".headline h2")).to_have_text(headline)

    page.goto(f"{site}inspect.html")
    page.locator(".samples button").last.click()
    name = page.locator(".viewer .name").inner_text()
    page.reload()
    expect(page.locator(".viewer .name")).to_have_text(name)

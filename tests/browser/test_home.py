"""The ways into a lab: the Labs menu, the home page and the symptoms."""

from playwright.sync_api import expect

from tests.browser.pages import LabPage, accessibility_problems, scrolls_sideways

PHONE = {"viewport": {"width": 360, "height": 640}}


def test_on_a_phone_the_keyboard_leads_from_the_menu_to_a_symptoms_fix(open_lab):
    page = open_lab("counter", python=False, **PHONE).page
    button, menu = page.get_by_role("button", name="Labs"), page.locator("#labs-menu")
    button.press("Space")
    expect(menu).to_be_in_viewport(ratio=1)
    assert not scrolls_sideways(page)
    assert accessibility_problems(page) == []
    page.keyboard.press("Escape")
    expect(menu).to_be_hidden()
    button.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(menu.locator("[aria-current]")).to_be_focused()
    page.keyboard.press("Enter")
    expect(menu).to_be_hidden()

    button.press("Enter")
    page.get_by_role("link", name="Symptoms").press("Enter")
    page.get_by_text("The report is short").click()
    page.get_by_role("link", name="Watch the fix").click()
    LabPage(page).expect(lab="researchers", verdict="all_kept")


def test_the_home_page_goes_on_where_the_learner_stopped(open_lab, site):
    lab = open_lab("researchers#ui.challenge=stay-parallel")
    home = lab.page.context.new_page()
    home.goto(site)
    start = home.locator("[data-start]")
    expect(start).to_have_attribute("href", f"{site}researchers.html#ui.tab=learn")
    lab.set(keys="distinct")
    lab.press("Check my settings")
    expect(start).to_have_text("Go on with lab 1")
    expect(home.locator(".hero")).to_contain_text("1 of ")
    start.click()
    expect(home.get_by_role("heading", name="Count the survivors")).to_be_visible()

"""What can be measured of the look: accessibility, print and themes."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import LOOKS, accessibility_problems, scrolls_sideways


@pytest.mark.parametrize("look", LOOKS)
def test_the_other_pages_are_accessible(new_page, site, look):
    page = new_page(**LOOKS[look])
    for name in ("index", "glossary", "symptoms/index"):
        page.goto(f"{site}{name}.html")
        assert accessibility_problems(page) == []
        assert not scrolls_sideways(page)


def test_print_has_the_whole_diagram_and_no_controls(open_lab):
    lab = open_lab("counter#step=15", python=False, viewport={"width": 720, "height": 1000})
    lab.page.emulate_media(media="print", color_scheme="dark")
    expect(lab.button("Play")).to_be_hidden()
    expect(lab.page.locator("#stage .card[data-at='15']")).to_be_in_viewport(ratio=1)
    expect(lab.page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("system", ["light", "dark"])
@pytest.mark.parametrize("chosen", ["", "light", "dark"])
def test_cards_take_the_chosen_theme_or_else_the_systems(open_lab, system, chosen):
    link = f"counter#ui.theme={chosen}" if chosen else "counter"
    lab = open_lab(link, python=False, color_scheme=system)
    paper = {"light": "rgb(255, 255, 255)", "dark": "rgb(24, 28, 38)"}[chosen or system]
    expect(lab.page.locator("#stage .card.future .plate").first).to_have_css("fill", paper)
    tinted = lab.page.locator("#stage .card .plate").first
    fill = tinted.evaluate("plate => getComputedStyle(plate).fill")  # color(srgb RED GREEN BLUE)
    assert (float(fill.split()[1]) < 0.5) == ((chosen or system) == "dark")

"""What can be measured of the look: accessibility, what fits on a screen, and overlaps."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import accessibility_problems, scrolls_sideways

DESK = {"viewport": {"width": 1280, "height": 800}}
#: Tall, or axe would count a field that is half behind the sticky transport as a small one.
PHONE = {"viewport": {"width": 360, "height": 2400}}
LOOKS = [DESK | {"color_scheme": "light"}, PHONE | {"color_scheme": "dark"}]
RUNS = ["counter#policy=last_write_wins", "researchers", "trip#strategy=rebase"]
LARGEST = {
    "counter": [
        "workers=4&rounds=4&delta_a=-99&delta_b=-99&delta_c=-99&delta_d=-99&compensate=true",
        "workers=4&rounds=4&policy=last_write_wins&delta_a=99&checkpoint_every=1&history=false",
    ],
    "researchers": [
        "findings_a=6&findings_b=6&write=append&execution=sequential&merge=reducer",
        "findings_a=6&findings_b=1&keys=distinct&merge=reject&first=b",
        "findings_a=1&findings_b=1&write=append",
    ],
}
#: Labels that touch another label or the edge of their card, or are cut off by the picture's.
CLASHES = """() => {
  const clashes = [];
  const meet = (a, b) =>
    a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  const holds = (outer, inner) => inner.left >= outer.left - 1 && inner.right <= outer.right + 1;
  for (const svg of document.querySelectorAll("#stage .lanes svg")) {
    const boxed = (selector) => [...svg.querySelectorAll(selector)]
      .map((element) => [element, element.getBoundingClientRect()])
      .filter(([, box]) => box.width > 0);
    const labels = boxed("text");
    const obstacles = [...labels, ...boxed(".card > g > .plate")];
    for (const [label, box] of labels) {
      const card = label.closest(".card");
      const frame = (card?.querySelector(".plate") ?? svg).getBoundingClientRect();
      const others = obstacles.filter(([o]) => o !== label && !(card && card.contains(o)));
      if (!holds(frame, box) || others.some(([, other]) => meet(box, other)))
        clashes.push(label.textContent);
    }
  }
  return clashes;
}"""


@pytest.mark.parametrize("look", LOOKS, ids=["light desk", "dark phone"])
@pytest.mark.parametrize("link", RUNS)
def test_a_lab_is_accessible_midway_and_at_its_end(open_lab, link, look):
    lab = open_lab(link, python=False, **look)
    lab.go_to(5)
    lab.press("Take over")
    assert accessibility_problems(lab.page) == []
    lab.press("Take over")
    lab.go_to("end")
    lab.page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
    assert accessibility_problems(lab.page) == []
    assert not scrolls_sideways(lab.page)


@pytest.mark.parametrize("look", LOOKS, ids=["light desk", "dark phone"])
def test_the_other_pages_are_accessible(new_page, site, look):
    page = new_page(**look)
    for name in ("index", "glossary"):
        page.goto(f"{site}{name}.html")
        assert accessibility_problems(page) == []
        assert not scrolls_sideways(page)


@pytest.mark.parametrize("link", RUNS)
def test_a_laptop_shows_the_whole_lab_without_scrolling(new_page, site, link):
    page = new_page(**DESK)
    page.context.route("**/*.wasm", lambda route: route.abort())
    page.goto(site + link.replace("#", ".html#") + ("" if "#" in link else ".html"))
    page.evaluate("document.querySelector('.engine-failure').remove()")
    page.keyboard.press("End")
    for part in (".task", ".segments >> nth=0", "#stage .diagram", "#stage .verdict:visible"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.locator("#stage .screen").evaluate("s => s.getBoundingClientRect().bottom") <= 800
    assert page.evaluate(CLASHES) == []


@pytest.mark.parametrize("name", LARGEST)
def test_no_label_clashes_at_the_extremes(open_lab, name):
    lab = open_lab(name)
    for link in LARGEST[name]:
        lab.page.evaluate("(link) => { location.hash = link + '&step=3' }", link)
        lab.expect(step=3)
        lab.go_to("end")
        assert lab.page.evaluate(CLASHES) == []
        assert not scrolls_sideways(lab.page)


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
    expect(lab.page.locator("#stage .card .paper").first).to_have_css("fill", paper)

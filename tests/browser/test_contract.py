"""The part of tests/contract that needs a browser: every lab is accessible, and fits."""

import pytest
from playwright.sync_api import expect

from statelab.site.build import build_site
from statelab.site.links import fragment
from tests.browser.pages import DESK, LOOKS, LabPage, accessibility_problems, scrolls_sideways
from tests.contract.every_lab import CATALOG, CONTENT, EVERY_LAB, extreme_runs

pytestmark = pytest.mark.parametrize("name", EVERY_LAB)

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
    // A long run is a row of tiles, and a thread is drawn whole in each tile that it crosses.
    const [names, ...row] = svg.parentElement.children;
    const tiles = (svg === names ? [names] : row).map((tile) => tile.getBoundingClientRect());
    const picture = { left: tiles[0].left, right: tiles.at(-1).right };
    const labels = boxed("text");
    const obstacles = [...labels, ...boxed(".card > g > .plate")];
    for (const [label, box] of labels) {
      const card = label.closest(".card");
      const frame = card?.querySelector(".plate")?.getBoundingClientRect() ?? picture;
      const others = obstacles.filter(([o]) => o !== label && !(card && card.contains(o)));
      if (!holds(frame, box) || others.some(([, other]) => meet(box, other)))
        clashes.push(label.textContent);
    }
  }
  return clashes;
}"""


@pytest.fixture(scope="module")
def every_lab_site(serve):
    return serve(build_site(CATALOG))


@pytest.fixture
def open_first_experiment(new_page, every_lab_site):
    """It is built into the page, so Python is kept from starting."""

    def visit(name, **options):
        run = CONTENT[name].experiments[0].run(CATALOG.lab(name))
        lab = LabPage(new_page(**options))
        lab.page.context.route("**/*.wasm", lambda route: route.abort())
        lab.page.goto(f"{every_lab_site}{name}.html#{fragment(run)}")
        lab.expect(engine="failed")
        return lab, run

    return visit


@pytest.mark.parametrize("look", LOOKS)
def test_a_lab_is_accessible_midway_and_at_its_end(open_first_experiment, name, look):
    lab, run = open_first_experiment(name, **LOOKS[look])
    lab.go_to(len(run.schedule) // 2)
    lab.press("Take over")
    assert accessibility_problems(lab.page) == []
    lab.press("Take over")
    lab.go_to("end")
    lab.page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
    assert accessibility_problems(lab.page) == []
    assert not scrolls_sideways(lab.page)


def test_a_laptop_shows_the_whole_lab_without_scrolling(open_first_experiment, name):
    page = open_first_experiment(name, **DESK)[0].page
    page.evaluate("document.querySelector('.engine-failure').remove()")
    page.keyboard.press("End")
    for part in (".task", ".segments >> nth=0", "#stage .diagram", "#stage .verdict:visible"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.locator("#stage .screen").evaluate("s => s.getBoundingClientRect().bottom") <= 800
    assert page.evaluate(CLASHES) == []


def test_no_label_clashes_at_the_extremes(page, every_lab_site, name):
    lab = LabPage(page)
    page.goto(f"{every_lab_site}{name}.html")
    lab.expect(engine="ready")
    for run in extreme_runs(name):
        page.evaluate("(link) => { location.hash = link }", f"{fragment(run)}&step=1")
        lab.expect(step=1, verdict=run.outcome.verdict)
        lab.go_to("end")
        lab.expect(step=len(run.schedule))
        assert page.evaluate(CLASHES) == []
        assert not scrolls_sideways(page)

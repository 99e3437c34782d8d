"""The part of tests/contract that needs a browser: every lab is accessible, and fits."""

import pytest
from playwright.sync_api import expect

from statelab.course.outline import open_course
from statelab.site.build import build_site
from statelab.site.links import fragment
from tests.browser.pages import LOOKS, LabPage, accessibility_problems, scrolls_sideways
from tests.contract.every_lab import CATALOG, CONTENT, EVERY_LAB, EXAMPLES, extreme_runs
from tests.small_site import course_of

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
def site_with_examples(serve, tmp_path_factory):
    course = course_of(tmp_path_factory.mktemp("course"), "researchers")
    return serve(build_site(*open_course(course, EXAMPLES)))


@pytest.fixture
def every_lab_site(request, name):
    return request.getfixturevalue("site_with_examples" if name in CATALOG.added else "site")


def test_a_lab_fits_a_laptop_and_is_accessible_midway_and_at_its_end(page, every_lab_site, name):
    run, lab = CONTENT[name].experiments[0].run(CATALOG.lab(name)), LabPage(page)
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{every_lab_site}{name}.html#{fragment(run)}")
    lab.expect(engine="ready")
    page.keyboard.press("End")
    for part in (".task", ".segments >> nth=0", "#stage .lanes", "#stage .verdict:visible"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.locator("#stage .screen").evaluate("s => s.getBoundingClientRect().bottom") <= 800
    assert page.evaluate(CLASHES) == []

    page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true")
    for look in LOOKS.values():
        page.set_viewport_size(look["viewport"])
        page.emulate_media(color_scheme=look["color_scheme"])
        lab.go_to("end")
        assert accessibility_problems(page) == []
        assert not scrolls_sideways(page)
        lab.go_to(len(run.schedule) // 2)
        lab.press("Take over")
        expect(page.locator("#stage .choices button").first).to_be_visible()
        assert accessibility_problems(page, within="#stage") == []
        lab.press("Take over")


def test_no_label_clashes_at_the_extremes(page, every_lab_site, name):
    lab = LabPage(page)
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{every_lab_site}{name}.html")
    lab.expect(engine="ready")
    for run in extreme_runs(name):
        page.evaluate("(link) => { location.hash = link }", f"{fragment(run)}&step=1")
        lab.expect(step=1, verdict=run.outcome.verdict)
        lab.go_to("end")
        lab.expect(step=len(run.schedule))
        assert page.evaluate(CLASHES) == []
        assert not scrolls_sideways(page)

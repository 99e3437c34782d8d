"""Every figure of every lesson is whole and readable, on a phone and in a narrow column."""

import pytest

from statelab.authoring.catalog import BUILT_IN

#: What is wrong with the page's figures at their last steps.
FAULTS = """() => [...document.querySelectorAll("[data-figure]")].flatMap((figure, index) => {
  const faults = [];
  figure.querySelector("[data-skip]")?.click();
  const scrubber = figure.querySelector(".scrubber");
  if (scrubber) {
    scrubber.value = scrubber.max;
    scrubber.dispatchEvent(new Event("input"));
  }
  const frame = figure.getBoundingClientRect();
  const shown = (selector) => [...figure.querySelectorAll(selector)]
    .filter((part) => part.getBoundingClientRect().width > 0);
  for (const part of shown(".lanes svg, .lanes text, .thing, .thing li > *")) {
    const { left, right } = part.getBoundingClientRect();
    if (left < frame.left || right > frame.right) faults.push(`cut off: ${part.textContent}`);
  }
  for (const part of [figure, ...shown(".picture, .diagram, .lanes, .things, .source")])
    if (part.scrollWidth > part.clientWidth + 1) faults.push(`scrolls: ${part.className}`);
  // Only the label of a step that takes no time may be left out.
  const labels = shown(".time-line .bar span").filter((label) => {
    const isSeen = label.checkVisibility({ visibilityProperty: true });
    if (!isSeen && label.parentNode.clientWidth) faults.push(`no label: ${label.textContent}`);
    return isSeen;
  });
  for (const [one, other] of labels.flatMap((a, n) => labels.slice(n + 1).map((b) => [a, b]))) {
    const [a, b] = [one, other].map((label) => label.getBoundingClientRect());
    if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
      faults.push(`overlap: ${one.textContent}, ${other.textContent}`);
  }
  const lanes = shown(".lanes");
  if (figure.querySelector(".lanes") && lanes.length !== 1) faults.push(`${lanes.length} layouts`);
  // A diagram is at full size at 16 px.
  const scale = lanes.map((one) => parseFloat(getComputedStyle(one).fontSize) / 16)[0];
  if (scale < 0.78) faults.push(`too small: ${scale}`);
  return faults.map((fault) => `figure ${index + 1}, ${fault}`);
})"""


@pytest.mark.parametrize("lab", BUILT_IN)
def test_no_figure_is_cut_off_or_scrolls_sideways(new_page, site_without_python, lab):
    page = new_page(viewport={"width": 360, "height": 800}, reduced_motion="reduce")
    page.goto(f"{site_without_python}{lab}.html#ui.tab=learn")
    page.locator("[data-figure] :is(.lanes, .thing):visible").first.wait_for()
    for line in page.locator(".time-line").all():
        line.locator(".bar").first.wait_for(state="attached")
    assert page.evaluate(FAULTS) == []
    page.set_viewport_size({"width": 700, "height": 800})
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    assert page.evaluate(FAULTS) == []

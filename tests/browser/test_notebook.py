"""A notebook's outputs, in a page that runs their scripts and in one that does not."""

from playwright.sync_api import expect

import statelab
from tests.browser.course_page import course_files


def test_figures_replace_their_pictures_and_leave_each_other_alone(new_page, serve):
    replay = statelab.run("counter", {"policy": "last_write_wins", "crash": False})
    outputs = [replay, replay, statelab.compare(replay, statelab.run("counter"))]
    body = "".join(result._repr_html_() for result in outputs)
    url = serve(course_files(f'<div style="color:white">{body}</div>'))

    # Chromium does not draw a frame that is out of view, so its picture would stay.
    page = new_page(viewport={"width": 1280, "height": 2400})
    page.goto(url)
    expect(page.locator("img")).to_have_count(0)
    frames = [handle.content_frame() for handle in page.locator("iframe").element_handles()]
    for frame, steps in zip(frames, (2, 0, 1), strict=True):
        for _ in range(steps):
            frame.get_by_role("button", name="Next").click()
    assert [frame.get_attribute("[data-figure]", "data-step") for frame in frames] == [*"201"]
    for frame in frames:
        frame.wait_for_function("Math.abs(document.body.offsetHeight - innerHeight) <= 1")
        assert frame.evaluate("getComputedStyle(document.body).colorScheme") == "dark"

    plain = new_page(java_script_enabled=False)
    plain.goto(url)
    assert [image.bounding_box()["height"] > 200 for image in plain.locator("img").all()] == [
        True
    ] * 3

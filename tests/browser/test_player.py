"""The transport, the keys and the pace. None of this needs Python."""

import pytest
from playwright.sync_api import expect


def freeze_time(lab):
    lab.page.clock.install(time=0)
    lab.page.clock.pause_at(10_000)
    return lab.page.clock


def test_the_transport_steps_scrubs_and_restarts(open_lab):
    lab = open_lab("counter", python=False)
    expect(lab.button("Back")).to_be_disabled()
    lab.press("Next")
    lab.press("Next")
    expect(lab.sentence).to_have_text("Worker B reads value 0, revision 0.")
    lab.press("Back")
    lab.expect(step=1)

    lab.page.locator("#stage .card[data-at='4']").click()
    lab.expect(step=4)
    lab.page.get_by_role("listitem").filter(has_text="Worker A commits 0 + 1").click()
    lab.expect(step=3)

    verdict = lab.page.locator("#stage").get_by_text("All updates kept")
    expect(verdict).to_be_hidden()
    lab.go_to("end")
    expect(verdict).to_be_visible()
    expect(lab.button("Next")).to_be_disabled()
    expect(lab.page.get_by_role("region", name="Metrics")).to_contain_text("Conflicts2")

    lab.press("Restart")
    lab.expect(step=0)
    expect(verdict).to_be_hidden()


@pytest.mark.parametrize(("name", "seconds"), [("counter", 45), ("researchers", 60), ("trip", 24)])
def test_each_lab_keeps_its_own_pace(open_lab, name, seconds):
    lab = open_lab(name, python=False)
    clock = freeze_time(lab)
    lab.press("Play")
    clock.run_for(seconds * 1000 - 100)
    expect(lab.button("Pause")).to_be_visible()
    clock.run_for(200)
    expect(lab.button("Play")).to_be_visible()
    expect(lab.button("Next")).to_be_disabled()


def test_speed_and_pause(open_lab):
    lab = open_lab("counter", python=False)
    clock = freeze_time(lab)
    lab.page.get_by_role("combobox", name="Speed").select_option("2")
    lab.press("Play")
    clock.run_for(3100)
    lab.press("Pause")
    clock.run_for(9000)
    lab.expect(step=2)


def test_each_lab_takes_a_change_of_settings_its_own_way(open_lab):
    counter = open_lab("counter#step=5", python=False)
    freeze_time(counter)
    counter.set(policy="last_write_wins")
    counter.expect(step=0, verdict="updates_lost")
    expect(counter.button("Pause")).to_be_visible()

    researchers = open_lab("researchers#step=5", python=False)
    researchers.press("Play")
    researchers.set(keys="distinct")
    researchers.expect(step=0, verdict="all_kept")
    expect(researchers.button("Play")).to_be_visible()

    trip = open_lab("trip#step=6", python=False)
    trip.set(strategy="ownership")
    trip.expect(step=6, verdict="all_kept")


def test_under_reduced_motion_nothing_moves_or_starts_by_itself(open_lab):
    lab = open_lab("counter", python=False, reduced_motion="reduce")
    lab.set(policy="last_write_wins")
    expect(lab.button("Play")).to_be_visible()

    moving = {}
    for motion in ("reduce", "no-preference"):
        lab = open_lab("researchers#step=3", python=False, reduced_motion=motion)
        moving[motion] = lab.page.evaluate(
            """() => {
              for (const name of ["next", "play"])
                document.querySelector(`#stage [data-control=${name}]`).click();
              return document.getAnimations().length;
            }"""
        )
    assert moving["reduce"] == 0 < moving["no-preference"]


def test_the_keyboard_alone_can_do_a_lab(open_lab):
    lab = open_lab("researchers", python=False)
    keys = lab.page.keyboard
    for key, step in [("ArrowRight", 1), ("End", 7), ("ArrowLeft", 6), ("Home", 0)]:
        keys.press(key)
        lab.expect(step=step)
    keys.press("Space")
    expect(lab.button("Pause")).to_be_visible()

    def tab_to(selector):
        for _ in range(60):
            keys.press("Tab")
            if lab.page.evaluate("(s) => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab never reached {selector}")

    tab_to("[name=keys]")
    keys.press("ArrowRight")
    lab.expect(verdict="all_kept", step=0)
    tab_to("[data-control=next]")
    keys.press("Space")
    keys.press("Enter")
    lab.expect(step=2)
    expect(lab.button("Play")).to_be_visible()
    tab_to(".experiments > button")
    keys.press("Enter")
    tab_to(".experiments a")
    keys.press("Enter")
    expect(lab.button("Play")).to_be_focused()
    expect(lab.page.locator(".prompt:visible")).to_have_count(1)


@pytest.mark.parametrize("fullscreen", [True, False])
def test_expand_is_a_projector_view(open_lab, fullscreen):
    lab = open_lab("counter", python=False)
    if not fullscreen:
        lab.page.evaluate("() => { Element.prototype.requestFullscreen = () => Promise.reject() }")
    small = lab.sentence.bounding_box()["height"]
    lab.press("Expand")
    lab.page.wait_for_function(f"() => !!document.fullscreenElement === {str(fullscreen).lower()}")
    expect(lab.page.get_by_role("navigation")).to_be_hidden()
    assert lab.sentence.bounding_box()["height"] > small * 1.15
    for key, step in [("PageDown", 1), ("PageDown", 2), ("PageUp", 1)]:
        lab.page.keyboard.press(key)
        lab.expect(step=step)
    lab.page.keyboard.press("Escape")
    expect(lab.page.get_by_role("navigation")).to_be_visible()


def test_on_a_phone_the_diagram_follows_the_step_and_the_transport_stays(open_lab):
    lab = open_lab("counter", python=False, viewport={"width": 360, "height": 740})
    for step in (14, 2):
        lab.go_to(step)
        expect(lab.page.locator("#stage .column.now text")).to_be_in_viewport(ratio=0.99)
        expect(lab.button("Next")).to_be_in_viewport(ratio=1)
        expect(lab.sentence).to_be_in_viewport(ratio=1)

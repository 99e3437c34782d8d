"""The code beside the picture."""

from playwright.sync_api import expect

from tests.browser.pages import LabPage, accessibility_problems


def test_the_code_follows_the_run_and_the_policy_and_moves_its_actors(open_lab):
    lab = open_lab("counter#policy=last_write_wins&step=1", reduced_motion="reduce")
    page = lab.page
    code = page.locator("#stage .code")
    current = code.locator("li[aria-current] code")
    expect(current).to_contain_text(["world.get", "world.put"])
    heights = set()
    for step in (0, 2, 5, "end"):
        lab.go_to(step)
        heights.add(code.bounding_box()["height"])
    assert len(heights) == 1
    expect(current).to_have_count(0)

    lab.set(policy="compare_and_swap")
    expect(code).to_contain_text("if_revision=rev")
    lab.go_to(0)
    lab.press("Take over")
    move_b = code.locator("[data-actor=b] button")
    move_b.focus()
    for step in (1, 2):  # The first is another run, which replaces the code.
        page.keyboard.press("Enter")
        lab.expect(step=step)
        expect(move_b).to_be_focused()
    expect(lab.sentence).to_contain_text("Worker B commits 0 + 2")
    assert page.locator("#stage .screen").bounding_box()["height"] < 800 - 148
    assert accessibility_problems(page, within="#stage .screen") == []

    lab.go_to("end")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".take-over .choices button")).to_contain_text(["System"])


def test_on_a_phone_the_bar_has_the_moves_too_and_an_embed_finds_the_playground(new_page, site):
    lab = LabPage(new_page(viewport={"width": 360, "height": 640}))
    lab.page.goto(f"{site}embed/researchers.html#step=1")
    lab.press("Take over")
    lab.page.locator(".nearby button", has_text="Branch B").click()
    expect(lab.sentence).to_contain_text("Branch B reads")
    link = lab.page.get_by_role("link", name="Edit this code").get_attribute("href")
    assert link.startswith(f"{site}workbench.html#name=researchers&program=")


def test_the_moves_stay_in_place_when_a_choice_shortens_the_run_and_when_it_ends(open_lab):
    lab = open_lab("stop-button#step=2", viewport={"width": 360, "height": 1400})
    lab.press("Take over")
    moves = lab.page.locator(".nearby")
    place = moves.bounding_box()
    for step in (3, 4, 5):
        moves.get_by_text("User").click()
        lab.expect(step=step)
        assert moves.bounding_box()["y"] >= place["y"]
    assert moves.bounding_box()["height"] == place["height"]

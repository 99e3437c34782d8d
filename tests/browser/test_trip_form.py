"""The form that the reader types into."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.pages import LabPage

AGENTS_NOTE = "Board at Martim Moniz"
AGENTS_TITLE = "Lisbon by tram and sail"
HOSTILE = [
    '<img src=x onerror="window.hacked=1">',
    "</script><script>window.hacked=1</script>",
    "\"double\" 'single' \\ & %20 + #=",
    "👩‍👩‍👧 🏖️",
    "رحلة إلى لشبونة",
]


def field(lab, name):
    return lab.page.get_by_role("textbox", name=name, exact=True)


def edits(lab):
    return json.loads(lab.export())["params"]["edits"]


def test_whatever_is_typed_stays_text_and_survives_a_link(open_lab):
    lab = open_lab("trip#step=12")
    names = ["Title", "Tram name", "Tram note", "Sail note", "Dinner note"]
    for name, text in zip(names, HOSTILE, strict=True):
        field(lab, name).fill(text)
    lab.expect(step=17)
    shown = lab.page.get_by_role("region", name="Shared state").locator("pre").inner_text()
    assert json.loads(shown)["title"] == HOSTILE[0]
    assert lab.page.locator("#stage :is(img, script)").count() == 0
    assert lab.page.evaluate("window.hacked") is None
    exported = lab.export()
    assert [edit["value"] for edit in json.loads(exported)["params"]["edits"]] == HOSTILE

    lab.page.wait_for_url("**step=17")
    lab.page.reload()
    lab.expect(engine="ready", step=17)
    expect(field(lab, "Sail note")).to_have_value(HOSTILE[3])
    assert lab.export() == exported


def stop_the_clock(lab):
    lab.page.clock.install(time=0)
    lab.page.clock.pause_at(10_000)
    return lab.page.clock


@pytest.mark.parametrize(
    ("strategy", "note", "lost"),
    [("rebase", "Sit left · Board at Martim Moniz", 0), ("last_writer_wins", AGENTS_NOTE, 1)],
)
def test_playback_waits_for_typing_and_then_the_patch_arrives_in_sight(
    open_lab, strategy, note, lost
):
    lab = open_lab(f"trip#strategy={strategy}&step=2")
    page, tram, clock = lab.page, field(lab, "Tram note"), stop_the_clock(lab)
    lab.press("Play")
    tram.focus()
    for key in "Sit left":
        page.keyboard.type(key)
        lab.settle()
        clock.run_for(1000)
    expect(page.locator(".typing")).to_have_text("Playback waits while you type.")
    expect(lab.button("Pause")).to_be_visible()
    lab.expect(step=3)

    clock.run_for(2600)
    lab.expect(step=4)
    expect(page.locator(".typing")).to_be_empty()
    expect(tram).to_have_value(note)
    expect(tram).to_be_focused()
    page.keyboard.type("!")
    lab.expect(step=5)
    replay = json.loads(lab.export())
    assert [edit["value"] for edit in replay["params"]["edits"]] == ["Sit left", f"{note}!"]
    assert replay["steps"][4]["state"]["totals"]["edits_lost"] == lost


def test_playback_waits_for_selected_text_and_no_undo_outlives_newer_typing(open_lab):
    lab = open_lab("trip#step=4")
    page, title, clock = lab.page, field(lab, "Title"), stop_the_clock(lab)
    lab.press("Play")
    title.select_text()
    expect(page.locator(".typing")).to_have_text("Playback waits while text is selected.")
    clock.run_for(60_000)
    lab.expect(step=4)
    page.keyboard.type("Porto")
    lab.press("Pause")
    assert [edit["value"] for edit in edits(lab)] == ["Porto"]

    notice = page.locator(".notice")
    lab.press("Clear my edits")
    notice.get_by_role("button", name="Undo").click()
    expect(title).to_have_value("Porto")
    lab.press("Clear my edits")
    lab.press("Next")
    expect(notice).to_contain_text("Your edits are cleared.")
    title.fill("Faro")
    expect(notice).to_have_count(0)


def test_typing_keeps_the_caret_and_an_input_methods_composition(open_lab):
    lab = open_lab("trip#step=3")
    page, title, clock = lab.page, field(lab, "Title"), stop_the_clock(lab)
    lab.press("Play")
    title.focus()
    page.keyboard.press("Home")
    page.keyboard.type("A quiet ")
    lab.settle()
    assert title.evaluate("input => input.selectionStart") == len("A quiet ")

    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": "たび", "selectionStart": 2, "selectionEnd": 2})
    clock.run_for(60_000)
    method.send("Input.insertText", {"text": "旅"})
    lab.settle()
    expect(title).to_have_value("A quiet 旅Lisbon weekend")
    assert [(e["after"], e["value"]) for e in edits(lab)] == [(3, "A quiet 旅Lisbon weekend")]


def test_the_scripted_person_leaves_the_readers_field_alone(open_lab):
    lab = open_lab("trip#strategy=ownership&step=2")
    field(lab, "Title").fill("Porto")
    lab.expect(step=3)
    lab.page.keyboard.press("Tab")
    lab.go_to("end")
    expect(field(lab, "Title")).to_have_value("Porto")
    expect(field(lab, "Sail note")).to_have_value("Bring jackets")


@pytest.mark.parametrize(
    ("first", "second", "title"),
    [("Accept", "Dismiss", "Our anniversary trip"), ("Dismiss", "Accept", AGENTS_TITLE)],
)
def test_the_newest_answer_to_an_offer_counts(open_lab, first, second, title):
    lab = open_lab("trip#strategy=ownership&step=12")
    lab.press(f"{first} the agent's title")
    lab.expect(step=13)
    lab.press("Back")
    lab.button(f"{second} the agent's title").dblclick(delay=150)
    lab.expect(step=13)
    expect(field(lab, "Title")).to_have_value(title)
    lab.page.keyboard.press("Space")
    expect(lab.button("Pause")).to_be_visible()
    assert [edit["action"] for edit in edits(lab)] == [second.lower()]


def test_every_edit_can_be_undone_singly_even_after_a_reload(open_lab):
    lab = open_lab("trip#step=12")
    dinner = field(lab, "Dinner note")
    dinner.fill("Book early")
    lab.expect(step=13)
    lab.press("Back")
    dinner.fill("Cash only")
    lab.expect(step=14)
    field(lab, "Budget").fill("")
    lab.page.keyboard.type("1,200", delay=40)
    lab.expect(step=15)
    assert [edit["value"] for edit in edits(lab)] == ["Book early", "Cash only", 1200]

    lab.page.reload()
    lab.expect(engine="ready", step=15)
    lab.press("Back")
    lab.press("Undo step 14")
    expect(dinner).to_have_value("Book early")
    expect(field(lab, "Budget")).to_have_value("1200")
    lab.press("Redo")
    expect(dinner).to_have_value("Cash only")

    lab.press("Clear my edits")
    expect(dinner).to_have_value("")
    lab.page.locator(".notice").get_by_role("button", name="Undo").click()
    assert len(edits(lab)) == 3


def test_a_refused_budget_leaves_no_part_of_itself_in_the_run(open_lab):
    lab = open_lab("trip#step=12")
    field(lab, "Budget").fill("12")
    lab.expect(step=13)
    lab.page.keyboard.type("x")
    expect(lab.page.locator(".document .problem")).to_contain_text("whole number")
    expect(field(lab, "Budget")).to_have_value("12x")
    assert edits(lab) == []


@pytest.mark.parametrize("way_back", ["Undo", "Back", "reload"])
def test_typing_that_waits_for_python_is_never_lost(page, site, way_back):
    held = []
    page.route("**/worker.*", lambda route: held.append(route))
    page.goto(f"{site}trip.html#step=12")
    lab = LabPage(page)
    field(lab, "Dinner note").fill("Book early")
    if way_back == "reload":
        page.wait_for_function("history.state.inputs.length > 0")
        held.clear()
        page.reload()
    else:
        lab.open_experiment("Test before writing")
        lab.expect(step=0)
        lab.press("Undo") if way_back == "Undo" else page.go_back()
    expect(field(lab, "Dinner note")).to_have_value("Book early")
    page.unroute("**/worker.*")
    lab.expect(engine="ready", step=13)
    assert [edit["value"] for edit in edits(lab)] == ["Book early"]


@pytest.mark.thorough
def test_suggestions_conflicts_the_scoreboard_and_clearing(open_lab):
    lab = open_lab("trip#strategy=ownership&step=12")
    board = lab.page.get_by_role("region", name="Scoreboard").locator("tbody tr")
    assert [row.split("\t") for row in board.all_inner_texts()] == [
        ["Last writer wins", "2", "0", "0", "0", "Lisbon by tram and sail"],
        ["Ownership", "0", "2", "0", "0", "Our anniversary trip"],
        ["Rebase", "0", "0", "2", "1", "Our anniversary trip"],
    ]
    lab.press("Accept the agent's sail note")
    expect(field(lab, "Sail note")).to_have_value("Bring jackets · Departs 18:30 from Doca")
    expect(lab.button("Play")).to_be_focused()

    lab.set(strategy="rebase")
    lab.expect(step=13)
    expect(lab.page.locator(".offer:visible")).to_contain_text("Conflict")
    lab.press("Dismiss the agent's title")
    expect(lab.page.locator(".offer:visible")).to_have_count(0)
    expect(field(lab, "Title")).to_have_value("Our anniversary trip")

    field(lab, "Budget").fill("lots")
    expect(lab.page.locator(".document .problem")).to_contain_text("must be a whole number")
    field(lab, "Tram time").fill("09:00")
    lab.expect(step=15)
    field(lab, "Budget").fill(" 500 ")
    lab.expect(step=16)
    expect(lab.page.locator(".document .problem")).to_be_empty()

    lab.press("Restart")
    lab.press("Reset settings")
    assert [edit["action"] for edit in edits(lab)] == ["accept", "dismiss", "set", "set"]
    lab.open_experiment()
    expect(lab.page.locator(".notices")).to_contain_text("Your edits were set aside")
    lab.page.locator(".notice").get_by_role("button", name="Undo").click()
    assert len(edits(lab)) == 4
    lab.press("Clear my edits")
    assert edits(lab) == []


def test_a_reload_in_the_middle_of_typing_keeps_every_key(open_lab):
    lab = open_lab("trip#step=2")
    field(lab, "Tram note").focus()
    # No pause ever comes, after which the address could catch up.
    stop_the_clock(lab)
    for key in "Sit left":
        lab.page.keyboard.type(key)
        lab.settle()
    lab.page.reload()
    lab.expect(engine="ready")
    assert [edit["value"] for edit in edits(lab)] == ["Sit left"]
    expect(field(lab, "Tram note")).to_have_value("Sit left")

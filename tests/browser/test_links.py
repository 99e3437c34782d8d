"""The address names the run and the position, and Take over makes ordinary runs."""

import json
from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

import statelab
from statelab.replays.format import record
from statelab.site.links import fragment
from tests.strategies import LAB_IDS, runs


@pytest.mark.thorough
def test_any_run_survives_a_link_to_the_page_and_the_pages_own_link(open_lab):
    page_of = cache(open_lab)

    def follow(lab, link):
        lab.page.evaluate(
            """(link) => new Promise((followed) => {
              addEventListener("hashchange", followed, { once: true });
              location.hash = link;
            })""",
            link,
        )
        lab.settle()

    @settings(max_examples=8, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(LAB_IDS).flatmap(runs))
    def survives(run):
        lab = page_of(run.lab.id)
        follow(lab, f"{fragment(run)}&step=02")
        lab.page.wait_for_url("**step=2")
        written = lab.page.url.partition("#")[2]
        follow(lab, "step=1")
        follow(lab, written)
        lab.expect(step=2)
        assert lab.export() == record(run).to_json().encode()

    survives()


def test_share_copies_the_link_and_scrubbing_leaves_back_alone(open_lab, site_without_python):
    permissions = ["clipboard-read", "clipboard-write"]
    lab = open_lab("counter#ui.theme=dark", python=False, permissions=permissions)
    entries = lab.page.evaluate("history.length")
    lab.set(policy="last_write_wins")
    for step in range(10):
        lab.go_to(step)
    link = f"{site_without_python}counter.html#policy=last_write_wins&step=9&ui.theme=dark"
    lab.page.wait_for_url(link)
    assert lab.page.evaluate("history.length") == entries
    assert lab.page.evaluate("getComputedStyle(document.body).colorScheme") == "dark"

    lab.press("Share")
    expect(lab.page.get_by_text("Link copied.")).to_be_visible()
    assert lab.page.evaluate("navigator.clipboard.readText()") == link

    lab.page.keyboard.press("Escape")
    lab.open_experiment("Let the store add")
    lab.expect(verdict="all_kept")
    lab.page.go_back()
    lab.expect(verdict="updates_lost", step=9)


def test_a_bad_link_names_its_cause_and_the_run_stays(open_lab):
    lab = open_lab("counter#Policy=Last-Write-Wins&crash=OFF&step=3")
    for link, cause in {
        "workers=9": "workers cannot be 9",
        "polcy=<b>x</b>": "Did you mean policy?",
        "policy=<b>x</b>": "cannot be '<b>x</b>'",
        "schedule=a,z": "Step 2 of the schedule is 'z'",
        "step=-1": "Use a whole number",
        "crash=on&crash=off": "crash is given twice",
    }.items():
        lab.page.evaluate("(link) => { location.hash = link }", link)
        expect(lab.page.locator(".notices [role=alert]")).to_contain_text(cause)
        lab.expect(step=3, verdict="updates_lost")
    lab.page.evaluate("location.hash = 'step=99'")
    expect(lab.page.locator(".notices")).to_contain_text("this run ends at 15")


def choose(lab, name):
    return lab.page.locator(".choices button").filter(has=lab.page.get_by_text(name, exact=True))


def test_the_reader_takes_over_undoes_branches_and_lets_the_rest_run(open_lab):
    params = {"policy": "last_write_wins", "crash": False}
    lab = open_lab("counter#policy=last_write_wins&crash=false", has_touch=True)
    lab.press("Take over")
    expect(choose(lab, "Worker B")).to_contain_text("reads value 0, revision 0")
    choose(lab, "Worker B").click()
    lab.expect(step=1)
    expect(choose(lab, "Worker B")).to_contain_text("commits 0 + 2 = 2")
    expect(choose(lab, "Worker B")).to_be_focused()
    choose(lab, "Worker B").tap()
    lab.page.keyboard.type("2211")
    lab.expect(step=6, verdict="all_kept")
    assert lab.export() == statelab.run("counter", params, "b,b,b,b").to_json().encode()
    lab.page.wait_for_url("**schedule=b,b,b,b&step=6")

    for _ in range(3):
        lab.press("Undo")
    lab.expect(step=3)
    lab.go_to(1)
    choose(lab, "Worker A").click()
    lab.expect(step=2, verdict="updates_lost")
    lab.page.get_by_role("combobox", name="Speed").select_option("8")
    lab.press("Let the rest run")
    expect(lab.page.get_by_role("heading", name="The run is over.")).to_be_visible()
    assert lab.export() == statelab.run("counter", params, "b,a").to_json().encode()

    lab.page.evaluate("location.hash = 'schedule=b,b,b,b'")
    lab.expect(step=0, verdict="all_kept")
    lab.set(rounds=1)
    expect(lab.page.locator(".notices")).to_contain_text("fits these settings for 2 steps")


def test_typing_keeps_a_schedule_that_was_chosen_by_hand(open_lab):
    lab = open_lab("trip#schedule=agent,person,person,person&step=2")
    lab.page.get_by_role("textbox", name="Budget").fill("1")
    lab.expect(step=3)
    assert json.loads(lab.export())["schedule"][:5] == [
        "agent",
        "person",
        "you",
        "person",
        "person",
    ]

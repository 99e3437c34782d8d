"""inspect.html, as a developer with a trace uses it."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import statelab
from statelab.traces.samples import SAMPLES
from tests.browser.pages import accessibility_problems, deliver, scrolls_sideways
from tests.traces.dumps import delta, event, op, recorded, snapshot, sse


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).click()


def pick(page, name, text):
    with page.expect_file_chooser() as chooser:
        press(page, "(Choose a file|Open another trace)")
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return Path(download.value.path()).read_text(encoding="utf-8")


def expect_step(page, step):
    expect(page.locator(".readout")).to_have_text(re.compile(rf"^\s*{step} / "))
    expect(page.locator(".column.now")).to_have_text(str(step))


def test_samples_play_without_python(page, site_without_python):
    page.goto(f"{site_without_python}inspect.html")
    expect(page.get_by_text("never leaves this browser")).to_be_visible()
    expect(page.locator(".prose pre").first).to_contain_text("model_dump_json")
    assert accessibility_problems(page) == []

    for sample in SAMPLES:
        press(page, sample.title)
        expect(page.locator(".name")).to_have_text(sample.file)
        found = statelab.inspect(recorded(sample.file)).findings
        expect(page.locator(".finding .path")).to_have_text([finding.path for finding in found])
    expect_step(page, 5)
    expect(page.locator("del:visible")).to_have_text('"Lisbon by tram and sail"')
    assert accessibility_problems(page) == []

    page.keyboard.press("ArrowLeft")
    expect_step(page, 4)
    expect(page.locator("del:visible")).to_have_count(0)
    press(page, "Go to step 7")
    expect_step(page, 7)
    expect(page.locator("[aria-current=step] .path")).to_have_text("/activities/1/note")

    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    tops = [page.locator(part).bounding_box()["y"] for part in (".screen", ".findings", ".details")]
    assert tops == sorted(tops)
    press(page, "Earlier finding")
    expect(page.locator(".column.now")).to_be_in_viewport()
    assert not scrolls_sideways(page)
    assert accessibility_problems(page) == []


@pytest.mark.pyodide
def test_traces_arrive_every_way_and_a_refusal_loses_nothing(page, site):
    page.goto(f"{site}inspect.html")
    name, refusal = page.locator(".name"), page.locator(".refusal")
    # The worker has not seen a sample until something is asked of it.
    press(page, "Two branches share a key")
    assert saved(page, "Save report") == statelab.inspect(recorded(SAMPLES[0].file)).to_json()

    deliver(page, "paste", recorded("adk-distinct-keys.json"))
    expect(name).to_have_text("the pasted text")
    expect(page.locator(".summary")).to_contain_text("No findings")
    expect(page.locator(".notes")).to_contain_text("ADK logs writes but not reads")

    deliver(page, "paste", recorded("langgraph-rejected.json"))
    expect(page.locator(".summary .warning")).to_contain_text("Inconclusive")
    expect(page.locator(".doubt")).to_contain_text("InvalidUpdateError")
    expect(page.locator(".doubt a")).to_have_attribute("href", "researchers.html#merge=reject")

    odd = "<img src=x onerror=alert(1)>"
    race = [event(odd + lane, {odd: [odd, lane], lane: 1}, f"fan.{lane}") for lane in "ab"]
    deliver(page, "drop", json.dumps(race))
    expect(page.locator(".finding .path")).to_have_text(f"/{odd}")
    expect(page.locator(".sentence")).to_contain_text(odd)
    expect(page.locator("main img")).to_have_count(0)

    pick(page, "notes.json", '{"shopping": []}')
    expect(refusal).to_contain_text("notes.json. This is not a trace that statelab knows")
    expect(name).to_have_text("dropped.json")
    assert json.loads(saved(page, "Save state")) == {odd: [odd, "b"], "a": 1, "b": 1}

    pick(page, "run.json", statelab.run("counter").to_json())
    expect(refusal).to_contain_text("It is a statelab replay file")
    expect(refusal.get_by_role("link")).to_have_attribute("href", "counter.html")
    expect(name).to_have_text("dropped.json")

    walk_a_long_trace(page)
    expect(refusal).to_be_empty()


def walk_a_long_trace(page):
    """Every tenth step writes /b and the rest /a. Every fiftieth fails."""
    deltas = (
        delta(op("test", "/open", n % 50 > 0), op("replace", "/a" if n % 10 else "/b", n))
        for n in range(2, 3001)
    )
    pick(page, "long.sse", sse([snapshot({"open": True, "a": 0, "b": 0}), *deltas]))
    expect(page.locator(".summary")).to_contain_text("60 errors")
    expect_step(page, 50)
    page.keyboard.press("End")
    expect_step(page, 3000)
    expect(page.locator(".pager p")).to_have_text("41 to 60 of 60")
    press(page, "Previous page")
    press(page, "Go to step 1050")
    expect_step(page, 1050)
    press(page, "Earlier finding")
    expect(page.locator("[aria-current=step] button")).to_have_text("Go to step 1000")

    page.get_by_role("slider").fill("2222")
    expect(page.locator(".json .now")).to_have_text('"a": 2222,')
    page.locator(".lanes .card[data-at='2221']").first.click()
    expect_step(page, 2221)
    assert page.locator("*").count() < 3000

    search = page.get_by_label("Filter by key")
    search.fill("b")
    expect(page.locator(".showing")).to_have_text("1 key, in 301 of 3,000 steps")
    expect_step(page, 2220)
    search.fill("absent")
    expect(page.locator(".toolbar .problem")).to_contain_text("No step writes")
    press(page, "Next")
    expect_step(page, 2230)

    # From here, play has to fetch another window on its way to the end.
    page.get_by_role("slider").fill("280")
    expect_step(page, 2790)
    page.get_by_label("Speed").select_option("8")
    press(page, "Play")
    expect_step(page, 3000)
    expect(page.get_by_role("button", name="Play")).to_be_visible()

"""The picture of plain asyncio, on the browser's own Python."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from statelab.core.params import Params
from statelab.core.runner import play
from statelab.programs.loading import load_program
from statelab.replays.format import record
from tests.browser.playground_page import Bench

LOST_UPDATE = Path(__file__).parents[1] / "programs" / "samples" / "asyncio" / "lost_update.py"


@pytest.mark.pyodide
def test_stepping_passes_over_folded_steps_and_the_replay_is_cpythons(page, site):
    code, bench = LOST_UPDATE.read_text("utf-8"), Bench(page, f"{site}workbench.html")
    sentence, advice = page.locator(".sentence:visible"), page.get_by_text("durations as written")
    bench.run(code, "64 of 70 schedules fail")
    expect(advice).to_be_visible()
    here = record(play(load_program(code)(Params()))).to_json()
    assert bench.download("Export replay JSON") == here

    bench.button("Restart").click()
    expect(advice).to_be_hidden()
    bench.button("Next").click()
    bench.button("Next").click()
    expect(sentence).to_have_text('worker(1) reads 0 from store["total"].')
    bench.button("Back").click()
    expect(sentence).to_have_text("main starts worker(1) and worker(2).")

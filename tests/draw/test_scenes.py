"""What the views draw agrees with the models, for any run."""

import json
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statelab.authoring.catalog import BUILT_IN
from statelab.core.runner import play, set_up
from statelab.draw.layout import Layout
from statelab.draw.scene import lab_scene, standalone_svg
from statelab.draw.timing import freeze
from tests.strategies import LAB_IDS, runs

any_run = st.sampled_from(LAB_IDS).flatmap(runs)


def view_of(run):
    return BUILT_IN.view(run.lab.id)(run)


def view(lab, **params):
    return view_of(play(set_up(BUILT_IN.lab(lab), params)))


def struck_out(cards, lane):
    return [c for c in cards if c.lane == lane and any(span.end is None for span in c.lost)]


def panel_text(markup, title, step):
    frozen = freeze(fromstring(f"<div>{markup}</div>"), step)
    return "".join(frozen.find(f".//section[@aria-label='{title}']//pre").itertext())


@given(runs("counter", crash=False))
def test_the_counter_strikes_out_each_lost_increment(run):
    cards = view_of(run).diagram().cards
    struck = [card for worker in run.lab.workers for card in struck_out(cards, worker)]
    assert len(struck) == run.outcome.metrics["increments_lost"]


@given(runs("trip"))
def test_the_trip_strikes_out_each_lost_edit(run):
    struck = struck_out(view_of(run).diagram().cards, "/plan")
    assert len(struck) == run.outcome.metrics["edits_lost"]


@settings(max_examples=15)
@given(runs("counter") | runs("researchers"), st.data())
def test_the_snapshot_panel_is_the_exact_snapshot(run, data):
    step = data.draw(st.integers(0, len(run.schedule)))
    shown = panel_text(lab_scene(view_of(run))["details"], "Snapshot", step)
    assert json.loads(shown) == run.lab.snapshot(run.states[step])


@settings(max_examples=20)
@given(any_run)
def test_every_choice_that_a_frame_offers_is_a_move_that_does_what_it_says(run):
    frames = lab_scene(view_of(run))["frames"]
    step = len(frames) // 3
    assert [c["actor"] for c in frames[step]["choices"]] == list(run.lab.enabled(run.states[step]))
    for choice in frames[step]["choices"]:
        branch = play(run.lab, [*run.schedule[:step], choice["actor"]])
        assert branch.steps[step].text == choice["text"]


def test_both_of_the_counters_faults_are_shown_when_both_happen():
    banner = lab_scene(view("counter", policy="last_write_wins", replay=False))["banner"]
    assert "Updates lost + Recovery gap" in banner


@pytest.mark.parametrize("merge", ["overwrite", "reject"])
def test_a_researchers_run_lasts_a_minute(merge):
    frames = lab_scene(view("researchers", merge=merge))["frames"]
    assert sum(frame["seconds"] for frame in frames) == pytest.approx(60)
    assert frames[-1]["readout"] == "60 s / 60 s"


def test_running_in_sequence_draws_a_longer_picture():
    parallel, sequential = (
        Layout(view("researchers", execution=how).diagram()).width
        for how in ("parallel", "sequential")
    )
    assert sequential > parallel + 50


@pytest.mark.parametrize("lab", LAB_IDS)
def test_a_saved_picture_stands_alone_and_shows_only_what_has_happened(lab):
    drawn = view(lab, **({"policy": "last_write_wins"} if lab == "counter" else {}))
    early, late = standalone_svg(drawn, 1), standalone_svg(drawn, drawn.last_step)
    assert fromstring(late).tag == "{http://www.w3.org/2000/svg}svg"
    assert not any(needless in late for needless in ("data-", "var(", "href", "<style"))
    if lab == "counter":
        assert early.count("tone-loss") == 1  # The legend's.
        assert late.count("tone-loss") > 2
    assert len(early) < len(late)

"""The scenes for opened and compared replays, as the worker answers them."""

import json
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statelab import browser
from statelab.api import run
from statelab.replays.format import record
from tests import strategies
from tests.saving import changed

COUNTER = run("counter").to_json()
LOSSY = run("counter", {"policy": "last_write_wins"}).to_json()
MARKUP = '"><img src=x>'


def ask(kind, body, *texts):
    files = [text.encode() for text in texts]
    return json.loads(browser.answer(kind, json.dumps(body), files, print))["result"]


def compared(*texts):
    return ask("replay.compare", {"sources": ["f"] * len(texts), "otherName": "New"}, *texts)


def opened(text):
    return ask("replay.identify", {"name": "f"}, text)


def recorded_scene(text):
    return ask("lab.scene", {"lab": "counter", "file": opened(text)["file"]})["scene"]


def columns(picture, clock):
    """Where the column of each of a run's steps starts."""
    own = fromstring(picture).find(f".//g[@data-clock='{clock}']")
    return {int(g.get("data-at")): g[0].get("x") for g in own.findall("*/g[@class='column']")}


def test_each_run_waits_while_the_other_retries():
    frames = compared(COUNTER, LOSSY)["scene"]["frames"]
    assert [tuple(frame["clocks"].values()) for frame in frames[4:8]] == [
        (4, 4),
        (5, 4),
        (6, 4),
        (7, 5),
    ]
    assert frames[1]["text"].startswith("Both: Worker A reads")
    assert frames[5]["text"].endswith("\nNew: No matching step.")


def test_paired_steps_share_a_column():
    picture = compared(COUNTER, LOSSY)["scene"]["picture"]
    above, below = columns(picture, "Baseline"), columns(picture, "New")
    assert [above[step] for step in (4, 7, 15)] == [below[step] for step in (4, 5, 11)]
    assert above[5] not in below.values()


@pytest.mark.parametrize("lab", strategies.LAB_IDS)
@settings(max_examples=8)
@given(data=st.data())
def test_any_two_runs_are_drawn_to_their_ends(lab, data):
    runs = [data.draw(strategies.runs(lab)) for _ in range(2)]
    frames = compared(*(record(played).to_json() for played in runs))["scene"]["frames"]
    assert list(frames[-1]["clocks"].values()) == [len(played.schedule) for played in runs]


def test_an_altered_file_shows_its_own_values_and_offers_no_choices():
    text = changed(LOSSY, "steps.3.state.store.value", 4242)
    answer, scene = opened(text), recorded_scene(text)
    assert (answer["run"], answer["step"]) == (None, 4)
    assert "has been altered" in scene["recorded"]
    assert "4242" in scene["details"]
    assert "4242" in scene["replay"]
    assert scene["values"]["policy"] == "last_write_wins"
    assert not any(frame["choices"] for frame in scene["frames"])


def test_a_file_of_another_lab_gives_the_way_there():
    answer = opened(LOSSY)
    assert (answer["lab"], answer["file"]) == ("counter", None)
    assert answer["run"] == {"params": {"policy": "last_write_wins"}, "schedule": []}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("steps", []),
        ("initial", {}),
        ("outcome.metrics", {MARKUP: [MARKUP]}),
        ("outcome.verdict", MARKUP),
        ("params", {"workers": MARKUP, MARKUP: MARKUP}),
        ("custom_policy", MARKUP),
        ("lab_version", 2),
        ("steps.0", dict.fromkeys(("actor", "action", "text"), MARKUP) | {"state": {MARKUP: 1}}),
        ("steps.0.actor", ""),
        ("steps.0.actor", "/store"),
    ],
)
@pytest.mark.parametrize("lab", ["counter", MARKUP])
def test_any_recorded_file_is_drawn_as_text_and_never_as_good(path, value, lab):
    clean = changed(COUNTER, "lab", lab)
    text = changed(clean, path, value)
    scene, report = recorded_scene(text), compared(clean, text)
    assert scene["recorded"]
    assert "verdict good" not in scene["banner"]
    assert len(scene["frames"]) == len(json.loads(text)["steps"]) + 1
    for drawn in (scene, report["scene"], compared(text)["scene"], compared(text, text)["scene"]):
        markup = report["headline"] + drawn["banner"] + drawn["picture"] + drawn["details"]
        assert "<img" not in markup


def test_a_row_of_a_comparison_is_saved_as_a_picture():
    sources = [{"params": {}, "schedule": []}, {"params": {}, "schedule": [], "file": LOSSY}]
    body = {"lab": "counter", "sources": sources, "otherName": "New"}
    first, last, beyond = (ask("replay.compare_svg", body | {"row": row}) for row in (1, 15, 99))
    assert "New: policy=last_write_wins" in "".join(fromstring(last).itertext())
    assert first != last == beyond

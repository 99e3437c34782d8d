"""A lab whose model is a script in plain asyncio."""

import shutil
from pathlib import Path

import pytest

import statelab
from statelab.authoring.checks.walk import variations, walk
from statelab.authoring.folders import open_catalog
from statelab.core.errors import ModelError
from statelab.core.runner import play, set_up
from statelab.draw.scene import lab_scene
from statelab.draw.view import View
from statelab.replays.verification import open_replay

FOLDER = Path(__file__).parents[1] / "programs" / "samples" / "cache_lab"


@pytest.fixture(scope="module")
def lab():
    catalog = open_catalog([FOLDER])
    assert catalog.packages["cache"].files == ["agent.py", "model.py"]
    return catalog["cache"]


def test_a_setting_replaces_its_constant_and_each_fault_has_its_verdict(lab):
    assert set(statelab.explore(lab).verdicts) == {"asks_once", "unanswered", "ok"}
    assert set(statelab.explore(lab, {"design": "lock"}).verdicts) == {"unanswered", "ok"}
    assert 'DESIGN = "lock"' in set_up(lab, {"design": "lock"}).standalone_text()


def test_the_page_has_the_labs_words_values_and_things(lab):
    run = play(set_up(lab, {}))
    assert run.outcome == ("asks_once", {"calls": 2})
    assert run.steps[4].text == "Ben finds no answer in the cache, and asks the model."
    assert run.steps[4].snapshot == {"cache": {}, "client.calls": ["Where?", "Where?"]}
    scene = lab_scene(View(run))
    assert all(words in scene["picture"] for words in ("The bill", "Edit this code", "stale"))
    assert open_replay(scene["replay"], {"cache": lab}).status == "verified"


def test_it_keeps_the_rules_that_a_build_checks(lab):
    assert walk(lab, variations(lab), budget=60)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"agent.py"', '"agents.py"', "agents.py, is not in its folder"),
        ('("cache", ', '("cash", ', "shared names 'cash', which is no top-level value"),
        ('"asks_once"', '"twice"', "Add 'asks_once' to the lab's verdicts"),
        (', "ask-2": "Ben"', "", "'ask-2', which is not among the lab's actors"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    model = shutil.copytree(FOLDER, tmp_path / "cache") / "model.py"
    model.write_text(model.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(ModelError, match=message):
        statelab.explore(open_catalog([model.parent])["cache"])

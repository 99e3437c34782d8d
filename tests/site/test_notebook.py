"""What a notebook is given for each result."""

import copy
import json
import pickle
import re
import subprocess
import sys
from base64 import b64decode
from html.parser import HTMLParser

import pytest

import statelab
from statelab.authoring.folders import open_catalog
from statelab.core import display, explorer
from statelab.core.runner import set_up
from statelab.site import manifest
from tests.notebook import EXAMPLE, results_of

LOST = {"policy": "last_write_wins", "crash": False}
MARKUP = "</script><marquee x='\">&amp;"
RACE = """
from statelab import World

world = World(total=0, note=NOTE)
DELTA = 1

async def worker():
    seen = await world.get("total")
    await world.put("total", seen + DELTA)
    await world.get("note")

async def stuck():
    await world.wait("total", lambda total: total < -DELTA)

world.start("a", worker)
world.start("b", worker)
"""


class Output(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.text, self.still, self.scene = set(), "", "", None
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        named = dict(attributes)
        if tag == "img":
            self.still = b64decode(named["src"].partition(",")[2]).decode()
        if page := named.get("data-page"):
            self.scene = json.loads(re.search(r'id="scene">(.*?)</script>', page)[1])

    def handle_data(self, data):
        self.text += f"{data} "


@pytest.fixture
def program(tmp_path):
    """The globals of a cell that has built a world."""
    (file := tmp_path / "cell.py").write_text(RACE.replace("NOTE", repr(MARKUP)))
    scope = {}
    exec(compile(file.read_text(), str(file), "exec"), scope)
    return scope


def test_the_example_runs_and_stores_no_output():
    cells = json.loads(EXAMPLE.read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    replay, comparison, exploration, own, _, inspection = results = results_of(EXAMPLE)
    assert repr(replay) == "<Replay of 'counter': 8 steps, verdict 'updates_lost'>"
    assert repr(comparison) == f"<Comparison of 'counter': {comparison.summary!r}>"
    assert repr(own) == (
        "<Exploration of 'program': 6 schedules, verdicts {'counts_both': 4, 'ok': 2}>"
    )
    assert repr(inspection) == "<Inspection of 3 AG-UI steps: findings {'patch_failed': 1}>"

    # Each says what happened in text or in an image, which is all that a sanitiser leaves.
    shown = list(map(Output, results))
    assert not {"script", "style", "iframe", "svg"} & {tag for one in shown for tag in one.tags}
    assert "Updates lost" in shown[0].still
    assert len(shown[0].scene["frames"]) == 9
    assert "Final value 4 6" in shown[1].text
    assert shown[1].scene["frames"][-1]["clocks"]["Baseline"] == 8
    assert f"64 of {exploration.schedules} schedules lose an update" in shown[2].text
    assert "4 of 6 schedules fail counts_both" in shown[3].text
    assert "A purchase was not counted." in shown[4].still
    assert "spent + cost" in re.sub("<.*?>", "", shown[4].scene["picture"])
    assert inspection.findings[0].text in shown[5].text
    assert "steps 0 to 3 of 3" in shown[5].still


def test_only_a_file_of_a_program_is_shown_as_recorded(program):
    replay = statelab.run(program["world"])
    opened = statelab.load(replay.to_json())
    assert opened == replay == pickle.loads(pickle.dumps(replay))
    assert "as recorded" in Output(opened).text
    assert "As recorded" in Output(opened).still
    known = statelab.load(replay.to_json(), lab=program["world"])
    assert Output(known).scene == Output(replay).scene
    other = statelab.run(program["world"], schedule="a,a")
    assert "recorded" not in Output(statelab.compare(replay, other)).text
    assert "Other: This file is shown as recorded" in Output(statelab.compare(other, opened)).text


def test_an_altered_file_says_so():
    data = statelab.run("counter", LOST).to_data()
    data["outcome"]["verdict"] = "all_kept"
    assert "has been altered" in Output(statelab.load(json.dumps(data))).text


def test_a_later_cell_may_change_the_program(program):
    replay = statelab.run(program["world"])
    before = Output(replay)
    program["world"].start("c", program["worker"])
    assert Output(replay).scene == before.scene
    program["world"].start("d", program["stuck"])
    before, replay = Output(statelab.run(program["world"])), statelab.run(program["world"])
    program["DELTA"] = 5
    assert Output(replay).scene == before.scene


def test_an_actor_that_can_never_move_has_a_lane(program):
    program["world"].start("sleeper", program["stuck"])
    still = Output(statelab.run(program["world"])).still
    assert ">Sleeper<" in still
    assert "waits for" in still


def test_an_added_lab_has_its_own_view(tmp_path):
    lease = EXAMPLE.with_name("lease")
    for file in lease.glob("*.*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    view = "from statelab.draw.view import View\nclass V(View):\n    summary = lambda _: 'Mine.'\n"
    (tmp_path / "view.py").write_text(view)
    lab = open_catalog([tmp_path])["lease"]
    replay = statelab.run(lab)
    assert "Mine." in Output(replay).still
    assert "Mine." in Output(statelab.load(replay.to_json(), lab=lab)).still


def test_users_text_stays_text(program):
    replay, found = statelab.run(program["world"]), statelab.explore(program["world"])
    delta = [{"op": "remove", "path": f"/{MARKUP}"}]
    events = [{"type": "STATE_SNAPSHOT", "snapshot": {}}, {"type": "STATE_DELTA", "delta": delta}]
    compared, inspection = statelab.compare(replay, replay), statelab.inspect(json.dumps(events))
    for shown in map(Output, (replay, found, compared, inspection)):
        assert not {"marquee", "script"} & shown.tags
        assert "<marquee" not in shown.still + (shown.scene or {}).get("picture", "")
    assert MARKUP in Output(compared).text
    assert MARKUP in Output(inspection).text


def test_a_check_that_stopped_early_claims_no_share():
    found = explorer.explore(set_up(open_catalog()["counter"], LOST), max_states=20)
    assert "stopped early, at least" in repr(found)
    assert "stopped at its bound" in Output(found).text
    assert "%" not in Output(found).text


def test_a_copy_of_an_exploration_still_has_its_counts(program):
    assert "ok 20" in Output(copy.copy(statelab.explore(program["world"]))).text


def test_without_assets_the_picture_stays(monkeypatch, tmp_path):
    monkeypatch.setattr(manifest, "ASSETS", tmp_path)
    shown = Output(statelab.run("counter", LOST))
    assert "Updates lost" in shown.still
    assert "make assets" in shown.text


def test_a_run_is_kept_no_longer_than_its_replay():
    replay = statelab.run("counter")
    key = id(replay)
    assert key in display._origins
    del replay
    assert key not in display._origins


def test_a_repr_draws_nothing():
    code = "import sys, statelab; repr(statelab.run('counter')); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if name.startswith(("statelab.draw", "statelab.site"))] == []

"""What a program's exports leave out."""

import json
from textwrap import dedent

import pytest

from statelab.draw.scene import titled_figure
from statelab.draw.view import View
from statelab.programs.loading import load_program
from statelab.replays.format import record
from statelab.replays.verification import open_replay
from tests.programs.written import shown

SECRETS = {
    "plain": """
        import asyncio
        API_KEY = "sk-top"
        config = {"key": "sk-item", "calls": 0}
        def never_called():
            return "sk-function"
        async def call(settings, unused):
            seen = settings["calls"]
            await asyncio.sleep(0.1)
            settings["calls"] = seen + len(settings) - 1
        async def main(token):
            await asyncio.gather(call(config, 1), call(config, 2))
            assert config["calls"] == 2
        if __name__ == "__main__":
            asyncio.run(main("sk-argument"))
            assert config["calls"]
        """,
    "world": """
        from statelab import World
        API_KEY = "sk-top"
        world = World(calls=0, key="sk-item")
        async def call(unused):
            await world.put("calls", await world.get("calls") + 1)
        world.start("a", call, "sk-argument")
        world.start("b", call, "sk-argument")
        @world.at_end
        def adds_up(state):
            assert state["calls"] == 2
        """,
}


@pytest.mark.parametrize("kind", SECRETS)
def test_a_replay_and_an_offline_page_hold_nothing_that_no_step_used(kind, tmp_path):
    file = tmp_path / "race.py"
    file.write_text(dedent(SECRETS[kind]))
    run = shown(SECRETS[kind], str(file))
    replay, page = record(run).to_json(), json.dumps(titled_figure(View(run)))
    for exported in replay, page:
        assert "def call(" in exported
        assert "sk-" not in exported
    given = {"program": load_program(file.read_text())}
    assert open_replay(replay, given).status == "verified"
    assert open_replay(replay, {}).status == "unverified"
    whole = json.dumps(json.loads(replay) | {"program": file.read_text()})
    assert open_replay(whole, given).status == "verified"
    other = json.dumps(json.loads(replay) | {"program": "async def call(): pass"})
    assert open_replay(other, given).status == "unverified"

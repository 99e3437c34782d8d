import re
from pathlib import Path

from statelab.api import compare, run
from statelab.core.jsontext import read_json
from statelab.replays.format import Replay

PAGE = (Path(__file__).parents[2] / "docs" / "replays.md").read_text(encoding="utf-8")
COMPARISON = compare(run("counter"), run("counter", {"policy": "last_write_wins"}))


def test_the_examples_are_true():
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert f"{COMPARISON.parting}\n{COMPARISON.summary}\n" in PAGE
    assert COMPARISON.baseline.reason in PAGE


def test_every_key_is_documented():
    documented = " ".join(re.findall(r"^\| (`.*?) \|", PAGE, re.MULTILINE))
    for key in [*Replay.model_fields, *read_json(COMPARISON.to_json())]:
        assert f"`{key}`" in documented

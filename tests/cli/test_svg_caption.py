import json
from xml.etree.ElementTree import fromstring

import pytest

EDITS = json.dumps([{"after": 2, "action": "set", "path": "/title", "value": "Porto"}])


@pytest.mark.parametrize(
    ("words", "caption"),
    [
        (["trip"], "default settings"),
        (["trip", f"edits={EDITS}"], "1 move by the reader"),
        (["counter", "rounds=1", "--schedule", "b"], "rounds=1, a chosen schedule"),
        (["researchers", "first=b", "--schedule", "workflow,a,a"], "a chosen schedule"),
    ],
)
def test_a_picture_names_all_that_was_chosen(command, words, caption):
    title = fromstring(command("run", *words, "--svg").stdout).findtext("{*}title")
    assert title == f"statelab {words[0]}: {caption}"

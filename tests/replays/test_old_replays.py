"""Files saved by earlier releases must open in this one.

Never regenerate a fixture. If a lab's rules or snapshot change, raise its version, add files for
the new version, and leave these as they are. A lab may keep its own in its test_replays/.
"""

import hashlib
import json
from pathlib import Path

import pytest

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER
from statelab.replays.verification import open_replay

FOLDER = Path(__file__).parents[1] / "fixtures" / "replays"
DIGESTS = dict(line.split()[::-1] for line in (FOLDER / "SHA256SUMS").read_text().splitlines())
# Git may check text out with Windows line endings, which reading it as text undoes.
TEXTS = {
    file.name: file.read_text(encoding="utf-8")
    for file in sorted([*FOLDER.glob("*.json"), *LABS_FOLDER.glob("*/test_replays/*.json")])
}


@pytest.mark.parametrize("name", DIGESTS)
def test_an_old_file_is_as_it_was_saved(name):
    assert hashlib.sha256(TEXTS[name].encode()).hexdigest() == DIGESTS[name]


@pytest.mark.parametrize("name", TEXTS)
def test_an_old_file_opens_whole(name):
    text = TEXTS[name]
    saved, checked = json.loads(text), open_replay(text, BUILT_IN)
    current = saved["lab_version"] == BUILT_IN.lab(saved["lab"]).version
    assert checked.status == ("verified" if current else "unverified"), checked.reason
    loaded = json.loads(checked.replay.to_json())
    # A lab may have gained parameters since.
    assert loaded == saved | {"params": loaded["params"] | saved["params"]}


def test_every_lab_has_a_file_of_its_present_version():
    saved = {(data["lab"], data["lab_version"]) for data in map(json.loads, TEXTS.values())}
    assert {(name, BUILT_IN.lab(name).version) for name in BUILT_IN.packages} <= saved

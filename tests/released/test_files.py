"""The fixtures are intact, and the replays among them open whole."""

import hashlib
import json

import pytest

import statelab
from tests.released.frozen import FIXTURES, changes, read, unworded

REPLAYS = sorted(file.name for file in (FIXTURES / "replays").iterdir())


def changes_on_opening(text, saved):
    opened = json.loads(statelab.load(saved).to_json())
    return changes(unworded(json.loads(text)), opened)


def test_no_fixture_has_changed():
    listed = dict(line.split()[::-1] for line in read("SHA256SUMS").splitlines())
    files = (file for file in FIXTURES.rglob("[!.]*") if file.is_file() and file.suffix != ".pyc")
    names = {file.relative_to(FIXTURES).as_posix() for file in files} - {"SHA256SUMS"}
    assert {name: hashlib.sha256(read(name).encode()).hexdigest() for name in names} == listed


@pytest.mark.parametrize("name", REPLAYS)
def test_a_replay_opens_whole(name):
    text = read(f"replays/{name}")
    assert changes_on_opening(text, text) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_replay_opens_as_editors_and_chats_saved_it(encoding):
    text = read("replays/print-queue.json")
    for saved in (text.replace("\n", "\r\n"), f"My run:\n```json\n{text}```\nThanks"):
        assert changes_on_opening(text, saved.encode(encoding)) == []


def test_a_replay_opens_from_utf_32():
    text = read("replays/print-queue.json")
    assert changes_on_opening(text, text.encode("utf-32")) == []


@pytest.mark.parametrize("now", [{}, {"a": []}, {"a": [1, 1]}, {"a": [2]}, {"a": [True]}, None])
def test_the_comparison_allows_added_fields_and_nothing_else(now):
    assert changes({"a": [1]}, {"a": [1], "b": 2}) == []
    assert len(changes({"a": [1]}, now)) == 1

import json

import jsonschema
import pytest

from labs.trip.params import MAX_EDITS, MAX_TEXT
from labs.trip.plan import FIELDS
from statelab.api import compare, explore, load, run
from statelab.authoring.catalog import BUILT_IN
from statelab.core.errors import StatelabError
from statelab.core.jsontext import MAX_BYTES
from statelab.replays.format import replay_schema
from statelab.replays.verification import open_replay
from tests.saving import ENCODINGS, changed

EDIT = {"after": 7, "action": "set", "path": "/title", "value": "Café ``` 🚋"}
COUNTER = run("counter").to_json()


@pytest.mark.parametrize("way", ENCODINGS)
def test_every_way_of_saving_gives_the_clean_file_again(way):
    clean = run("trip", {"strategy": "rebase", "edits": [EDIT]})
    checked = open_replay(ENCODINGS[way](clean.to_json()), BUILT_IN)
    assert checked.status == "verified"
    assert checked.replay == clean
    assert checked.replay.to_json() == clean.to_json()


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("format", ..., 'no "format"'),
        ("format", "geojson", "its format is 'geojson'"),
        ("version", 2, "version 2, which is newer"),
        ("version", True, "version cannot be True"),
        ("version", "1", "version cannot be '1'"),
        ("version", 0, "version cannot be 0"),
        ("version", ..., "version is missing"),
        ("lab_version", True, "lab_version cannot be True. Use a whole number"),
        ("lab_version", 0, "lab_version cannot be 0.*greater"),
        ("lab", None, "lab cannot be None. Use text"),
        ("params", [], "Use keys and values"),
        ("steps", ..., "steps is missing"),
        ("steps.2", 7, "steps, item 3 cannot be 7"),
        ("steps.2.state", ..., "steps, item 3, state is missing"),
        ("schedule.1", 5, "schedule, item 2 cannot be 5"),
        ("schedule", ["a"] * 1001, "schedule is longer than the limit of 1,000"),
        ("outcome.verdict", ..., "outcome, verdict is missing"),
        ("outcome.metrics.conflicts", float("nan"), "NaN"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_damaged_replay_is_refused_with_its_cause(path, value, cause):
    with pytest.raises(StatelabError, match=cause):
        load(changed(COUNTER, path, value))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (COUNTER[:900], "cut off"),
        (COUNTER.replace('"lab":', '"lab": "trip", "lab":'), "duplicate key, 'lab'"),
        (f"[{COUNTER}]", "not a statelab replay: it is a list"),
        ("null", "it is one value"),
        ('{"id": "s", "events": []}', "statelab inspect"),
        (explore("researchers").to_json(), "result of `statelab explore`"),
        (compare(COUNTER, COUNTER).to_json(), "result of `statelab compare`"),
        ('{"format": "statelab.replay", "version": 9, "frames": []}', "newer"),
    ],
    ids=range(8),
)
def test_other_files_are_named_for_what_they_are(text, cause):
    with pytest.raises(StatelabError, match=cause):
        load(text)


def test_the_largest_replay_is_within_the_limits_even_as_utf16():
    # Six bytes a character, in every field of every snapshot, for as many steps as there can be.
    paths = [path for path in FIELDS if path != "/budget"]
    edits = [
        {"after": 12, "action": "set", "path": paths[n % len(paths)], "value": "\x01" * MAX_TEXT}
        for n in range(MAX_EDITS)
    ]
    largest = run("trip", {"strategy": "ownership", "edits": edits})
    saved = ENCODINGS["UTF-16"](largest.to_json())
    assert MAX_BYTES / 2 < len(saved) < MAX_BYTES
    assert load(saved) == largest


def test_a_replay_too_large_to_load_is_not_written():
    huge = run("counter").model_copy(update={"initial": {"text": "x" * MAX_BYTES}})
    with pytest.raises(StatelabError, match="limit of 20 MB"):
        huge.to_json()


def test_the_schema_takes_a_custom_policy_and_refuses_what_load_refuses():
    jsonschema.Draft202012Validator.check_schema(replay_schema())
    validator = jsonschema.Draft202012Validator(replay_schema())
    validator.validate(json.loads(changed(COUNTER, "custom_policy", "mine")))
    for path, value in [("version", 2), ("version", True), ("steps.0.actor", 1), ("params", ...)]:
        assert not validator.is_valid(json.loads(changed(COUNTER, path, value)))

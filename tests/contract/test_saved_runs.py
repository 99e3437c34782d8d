"""A run comes back whole from its replay file, and from its link."""

import json

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statelab.core.parsing import read_params, spell_changes
from statelab.core.runner import play
from statelab.replays.format import record, replay_schema
from statelab.replays.verification import open_replay
from tests.contract.every_lab import CATALOG, EVERY_LAB, extreme_runs
from tests.saving import REWRITES
from tests.strategies import runs

pytestmark = pytest.mark.parametrize("name", EVERY_LAB)


@settings(max_examples=30)
@given(data=st.data())
def test_any_run_survives_export_and_load(name, data):
    played = data.draw(runs(name))
    exported = record(played).to_json()
    checked = open_replay(exported.encode(), CATALOG)
    assert checked.status == "verified"
    assert checked.replay.to_json() == exported
    assert checked.run.timeline() == played.timeline()


def test_a_rewritten_replay_fits_the_schema_and_gives_the_clean_file_again(name):
    clean = record(extreme_runs(name)[-1]).to_json()
    for rewrite in REWRITES.values():
        jsonschema.Draft202012Validator(replay_schema()).validate(json.loads(rewrite(clean)))
        checked = open_replay(rewrite(clean), CATALOG)
        assert (checked.status, checked.replay.to_json()) == ("verified", clean)


@settings(max_examples=20)
@given(data=st.data())
def test_a_link_is_the_shortest_name_for_its_run(name, data):
    run = data.draw(runs(name))
    assert read_params(run.lab.parameters, spell_changes(run.lab.params)) == run.lab.params
    assert play(run.lab, run.chosen).schedule == run.schedule
    if run.chosen:
        assert play(run.lab, run.chosen[:-1]).schedule != run.schedule

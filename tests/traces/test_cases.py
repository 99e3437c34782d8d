"""Traces of faults that people have reported, and of correct programs that look like them."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from statelab import StatelabError
from statelab.cli.commands import app
from statelab.traces import inspect

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_bytes())


def case(name):
    return inspect((CASES / name).read_bytes())


@pytest.mark.parametrize(
    "name", [name for name in EXPECTED if "refusal_names" not in EXPECTED[name]]
)
def test_the_verdict(name):
    expected = EXPECTED[name]
    result = CliRunner().invoke(app, ["inspect", str(CASES / name), "--json"])
    report = json.loads(result.stdout)
    found = [(f["severity"], f["kind"], f["path"]) for f in report["findings"]]
    assert result.exit_code == expected.get("exit", 0)
    assert found or expected.get("green", True)
    assert report["conclusive"] == expected.get("conclusive", report["conclusive"])
    assert len(found) == expected.get("findings", len(found))
    if "kind" in expected:
        assert found == [("error", expected["kind"], expected["path"])]
    if "warning_at" in expected:
        assert ("warning", expected["warning_at"]) in [(level, path) for level, _, path in found]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "refusal_names" in EXPECTED[name]])
def test_a_file_that_cannot_tell_names_the_way_out(name):
    try:
        said = case(name).doubts[0]
    except StatelabError as refusal:
        said = refusal
    assert EXPECTED[name]["refusal_names"] in str(said)


def test_parallel_subagents_are_named_apart():
    [finding] = case("deep-subagents-stale-copy.json").findings
    assert finding.actors == ("tools 1 (north)", "tools 2 (south)")
    assert '/files/"/plan.txt"/content' in finding.text
    assert finding.lost["/plan.txt"]["content"] == "chard, leek"


def test_two_runs_on_one_thread_are_not_time_travel():
    inspection = case("lg-two-runs-one-thread.json")
    assert inspection.findings[0].lost == ["kale", "noted kale"]
    assert "rewind" not in [step.action for step in inspection.steps]
    assert inspection.state_at(len(inspection.steps)) == inspection.final_state


def test_merged_tool_calls_are_named_with_their_key():
    [doubt] = case("adk-parallel-tools.json").doubts
    assert "add_seed and add_seed into one write to /basket" in doubt.why


def test_a_refused_step_comes_first_and_links_to_its_lab():
    inspection = case("lg-refused-step.json")
    assert "InvalidUpdateError" in inspection.notes[0]
    assert inspection.doubts[0].explained_by == "researchers.html#merge=reject"

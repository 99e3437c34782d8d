"""The labs' framework code, checked on every schedule, has the labs' verdicts."""

import json
import os
import shlex
import subprocess
import sys

import pytest

import statelab
from tests.conformance.scripts import FOLDER, LESSON_CODE, check, verdicts


def in_the_lab(lab, schedule=None, **settings):
    """The verdicts of every schedule, or of one."""
    if schedule is not None:
        return {statelab.run(lab, settings, schedule).outcome.verdict}
    return set(statelab.explore(lab, settings).verdicts)


def test_adks_counter_ends_only_at_values_that_the_lab_has():
    found, _ = check("counter_in_adk")
    lab = statelab.explore("counter", {"policy": "last_write_wins", "crash": False})
    # In the lesson's code, both workers read before either writes, so each round loses an update.
    losing_two = [ending for ending in lab.outcomes if ending.metrics["increments_lost"] == 2]
    assert (found.complete, set(found.verdicts)) == (True, {"failed"})
    assert {ending.metrics["total"] for ending in found.outcomes} == {
        ending.metrics["final_value"] for ending in losing_two
    }


@pytest.mark.parametrize(
    ("design", "keys"), [("shared_key", "shared"), ("distinct_keys", "distinct")]
)
def test_researchers_in_adk(design, keys):
    assert verdicts("research_in_adk", design=design) == in_the_lab("researchers", keys=keys)


@pytest.mark.parametrize(("design", "merge"), [("plain_key", "reject"), ("reducer", "reducer")])
def test_researchers_in_langgraph_whose_threads_are_tried_in_one_order(design, merge):
    found, _ = check("research_in_langgraph", design=design)
    assert not found.complete
    assert {e.metrics["verdict"] for e in found.outcomes} == in_the_lab("researchers", merge=merge)


@pytest.mark.parametrize("work", ["two_files", "one_file"])
@pytest.mark.parametrize("design", ["whole_state", "changes_only", "three_way"])
def test_parallel_subagents(design, work):
    # Parallel nodes always start from the same state, as the subagents of the default schedule do.
    expected = in_the_lab("subagents", [], design=design, work=work)
    assert verdicts("subagents_in_langgraph", design=design, work=work) == expected


@pytest.mark.parametrize(
    ("design", "settings"),
    [
        ("sent_twice", {"interrupt": "after_send"}),
        ("sent_once", {"interrupt": "before_send", "design": "idempotency_key"}),
    ],
)
def test_the_receipt(design, settings):
    assert verdicts("receipt_in_langgraph", design=design) == in_the_lab("sent-twice", **settings)


@pytest.mark.parametrize("framework", ["adk", "langgraph"])
@pytest.mark.parametrize(
    ("tool", "design"), [("book", "check_then_spend"), ("reserve", "reserve_first")]
)
def test_parallel_tool_calls(framework, tool, design):
    # Both calls start at once and check before they wait, as in the default schedule.
    expected = in_the_lab("tool-calls", [], design=design)
    assert verdicts(f"booking_in_{framework}", tool=tool) == expected


@pytest.mark.parametrize("stop", ["button", "timeout"])
@pytest.mark.parametrize(
    ("framework", "function", "design"),
    [
        ("langgraph", "turn", "except_exception"),
        ("langgraph", "record_cancelled", "record_cancelled"),
        ("langgraph", "finish_first", "finish_first"),
        ("adk", "turn", "record_cancelled"),
        ("adk", "finish_first", "finish_first"),
    ],
)
def test_a_stopped_turn(framework, function, design, stop):
    expected = in_the_lab("stop-button", design=design, stop=stop)
    assert verdicts(f"stop_in_{framework}", design=function, stop=stop) == expected


@pytest.mark.parametrize("tool", ["book_behind_a_shield", "book_and_ignore_the_cancel"])
def test_a_shield_inside_the_tool_does_not_save_its_result(tool):
    assert verdicts("stop_in_langgraph", tool=tool) == {"no_result", "ok"}
    assert verdicts("stop_in_adk", tool=tool) == {"wrong_result", "ok"}


@pytest.mark.parametrize(
    ("framework", "settings", "design"),
    [
        ("adk", {}, "on_the_agent"),
        # A copy does keep a text field apart, so each request then has its own.
        ("adk", {"design": "clone"}, "per_request"),
        ("adk", {"design": "clone", "agent": "InADict"}, "shallow_copy"),
        ("adk", {"design": "model_copy", "agent": "InADict"}, "shallow_copy"),
        ("adk", {"design": "one_lock"}, "one_lock"),
        ("adk", {"agent": "PerRequest"}, "per_request"),
        ("langgraph", {}, "on_the_agent"),
        ("langgraph", {"design": "runtime_context"}, "per_request"),
    ],
    ids=str,
)
def test_two_users(framework, settings, design):
    found, _ = check(f"users_in_{framework}", **settings)
    counts = statelab.explore("two-users", {"design": design}).verdicts
    expected = {"failed" if name == "leaked" else name: count for name, count in counts.items()}
    assert (found.complete, found.verdicts) == (True, expected)


def test_the_command_finds_a_lost_message_and_its_advice_saves_that_run(tmp_path):
    paths = os.pathsep.join([*LESSON_CODE, os.environ["PYTHONPATH"]])

    def command(*words):
        return subprocess.run(
            [sys.executable, "-m", "statelab", *words],
            env=os.environ | {"PYTHONPATH": paths},
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
        )

    checked = command("check", FOLDER / "thread_in_langgraph.py")
    assert (checked.returncode, checked.stderr) == (1, "")
    assert "4 of 6 schedules" in checked.stdout
    _, *again = shlex.split(checked.stdout.partition("To run it again: ")[2].splitlines()[0])
    command(*again, "-o", "run.json")
    saved = json.loads((tmp_path / "run.json").read_bytes())
    assert saved["outcome"]["metrics"] == {"verdict": "messages_lost"}

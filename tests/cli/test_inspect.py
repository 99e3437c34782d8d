import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from statelab.cli.commands import app
from statelab.traces import inspect
from tests.traces.dumps import RECORDED, event, recorded


def command(*arguments, given=None):
    return CliRunner().invoke(app, ["inspect", *map(str, arguments)], input=given)


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("adk-distinct-keys.json", 0, "No findings. Checked 3 writes"),
        ("langgraph-replaced-list.json", 0, "warning: dropped at /findings, step 3"),
        ("adk-shared-key.json", 1, "Fix: researchers.html#keys=distinct"),
        ("agui-failed-tests.sse", 0, "0 errors, 2 warnings."),
        ("langgraph-rejected.json", 0, "inconclusive: The run seems to have died of Invalid"),
    ],
)
def test_the_exit_code_and_the_report(name, code, words):
    result = command(RECORDED[name])
    assert result.exit_code == code
    assert words in result.stdout


def test_json_from_standard_input():
    text = recorded("adk-shared-key.json")
    result = command("-", "--json", given=text.encode("utf-16"))
    assert (result.exit_code, result.stdout) == (1, inspect(text).to_json())


def test_bad_input_exits_2_with_one_message():
    done = subprocess.run(
        [sys.executable, "-m", "statelab", "inspect", "-"],
        input="{}",
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "AG-UI" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_traces_text_stays_text():
    name, key = "[red]a\x1b[2J", "k\u202e\x9b"
    events = [event(name, {key: "[/bold]\x07"}, "p.a"), event("b", {key: 2}, "p.b")]
    output = command("-", given=json.dumps(events)).stdout
    assert r"[red]a\x1b[2J" in output
    assert "[/bold]" in output
    assert not set(output) & set("\x1b\x07\x9b\u202e")


def test_a_long_report_is_short_and_puts_errors_first():
    events = [event(f"agent_{n}", {"list": [n]}) for n in range(100)]
    events += [event("a", {"k": "A"}, "p.a"), event("b", {"k": "B"}, "p.b")]
    output = command("-", given=json.dumps(events)).stdout
    assert output.index("error: overwritten") < output.index("warning: dropped")
    assert "And 80 more" in output
    assert "1 error, 99 warnings." in output

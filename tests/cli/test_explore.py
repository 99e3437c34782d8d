import json
import shlex
import signal
import subprocess
import sys

import pytest

from statelab.cli import main


@pytest.fixture
def statelab(monkeypatch, capsys):
    def call(command):
        monkeypatch.setattr(sys, "argv", shlex.split(command))
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return call


def test_it_prints_the_outcomes_the_headline_and_the_caveat(statelab):
    code, out, err = statelab("statelab explore counter policy=last_write_wins")
    assert (code, err) == (0, "")
    assert "Updates lost 2 2 12 17.1%" in " ".join(out.split())
    assert "64 of 70 schedules lose an update." in out
    assert "not a probability" in out


def test_the_command_that_it_suggests_shows_the_fault(statelab):
    edits = """'edits=[{"after": 1, "action": "set", "path": "/budget", "value": 5}]'"""
    _, out, _ = statelab(f"statelab explore trip strategy=rebase {edits}")
    command = out.split("One of them: ")[1].splitlines()[0]
    code, out, _ = statelab(f"{command} --json")
    assert (code, json.loads(out)["outcome"]["verdict"]) == (0, "edits_lost")


def test_at_the_bound_it_says_so_and_the_json_stays_whole(statelab):
    code, out, err = statelab("statelab explore counter --max-states 20 --json")
    assert (code, json.loads(out)["complete"]) == (0, False)
    assert "raise --max-states" in err

    _, out, _ = statelab("statelab explore counter --max-states 97")
    assert "stopped at its bound of 97 states" in out
    assert "keep every update" not in out
    assert "%" not in out


def test_at_the_bound_it_lists_the_ways_to_fail_that_it_saw(statelab):
    words = "counter policy=last_write_wins workers=4 rounds=3 --max-states 9000"
    _, out, _ = statelab(f"statelab explore {words}")
    assert out.startswith("This design fails in at least these ways.")
    _, out, _ = statelab(out.split("One of them: ")[1].splitlines()[0])
    assert "Verdict: Updates lost" in out


@pytest.mark.parametrize("words", ["countre", "counter workers=9", "counter --max-states 0"])
def test_bad_input_gets_one_line(statelab, words):
    code, out, err = statelab(f"statelab explore {words}")
    assert (code, out, err.count("\n")) == (2, "", 1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send.")
def test_a_long_check_shows_progress_and_ctrl_c_ends_it_quietly():
    words = "-m statelab explore counter policy=last_write_wins workers=4 rounds=4 --json"
    with subprocess.Popen(
        [sys.executable, *words.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would otherwise pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline() == (
            "At least one schedule loses an update: "
            "statelab run counter policy=last_write_wins workers=4 rounds=4\n"
        )
        assert "states so far" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (130, "")
    assert "Cancelled after" in err
    assert "Traceback" not in err

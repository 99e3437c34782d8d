import asyncio
import gzip
import json
import re
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

import statelab
from statelab.programs.loading import load_program
from tests.programs.written import EXAMPLES, program

LOST, RETRY = (str(EXAMPLES / name) for name in ("lost_update.py", "lost_update_fixed.py"))


def test_a_failing_program_gets_its_shortest_run_with_its_lines(command):
    done = command("check", str(EXAMPLES / "lock_order.py"))
    printed = done.stdout.decode()
    assert done.returncode == 1
    assert "2 of 6 schedules fail." in printed
    assert printed.count("line 9: async with world.lock(first):") == 2
    assert "lock_order.py:10: deadlock: Nobody can move. A waits for the lock calendar" in printed


def test_the_command_that_it_prints_repeats_the_run(command, tmp_path):
    file = tmp_path / "my program.py"
    check = "@world.at_end\ndef in_order(state): assert state['log'] == ['a', 'b']"
    file.write_text(program("await world.send('log', me)", actors="ab", end=check), "utf-8")
    again = command("check", str(file)).stdout.decode().partition("To run it again: ")[2]
    assert b"Verdict: Fails in_order" in command(*shlex.split(again)[1:]).stdout


def test_only_a_complete_check_with_no_failure_passes(command):
    done = command("check", RETRY)
    assert (done.returncode, done.stdout.decode()) == (0, f"{RETRY}: All 226 schedules pass.\n")
    bounded = command("check", RETRY, "--max-states", "20")
    assert bounded.returncode == 1
    assert b"may still fail" in bounded.stdout


def test_run_and_explore_take_a_program(command, tmp_path):
    found = json.loads(command("explore", LOST, "--json").stdout)
    assert found["verdicts"] == {"keeps_every_update": "64", "ok": "6"}
    assert b"<svg" in command("run", LOST, "--svg").stdout
    replay = str(tmp_path / "run.json")
    command("run", LOST, "-o", replay)
    assert b"never runs code" in command("verify", replay).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_program_opens_however_it_was_saved_and_its_text_stays_text(command, tmp_path, encoding):
    file = tmp_path / "café.py"
    text = program("await world.think('é \x1b[2J')\n1 / 0", top="print('noise')")
    file.write_text(text, encoding, newline="\r\n")
    done = command("check", str(file))
    assert (done.returncode, done.stderr) == (1, b"noise\n")
    assert "line 5: await world.think('é \\x1b[2J')" in done.stdout.decode()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["check", "counter"], "is not a .py file"),
        (["check", "missing.py"], "Cannot read missing.py"),
        (["run", LOST, "rounds=3"], "A program has no settings"),
    ],
)
def test_bad_input_is_refused(command, words, complaint):
    done = command(*words)
    assert (done.returncode, complaint in done.stderr.decode()) == (2, True)


def test_the_guide_shows_what_is_printed(command, tmp_path, monkeypatch):
    guide = (Path(__file__).parents[2] / "docs" / "programs.md").read_text("utf-8")
    race, session, in_a_test, world = re.findall(r"(?s)```\w+[^\n]*\n(.*?)```", guide)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "race.py").write_text(race, "utf-8")
    assert f"$ statelab check race.py\n{command('check', 'race.py').stdout.decode()}" == session
    assert statelab.explore(load_program(world)).verdicts == {"keeps_every_update": 4, "ok": 2}

    app = SimpleNamespace(connect=None, client=None)

    async def get_client():
        app.client = app.client or await app.connect()

    app.get_client, names = get_client, {"app": app, "asyncio": asyncio, "statelab": statelab}
    (test := tmp_path / "test_app.py").write_text(in_a_test, "utf-8")
    exec(compile(in_a_test, test, "exec"), names)
    with pytest.raises(AssertionError, match="All 2 schedules fail"):
        names["test_two_first_calls_share_a_connection"](monkeypatch)


def test_a_programs_offline_page_has_its_code(command):
    page = command("run", LOST, "--html").stdout
    assert b"seen + delta" in page
    assert len(gzip.compress(page)) < 60_000

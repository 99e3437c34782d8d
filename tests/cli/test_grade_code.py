import csv
import io
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from statelab.cli import run_code
from statelab.course.marking import NotCheckedError
from tests.course.built_in import CHALLENGES
from tests.small_site import course_of

KEY = "trip/merge-the-draft"
CHALLENGE = CHALLENGES[KEY][0]


@pytest.fixture
def grade(command, tmp_path):
    """Grades Ada, who began with the starter and then solved it."""
    source = CHALLENGE.program
    file = {
        "format": "statelab.handin",
        "version": 1,
        "name": "Ada",
        "answers": {"trip": {CHALLENGE.id: source.solution}},
        "tries": [{"challenge": KEY, "began": 1, "first": source.starter, "count": 2}],
    }
    (tmp_path / "ada.json").write_text(json.dumps(file))
    words = "grade", str(tmp_path / "ada.json"), "--course", str(course_of(tmp_path, "trip"))
    return lambda *flags: command(*words, *flags).stdout.decode("utf-8-sig")


def rows(out):
    return list(csv.DictReader(io.StringIO(out)))


def test_without_the_flag_code_is_reported_as_not_checked(grade):
    (row,) = rows(grade("--csv"))
    assert (row["solved"], row[KEY], "--run-code" in row["notes"]) == ("0", "not checked", True)
    assert "Not checked" in grade()
    assert f"{KEY} 1 not checked - 2" in " ".join(grade("--summary").split())
    (row,) = (row for row in rows(grade("--summary", "--csv")) if row["challenge"] == KEY)
    assert (row["tried"], row["solved"], row["wrong_1"]) == ("1", "not checked", "")


def test_marks_that_go_to_a_file_come_with_a_warning(grade, command, tmp_path):
    done = command("grade", str(tmp_path / "ada.json"), "-o", str(tmp_path / "marks.csv"))
    assert (done.returncode, b"--run-code" in done.stderr) == (0, True)


def test_with_the_flag_code_is_run(grade):
    summary = " ".join(grade("--summary", "--run-code").split())
    assert f"{KEY} 1 1 0 of 1 2" in summary
    assert "1 wrote code that fails: The person's title was overwritten." in summary


def test_code_is_held_to_its_time_and_memory(monkeypatch):
    with pytest.raises(NotCheckedError, match="out of memory"):
        run_code.fault_in_own_process(CHALLENGE, "bytes(2 << 30)")
    monkeypatch.setattr(run_code, "CPU_SECONDS", 1)
    with pytest.raises(NotCheckedError, match="was stopped"):
        run_code.fault_in_own_process(CHALLENGE, "sum(range(10**15))")


def hand_in(folder, code, **more):
    file = {"format": "statelab.handin", "version": 1, "name": "Bo", **more}
    file["answers"] = {"trip": {CHALLENGE.id: code}}
    (folder / "bo.json").write_text(json.dumps(file))
    return "grade", str(folder / "bo.json"), "--course", str(course_of(folder, "trip"))


#: Syntax and a keyword that only Python 3.14 has.
NEWEST = f"""{CHALLENGE.program.solution}
try:
    list(map(min, [1], [2], strict=True))
except KeyError, ValueError:
    pass
"""


@pytest.mark.skipif(not shutil.which("node"), reason="It needs Node.")
def test_code_that_needs_the_pages_python_is_run_in_it(command, tmp_path):
    done = command(*hand_in(tmp_path, NEWEST), "--run-code", "--csv")
    (row,) = rows(done.stdout.decode("utf-8-sig"))
    assert (row[KEY], row["notes"]) == ("1", "")


@pytest.mark.skipif(not shutil.which("node"), reason="It needs Node.")
def test_an_answer_is_judged_by_the_pages_asyncio():
    """In Python 3.11, `wait_for` can swallow a cancel."""
    challenge = CHALLENGES["stop-button/stop-a-list"][0]
    waited = "asyncio.wait_for(asyncio.shield(booking), float('inf'))"
    answer = challenge.program.solution.replace("asyncio.shield(booking)", waited)
    assert waited in answer
    assert run_code.fault_in_own_process(challenge, answer) == ""


@pytest.mark.skipif(sys.version_info[:2] == run_code.PAGE_PYTHON, reason="This Python runs it.")
def test_without_node_such_code_is_not_checked_and_stays_out_of_a_gradebook(command, tmp_path):
    words = *hand_in(tmp_path, NEWEST, student_id="7"), "--run-code"
    (row,) = rows(command(*words, "--csv", PATH="").stdout.decode("utf-8-sig"))
    assert (row[KEY], "install Node.js" in row["notes"]) == ("not checked", True)
    done = command(*words, "--gradebook", "moodle")
    assert (done.stdout, b"is not checked" in done.stderr) == (b"", True)


def test_a_0_has_its_reason_and_a_changed_challenge_is_named(command, tmp_path):
    words = hand_in(tmp_path, CHALLENGE.program.starter, editions={KEY: CHALLENGE.revises})
    (row,) = rows(command(*words, "--run-code", "--csv").stdout.decode("utf-8-sig"))
    assert (row[KEY], row["notes"]) == (
        "0",
        f"{KEY}: The person's title was overwritten. "
        f"{KEY}: This challenge has changed since the answer was made.",
    )


@pytest.mark.skipif(sys.platform != "linux", reason="It finds the child in /proc.")
def test_sigterm_ends_the_child_too(tmp_path):
    words = *hand_in(tmp_path, "sum(range(10**15))"), "--run-code"
    with subprocess.Popen([sys.executable, "-m", "statelab", *words]) as grader:
        children = Path(f"/proc/{grader.pid}/task/{grader.pid}/children")
        # A child that has loaded pydantic is past the moment in which it was being started.
        while not any(
            b"run_code" in Path(f"/proc/{pid}/cmdline").read_bytes()
            and "pydantic" in Path(f"/proc/{pid}/maps").read_text()
            for pid in children.read_text().split()
        ):
            assert grader.poll() is None
            time.sleep(0.05)
        child = int(children.read_text())
        grader.terminate()
        assert grader.wait() == 143
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)

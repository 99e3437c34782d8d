import csv
import io
import json

import pytest

from statelab.cli import run_code
from statelab.core.errors import StatelabError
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
    assert run_code.fault_in_own_process(CHALLENGE, "bytes(2 << 30)") == "MemoryError"
    monkeypatch.setattr(run_code, "CPU_SECONDS", 1)
    with pytest.raises(StatelabError, match="was stopped"):
        run_code.fault_in_own_process(CHALLENGE, "sum(range(10**15))")

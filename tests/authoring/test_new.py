import re
import subprocess
import sys

import pytest

from statelab.authoring.catalog import LABS_FOLDER
from statelab.authoring.folders import open_catalog
from statelab.course.content import content_of


@pytest.mark.parametrize(
    ("name", "lab_id", "title"),
    [
        ("queue", "queue", "Queue"),
        ("My First-Lab", "my-first-lab", "My First Lab"),
        ("2pc_commit", "2pc_commit", "2pc commit"),
        ("Café & $id's (v1.2)", "cafe-id-s-v1-2", "Café & $id's (v1.2)"),
        ("実験", "my-lab", "実験"),
        ("index", "index-lab", "Index"),
        ("counter!", "counter-lab", "Counter!"),
    ],
)
def test_the_lab_is_named_after_its_folder(statelab, tmp_path, name, lab_id, title):
    folder = tmp_path / "deep" / name
    status, printed, _ = statelab("new", folder)
    assert status == 0
    assert "statelab serve --lab" in printed
    content = content_of(open_catalog([folder]), lab_id)
    assert (content.title, len(content.experiments), len(content.challenges)) == (title, 1, 1)
    assert f"({lab_id}.html#" in (folder / "lesson.md").read_text("utf-8")


@pytest.mark.thorough
def test_its_own_tests_pass(statelab, tmp_path, monkeypatch):
    (tmp_path / "Last Seat").mkdir()
    monkeypatch.chdir(tmp_path / "Last Seat")
    assert statelab("new", ".")[0] == 0
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "test_last_seat.py"]
    assert "2 passed" in subprocess.check_output(command, text=True)


def test_nothing_is_overwritten(statelab, tmp_path):
    (tmp_path / "lesson.md").write_text("Mine")
    status, _, complaint = statelab("new", tmp_path)
    assert status == 2
    assert "already has lesson.md. Nothing was changed" in complaint
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"lesson.md": "Mine"}
    assert "Cannot write" in statelab("new", tmp_path / "lesson.md")[2]


def test_a_try_that_was_cut_short_is_finished(statelab, tmp_path):
    statelab("new", tmp_path)
    whole = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    assert "already has" in statelab("new", tmp_path)[2]
    (tmp_path / "lesson.md").unlink()
    assert statelab("new", tmp_path)[0] == 0
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == whole


def test_a_built_in_name_gives_its_lesson_to_reword(statelab, tmp_path):
    folder = tmp_path / "counter"
    assert "reword the built-in lab counter" in statelab("new", folder)[1]
    lesson, toml = folder / "lesson.md", folder / "lab.toml"
    assert lesson.read_text("utf-8") == (LABS_FOLDER / "counter" / "lesson.md").read_text("utf-8")
    assert content_of(open_catalog([folder]), "counter") == content_of(open_catalog(), "counter")
    toml.write_text(re.sub(r"(?m)^# (?=\[|\w+ =)", "", toml.read_text("utf-8")), "utf-8")
    assert content_of(open_catalog([folder]), "counter").challenges[-1].id == "my-first"

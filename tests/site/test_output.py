import json
import subprocess
import sys

import pytest

from statelab import StatelabError
from statelab.site.output import RECORD, write_site

FIRST = {"index.html": b"one\n", "assets/a.1.js": b"a"}
SECOND = {"index.html": b"two\n", "assets/a.2.js": b"b"}


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != RECORD)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_a_second_build_replaces_the_first_and_keeps_what_was_added(tmp_path):
    out = tmp_path / "new" / "site"
    write_site(FIRST, out)
    (out / "CNAME").write_bytes(b"labs.example")
    write_site(SECOND, out)
    assert contents(out) == SECOND | {"CNAME": b"labs.example"}


def test_a_fresh_git_checkout_counts_as_empty_and_its_line_endings_as_no_edit(tmp_path):
    (tmp_path / ".git").mkdir()
    write_site(FIRST, tmp_path)
    (tmp_path / "index.html").write_bytes(b"one\r\n")
    write_site(SECOND, tmp_path)
    assert contents(tmp_path) == SECOND


def test_someone_elses_folder_is_left_alone(tmp_path):
    (tmp_path / "thesis.tex").write_bytes(b"years")
    with pytest.raises(StatelabError, match=r"did not write \(thesis.tex\).*new or empty folder"):
        write_site(FIRST, tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_page_edited_by_hand_is_not_overwritten(tmp_path):
    write_site(FIRST, tmp_path)
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(StatelabError, match=r"edited or added .*\(index.html\)"):
        write_site(SECOND, tmp_path)
    assert contents(tmp_path) == FIRST | {"index.html": b"mine"}


@pytest.mark.parametrize(("inside", "message"), [("", "is a file"), ("site", "Cannot write")])
def test_a_file_in_the_way_is_refused(tmp_path, inside, message):
    (tmp_path / "notes").write_bytes(b"mine")
    with pytest.raises(StatelabError, match=message):
        write_site(FIRST, tmp_path / "notes" / inside)


def test_a_build_that_was_cut_short_can_be_run_again(tmp_path):
    write_site(FIRST, tmp_path)
    with pytest.raises(StatelabError, match="Cannot write"):
        write_site({"assets/a.1.js/blocked": b""} | SECOND, tmp_path)
    write_site(SECOND, tmp_path)
    assert contents(tmp_path) == SECOND


KILLED_IN_MID_FILE = f"""
import os, pathlib, sys
from statelab.site.output import write_site

left, write = int(sys.argv[2]), pathlib.Path.write_bytes

def write_or_die(file, content):
    global left
    left -= 1
    write(file, content if left else content[: len(content) // 2])
    if not left:
        os._exit(9)

pathlib.Path.write_bytes = write_or_die
write_site({SECOND!r}, pathlib.Path(sys.argv[1]))
"""


@pytest.mark.parametrize("rebuilding", [False, True])
@pytest.mark.parametrize("fatal_write", [1, 2, 3, 4])
def test_a_build_killed_in_any_file_leaves_nothing_in_the_way(tmp_path, rebuilding, fatal_write):
    if rebuilding:
        write_site(FIRST, tmp_path)
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_MID_FILE, tmp_path, str(fatal_write)])
    assert killed.returncode == 9
    # The lessons may have changed again before the next try.
    third = {"index.html": b"three\n", "assets/a.3.js": b"c"}
    write_site(third, tmp_path)
    assert contents(tmp_path) == third


def test_a_record_cannot_name_files_outside_its_folder(tmp_path):
    write_site({"kept.txt": b"x"}, tmp_path)
    hashes = json.loads((tmp_path / RECORD).read_text())["files"]
    write_site(FIRST, tmp_path / "site")
    record = json.loads((tmp_path / "site" / RECORD).read_text())
    record["files"]["../kept.txt"] = hashes["kept.txt"]
    (tmp_path / "site" / RECORD).write_text(json.dumps(record))
    write_site(SECOND, tmp_path / "site")
    assert (tmp_path / "kept.txt").exists()

import csv
import io
import sys

import pytest

from statelab.cli import main
from statelab.course.handin import read_hand_in
from tests.course.built_in import CHALLENGES, HAND_IN
from tests.saving import ENCODINGS, changed

GOOD = HAND_IN.read_text("utf-8")


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    """Runs the command on files with these texts, named file0, file1 and so on."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "160")

    def command(line, *texts):
        for number, text in enumerate(texts):
            (tmp_path / f"file{number}").write_bytes(text.encode())
        monkeypatch.setattr(sys, "argv", ["statelab", "grade", *line.split()])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GOOD.encode())))
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return command


def rows(out):
    assert out.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(out[1:])))


def test_a_version_1_hand_in_is_recomputed(grade):
    status, out, err = grade("- --csv")
    (row,) = rows(out)
    assert (status, err, row["name"]) == (0, "", "Zoë Example")
    assert [key for key in CHALLENGES if f"{key}: Answered" in row["notes"]] == [
        key for key in CHALLENGES if row[key] == "0"
    ]
    assert (row["solved"], row["out_of"]) == ("5", str(len(CHALLENGES)))
    assert {key: row[key] for key in CHALLENGES if row[key]} == {
        "researchers/count-the-survivors": "1",
        "researchers/get-lucky": "1",
        "researchers/stay-parallel": "0",
        "counter/three-writers": "0",
        "counter/end-at-two": "1",
        "counter/no-log": "1",
        "trip/read-the-note": "1",
    }


@pytest.mark.parametrize("how", ["BOM", "UTF-16", "CRLF", "minified", "fence in a message"])
def test_a_hand_in_reads_however_it_was_saved(how):
    assert read_hand_in(ENCODINGS[how](GOOD)) == read_hand_in(GOOD)


def test_the_table_scores_each_lab_and_says_what_it_proves(grade):
    _, out, _ = grade("file0", changed(GOOD, "name", "\x1b[2J[bold]Ada"))
    assert "\\x1b[2J[bold]Ada" in out
    assert " ".join(out.split()).count(f"5 of {len(CHALLENGES)} 2 of 6 2 of 7 1 of 6") == 1
    assert "proves a solution, not who found it" in out


def test_one_bad_file_does_not_stop_the_rest(grade):
    status, out, err = grade("file0 gone file1 --csv", GOOD[:90], GOOD)
    assert status == 2
    assert [row["solved"] for row in rows(out)] == ["", "", "5"]
    assert "file0: This JSON is cut off" in err
    assert "Cannot read gone" in err


def test_a_folder_stands_for_its_files(grade):
    _, out, _ = grade(". --csv", GOOD, changed(GOOD, "name", "Ada"))
    assert [row["file"] for row in rows(out)] == ["file0", "file1"]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", "statelab.replay", "not a statelab hand-in: its format is 'statelab.replay'"),
        ("version", 2, "newer statelab"),
        ("version", True, "version cannot be True"),
        ("name", ..., "name is missing"),
        ("answers.trip", [], "answers, trip cannot be []"),
    ],
)
def test_a_file_that_is_no_hand_in_says_why(grade, path, value, message):
    status, _, err = grade("file0", changed(GOOD, path, value))
    assert (status, message in err) == (2, True)


@pytest.mark.parametrize(
    ("path", "value", "solved", "note"),
    [
        ("answers.counter.no-log.crash", False, "4", "counter/no-log: This challenge lets you"),
        ("answers.counter.end-at-two", ["c"], "4", "Step 1 of the schedule"),
        ("answers.counter.mine", 1, "5", "no challenge 'counter/mine'"),
        ("solved", 16, "5", ""),
    ],
)
def test_an_edited_hand_in_gains_nothing(grade, path, value, solved, note):
    status, out, _ = grade("file0 --csv", changed(GOOD, path, value))
    (row,) = rows(out)
    assert (status, row["solved"], note in row["notes"]) == (0, solved, True)


def test_names_stay_text_in_a_spreadsheet(grade):
    cells = {
        "=1+1": "'=1+1",
        " @SUM(A1)": "'@SUM(A1)",
        "-Ada": "'-Ada",
        "+44": "'+44",
        "a;=1+1": "a;'=1+1",
        "007": "'007",
        "3/4": "'3/4",
        "a\n=1": "a\\n=1",
        'O\'Neil, "Jo" 李': 'O\'Neil, "Jo" 李',
    }
    _, out, _ = grade(". --csv", *(changed(GOOD, "name", name) for name in cells))
    assert [row["name"] for row in rows(out)] == list(cells.values())


def test_the_key_has_a_solution_to_each_challenge(grade):
    """tests/contract solves the challenges of every lab."""
    status, out, _ = grade("--key --course file0", 'labs = ["trip", "sent-twice"]')
    keys = [line.partition(":")[0] for line in out.splitlines() if line[:1].strip()]
    assert status == 0
    assert sorted(keys) == sorted(k for k in CHALLENGES if k.startswith(("trip/", "sent-twice/")))
    assert "charge-once:\n    async def fulfil(order, price):\n        await charge(" in out
    assert "trip/never-lose: strategy=ownership" in out


def overlay(tmp_path, **rules):
    """An instructor's folder that adds settings challenges to the trip lab."""
    words = 'kind = "settings"\ntitle = "T"\ngoal = "G"\nexplanation = "E"\nfree = ["strategy"]'
    entries = (f'[[challenges]]\nid = "{name}"\n{words}\n{rule}\n' for name, rule in rules.items())
    (tmp_path / "trip").mkdir()
    (tmp_path / "trip" / "lab.toml").write_text("".join(entries))


def test_an_instructors_own_challenge_is_graded(grade, tmp_path):
    overlay(tmp_path, mine="target = { edits_lost = 0 }")
    hand_in = changed(GOOD, "answers.trip.mine", {"strategy": "ownership"})
    (row,) = rows(grade("file0 --csv --lab trip", hand_in)[1])
    assert (row["trip/mine"], row["solved"]) == ("1", "6")


def test_the_key_finds_unsound_challenges(grade, tmp_path):
    overlay(tmp_path, hopeless="target = { conflicts = 9 }", free="target = { conflicts = 0 }")
    status, out, _ = grade("--key --lab trip")
    assert status == 1
    assert "trip/hopeless: no solution found\ntrip/free: solved at its start\n" in out


@pytest.mark.parametrize("line", ["", "--key file0", "--key --summary"])
def test_the_command_needs_files_or_the_key(grade, line):
    status, out, err = grade(line)
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_a_course_says_which_challenges_count(grade):
    course = 'marked = ["counter/end-at-two", "counter/three-writers", "counter/right-by-luck"]'
    _, out, _ = grade("file0 --csv --course file1", GOOD, course)
    (row,) = rows(out)
    assert (row["solved"], row["out_of"], "stay-parallel" in row["notes"]) == ("1", "3", False)
    assert "counter/no-log" not in row

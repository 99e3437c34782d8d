"""A whole class: a course system's zip, several files from one learner, and the summary."""

import html
import io
import json
import struct
import zipfile
from pathlib import Path

import pytest
from rich.cells import cell_len
from typer.testing import CliRunner

from statelab.cli.commands import app
from statelab.course.handin import read_hand_in
from statelab.course.marking import Marker
from statelab.course.submissions import MAX_UNPACKED_BYTES, MAX_UNPACKED_FILES
from tests.cli.test_grade import GOOD, grade, rows  # noqa: F401
from tests.course.built_in import CHALLENGES

# ruff: noqa: F811

WRITERS = "counter/three-writers"
ONE = {"three-writers": "2"}
ANOTHER = {"three-writers": "9", "after-the-crash": "6"}


def hand_in(name, answers=ONE, student_id="", tries=()):
    """Each of `tries` is (began, first, count), for WRITERS."""
    keys = ("challenge", "began", "first", "count")
    file = {"format": "statelab.handin", "version": 1, "name": name, "student_id": student_id}
    tries = [dict(zip(keys, (WRITERS, *each), strict=True)) for each in tries]
    return json.dumps(file | {"answers": {"counter": answers}, "tries": tries}, indent=2)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def pasted(text):
    lines = "<br />".join(html.escape(line).replace("  ", "&nbsp; ") for line in text.splitlines())
    return f"<html><body><h1>Week {{3}}: Bo</h1><div><p>{lines}</p></div></body></html>"


def marks(out):
    return [(row["name"], row["solved"]) for row in rows(out)]


@pytest.mark.parametrize(
    ("upload", "text"),
    [
        (
            "Ada Li_{0}_assignsubmission_file/{2}",
            "Bo_9_assignsubmission_onlinetext/onlinetext.html",
        ),
        (
            "Ada Li_{0}_assignsubmission_file_{2}",
            "Bo_9_assignsubmission_onlinetext_onlinetext.html",
        ),
        ("liada_{0}_{1}_{2}", "zbo_9_text.html"),
        ("liada_LATE_{0}_{1}_{2}", "zbo_LATE_9_text.html"),
        ("anon_aB{0}_{1}_{2}", "anon_zzzzz_text.html"),
    ],
)
@pytest.mark.parametrize("source", ["all.zip", "unpacked"])
def test_an_export_gives_a_row_for_each_account(grade, upload, text, source):
    files = {
        upload.format(101, 501, "hand-in-ada.json"): hand_in("Ada Li"),
        upload.format(101, 502, "hand-in.zip"): zipped({"phone.json": hand_in("A", ANOTHER)}),
        upload.format(102, 503, "renamed.json"): hand_in("Ada Li"),
        text: pasted(hand_in("Bo <b> & co")),
        "__MACOSX/._all": "litter",
        "Thumbs.db": "litter",
    }
    Path("all.zip").write_bytes(zipped(files))
    with zipfile.ZipFile("all.zip") as archive:
        archive.extractall("unpacked")
    status, out, err = grade(f"{source} --csv")
    assert (status, err) == (0, "")
    assert marks(out) == [("Ada Li", "2"), ("Ada Li", "1"), ("Bo <b> & co", "1")]
    assert "Merged 2 hand-ins. They give the names 'Ada Li' and 'A'." in rows(out)[0]["notes"]
    assert rows(out)[1]["notes"] == "Another learner gave the same name."


@pytest.mark.parametrize(
    ("first", "second", "solved"),
    [
        (("Zoë  Li", ""), ("zoe\u0308 li", ""), ["2"]),
        (("Ada", "A@example.org"), ("Ada Li", "a@example.org"), ["2"]),
        (("Ada", ""), ("Ada", "7"), ["2"]),
        (("Ada", "7"), ("Ada", "8"), ["1", "1"]),
        (("", ""), ("", ""), ["1", "1"]),
    ],
)
def test_loose_files_are_merged_by_id_or_else_by_name(grade, first, second, solved):
    files = hand_in(first[0], ONE, first[1]), hand_in(second[0], ANOTHER, second[1])
    assert [row["solved"] for row in rows(grade(". --csv", *files)[1])] == solved


def test_a_name_that_two_learners_share_is_merged_with_neither(grade):
    files = hand_in("Ada", ANOTHER), hand_in("Ada", ONE, "7"), hand_in("Ada", ONE, "8")
    _, out, _ = grade(". --csv", *files)
    assert marks(out) == [("Ada", "1")] * 3
    assert "No student ID." in rows(out)[0]["notes"]


def test_names_that_only_look_like_an_export_merge_nobody(grade):
    files = {f"week_20261225_090{n}_{name}.json": hand_in(name) for n, name in enumerate("AB")}
    Path("cs_101_2026_all.zip").write_bytes(zipped(files | {"c.json": hand_in("C")}))
    assert len(rows(grade("cs_101_2026_all.zip --csv")[1])) == 3


def test_a_copied_id_is_noted_and_two_exports_are_joined(grade):
    folder = "{}_assignsubmission_file/a.json".format
    ada = hand_in("Ada", ONE, "7")
    Path("1.zip").write_bytes(zipped({folder("Ada_1"): ada, folder("Bo_2"): ada}))
    assert "same student ID" in rows(grade("1.zip --csv")[1])[1]["notes"]
    Path("1.zip").write_bytes(zipped({folder("Ada_1"): ada}))
    Path("2.zip").write_bytes(zipped({folder("Ada_31"): hand_in("Ada", ANOTHER, "7")}))
    assert marks(grade("1.zip 2.zip --csv")[1]) == [("Ada", "2")]


def test_the_id_comes_last_and_as_a_course_system_matches_it(grade):
    ids = {"007": "007", "a+b@example.org": "a+b@example.org", 12: "12", "=1+1": "'=1+1"}
    found = rows(grade(". --csv", *(hand_in("Ada", ONE, each) for each in ids))[1])
    assert list(found[0]) == [
        "file",
        "name",
        "solved",
        "out_of",
        *CHALLENGES,
        "notes",
        "student_id",
    ]
    assert [row["student_id"] for row in found] == list(ids.values())


def test_another_upload_is_a_note_on_its_learner(grade):
    files = {"li_1_501_hand-in.json": GOOD, "li_1_500_essay.docx": zipped({"word.xml": "<w/>"})}
    Path("all.zip").write_bytes(zipped(files))
    status, out, err = grade("all.zip --csv")
    (row,) = rows(out)
    assert (status, row["solved"], err.count("\n")) == (2, "5", 1)
    assert "essay.docx: This is no hand-in" in row["notes"]


def declaring(size):
    """A small zip that says that its file has this size."""
    data = bytearray(zipped({"a.json": GOOD}))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, size)
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: declaring(MAX_UNPACKED_BYTES + 1), "all.zip: This zip unpacks beyond the limit"),
        (lambda: zipped({str(n): "" for n in range(MAX_UNPACKED_FILES + 1)}), "10,000 files"),
        (lambda: zipped({"in.zip": declaring(MAX_UNPACKED_BYTES)}), "in.zip: This zip unpacks"),
        (lambda: declaring(10), "a.json: This is damaged"),
        (lambda: zipped({"a.json": GOOD})[:-30], "damaged or cut off"),
        (lambda: zipped({"a.json": GOOD}, zipfile.ZIP_BZIP2), "unusual compression"),
        (lambda: zipped({}), "holds no files"),
        (lambda: zipped({"li_1_text.html": "<p>See the file.</p>"}), "holds no hand-in"),
    ],
)
def test_a_zip_that_cannot_be_graded_says_why(grade, make, message):
    Path("all.zip").write_bytes(make())
    status, out, err = grade("all.zip")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_zip_may_be_larger_than_a_hand_in(grade):
    files = {"a.json": GOOD, ".film": bytes(21_000_000)}
    Path("all.zip").write_bytes(zipped(files, zipfile.ZIP_STORED))
    assert marks(grade("all.zip --csv")[1]) == [("Zoë Example", "5")]
    piped = CliRunner().invoke(app, ["grade", "-", "--csv"], input=Path("all.zip").read_bytes())
    assert marks(piped.stdout) == [("Zoë Example", "5")]


@pytest.mark.parametrize("width", [60, 80, 200])
def test_each_learner_has_one_line_however_long_the_paths(grade, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    names = ["Maximiliane von Hohenberg-Schwarzenfels", "李明"]
    files = {
        f"{'Long course name/' * 9}{name}_1_assignsubmission_file/hand-in.json": hand_in(
            name, ONE, f"learner.{len(name)}@students.example.org"
        )
        for name in names
    }
    Path("all.zip").write_bytes(zipped(files))
    table = grade("all.zip")[1].partition("\n\n")[0].splitlines()
    assert [f"1 of {len(CHALLENGES)}" in line for line in table] == [False, False, True, True]
    assert max(map(cell_len, table)) <= width


def test_the_summary_counts_learners_by_their_earliest_answer(grade):
    files = [
        hand_in("Ada", ONE, tries=[(5, "2", 1)]),
        hand_in("Ada", ANOTHER, tries=[(1, "6", 2)]),
        hand_in("Ada", ANOTHER, tries=[(1, "6", 3)]),
        hand_in("Bo", ONE, tries=[(1, "=3", 5)]),
        hand_in("Cy", ANOTHER, tries=[(1, "6", 2)]),
        hand_in("Di", ONE, tries=[(1, "2", 1)]),
        GOOD,
    ]
    status, out, _ = grade(". --summary", *files)
    words = " ".join(out.split())
    assert (status, words.startswith("5 learners")) == (0, True)
    assert f"{WRITERS} 5 3 1 of 4 3 " in words
    assert f"{WRITERS}: Three writers, one round 2 said 6 1 said =3 Left out" in words
    assert ("Some answers have no record" in words, "replicas/" in words) == (True, False)
    (row,) = (row for row in rows(grade(". --summary --csv")[1]) if row["challenge"] == WRITERS)
    assert list(row.values())[1:] == ["5", "3", "4", "1", "3", "6", "2", "'=3", "1", "", ""]


def test_the_summary_of_every_challenge_has_one_line_for_each_at_80_columns(grade, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    answers = {}
    for lab, _, challenge in (key.partition("/") for key in CHALLENGES):
        answers.setdefault(lab, {})[challenge] = None
    file = json.loads(hand_in("Ada")) | {"answers": answers}
    _, out, _ = grade("file0 --summary", json.dumps(file))
    assert {line.partition(" ")[0] for line in out.splitlines()} >= CHALLENGES.keys()


def test_a_course_given_without_its_option_is_not_taken_for_a_hand_in(grade):
    Path("course.toml").write_text('title = "Mine"')
    status, _, err = grade("file0 course.toml", GOOD)
    assert (status, "put --course first" in err) == (2, True)


def test_a_challenge_that_does_not_count_earns_no_mark_and_no_note():
    marker = Marker(CHALLENGES, counted=["counter/end-at-two"])
    assert marker.mark([read_hand_in(GOOD)]) == ({"counter/end-at-two": True}, [], [])
    assert list(marker.summarise([[read_hand_in(GOOD)]])) == ["counter/end-at-two"]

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
from statelab.course.submissions import MAX_UNPACKED_BYTES, MAX_UNPACKED_FILES, submissions_in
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
    assert marker.mark([read_hand_in(GOOD)]) == ({"counter/end-at-two": True}, [], [], [])
    assert list(marker.summarise([[read_hand_in(GOOD)]])) == ["counter/end-at-two"]


@pytest.mark.parametrize("typed", ["n/a", "N/A", "-", "none", "000", "don't know", "12345", "me"])
def test_two_people_who_type_the_same_id_stay_apart(grade, typed):
    files = hand_in("Ada Li", ONE, typed), hand_in("Ada Wu", ANOTHER, typed)
    found = rows(grade(". --csv", *files)[1])
    assert [(row["name"], "student ID" in row["notes"]) for row in found] == [
        ("Ada Li", True),
        ("Ada Wu", True),
    ]


@pytest.mark.parametrize(
    ("slug", "name"), [("liada", "Ada Li"), ("शर्माप्रिया", "प्रिया शर्मा"), ("ใจดีสมศักดิ์", "สมศักดิ์ ใจดี")]
)
def test_a_canvas_account_is_one_row_whatever_its_files_are_called(grade, slug, name):
    files = {
        f"{slug}_LATE_4711_501_laptop.json": hand_in(name, ONE, "7"),
        f"{slug}_LATE_4711_502_more.zip": zipped({"a.json": hand_in("Me", ANOTHER, "8")}),
    }
    Path("all.zip").write_bytes(zipped(files))
    assert marks(grade("all.zip --csv")[1]) == [(name, "2")]
    assert grade("all.zip --gradebook canvas")[1].splitlines()[2] == f"{name},4711,,,,2"


def test_canvas_accounts_of_one_name_stay_apart_across_exports(grade):
    for user in (1, 2):
        files = {f"liada_{user}_50{user}_hand-in.json": hand_in("Ada Li")}
        Path(f"{user}.zip").write_bytes(zipped(files))
    assert marks(grade("1.zip 2.zip --csv")[1]) == [("Ada Li", "1")] * 2


def test_exact_copies_are_noted_and_keep_their_marks(grade):
    three = ONE | {"after-the-crash": "6", "end-at-two": ["a"]}
    files = [hand_in(f"N{n}", three, tries=[(1798200000123, "2", 1)]) for n in range(120)]
    own = hand_in("Own", ONE, tries=[(1798200000124, "2", 1)]), hand_in("Too", ONE)
    found = {row["name"]: row for row in rows(grade(". --csv", *files, *own)[1])}
    assert {found[f"N{n}"]["solved"] for n in range(120)} == {"2"}
    for fact in ("same answers as", "same millisecond as"):
        assert f"{fact} N1, N10, N100 and 116 more." in found["N0"]["notes"]
    assert found["Own"]["notes"] == found["Too"]["notes"] == ""


def test_the_marks_may_be_kept_beside_the_hand_ins(grade):
    assert [grade(". -o marks.csv", GOOD)[0] for _ in range(2)] == [0, 0]
    assert marks(Path("marks.csv").read_text("utf-8")) == [("Zoë Example", "5")]


def test_code_pasted_from_a_file_is_restored_after_moodles_emoticon_filter():
    code = "write(n); f(y); g(h); h = lambda:(1)"
    page = pasted(hand_in("Bo", {"count-once": code}))
    for text, name in {"(n)": "no", "(y)": "yes", "(h)": "heart", ":(": "sad"}.items():
        source = f"https://example.org/theme/image.php/boost/core/1/s/{name}"
        page = page.replace(text, f'<img class="icon emoticon" alt="…" src="{source}" />')
    (found,) = submissions_in("a.html", page.encode)
    assert found.hand_in.answers == {"counter/count-once": code}
    (found,) = submissions_in("a.html", page.replace("s/no", "s/own").encode)
    assert "A picture has replaced" in found.problem


COURSE = 'title = "Week 4"\nmarked = ["counter/three-writers", "counter/no-log", "trip/never-lose"]'


def test_moodles_file_has_only_rows_that_moodle_can_match(grade):
    ids = {"Ada": "a@x.org", "Bo": "", "Cy": "n/a", "Di": "d@x.org", "Ed": "D@x.org", "Flo": "77"}
    files = {f"{n}_1_assignsubmission_file/a.json": hand_in(n, ONE, ids[n]) for n in ids}
    Path("all.zip").write_bytes(zipped(files))
    status, out, err = grade("all.zip --gradebook Moodle --course file0", COURSE)
    assert (status, out) == (1, "Student ID,Name,Week 4\r\na@x.org,Ada,33.33\r\n")
    assert [line.split()[1] for line in err.splitlines()] == list(ids)[1:]
    assert err.count("Their mark is 33.33.") == 5


def test_canvass_file_has_its_columns_and_its_row_of_points(grade):
    files = {
        "export/liada_4711_501_hand-in.json": hand_in("Points Possible", ONE, "someone else's 1"),
        "by-email.json": hand_in("=Bo", {}, "007"),
    }
    Path("all.zip").write_bytes(zipped(files))
    status, out, err = grade("all.zip --gradebook canvas --course file0", COURSE)
    assert (status, err) == (0, "")
    assert out.splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 4",
        "Points Possible,,,,,3",
        "'=Bo,,007,007,,0",
        "points possible,4711,,,,1",
    ]

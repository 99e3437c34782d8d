"""Programs, their replays, a program's lab folder, a course and a hand-in with code."""

import csv
import io
import json
import re
import subprocess
import tomllib
from html import unescape

import pytest

import statelab
from statelab.course.content import content_of
from statelab.course.outline import open_course
from tests.released.frozen import FIXTURES, STATELAB, changes, read, unworded, without

HERE = FIXTURES / "c8b6168"
COUNTS = json.loads(read("c8b6168/counts.json"))
LABS = ["tool-calls", "subagents", "sent-twice", "one-thread", "replicas"]


def command(*words):
    done = subprocess.run([*STATELAB, *words], cwd=HERE, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode("utf-8-sig")


def replay(name):
    return read(f"c8b6168/replays/{name}.json")


@pytest.mark.parametrize("name", sorted(file.stem for file in (HERE / "replays").iterdir()))
def test_a_replay_opens_whole(name):
    opened = json.loads(statelab.load(replay(name)).to_json())
    assert changes(unworded(json.loads(replay(name))), opened) == []


def test_the_labs_replays_still_verify():
    files = [f"replays/{name}.json" for name in (*LABS, "late-refund")]
    assert command("verify", *files, "--lab", "labs/late-refund").lower().count("verified") == 6


@pytest.mark.parametrize("name", COUNTS)
def test_a_program_has_the_counts_and_makes_the_run_that_it_did(name):
    program = str(HERE / "programs" / name)
    found = statelab.explore(program)
    assert {"schedules": found.schedules, "verdicts": dict(found.verdicts)} == COUNTS[name]
    text = replay(f"program-{name.removesuffix('.py')}")
    assert statelab.compare(text, statelab.run(program), lab=program).same
    then, now = json.loads(text), json.loads(statelab.run(program).to_json())
    assert changes(without(unworded(then), "program", "lab_version"), now) == []


def test_a_programs_lab_has_the_counts_that_it_had():
    words = "explore late-refund guard=lock crashes=1 --lab labs/late-refund --json"
    found = json.loads(command(*words.split()))
    ends = {ending["metrics"]["paid"]: ending["schedules"] for ending in found["outcomes"]}
    assert ends == {60: "2", 30: "10"}


def test_a_course_builds_with_its_authors_words_and_figures(tmp_path):
    command("build", tmp_path, "--course", "course.toml")
    home, page = (
        unescape((tmp_path / name).read_text("utf-8"))
        for name in ("index.html", "late-refund.html")
    )
    for words in ("Agents & état, week 4", "First steps", "Start with one number.", "Effects"):
        assert words in home
    assert not (tmp_path / "trip.html").exists()
    lesson = read("c8b6168/labs/late-refund/lesson.md")
    fences = [tomllib.loads(body) for body in re.findall(r"(?s)```figure.*?\n(.*?)```", lesson)]
    assert page.count("<figure") >= len(fences) == 4
    everything = page + "".join(f.read_text("utf-8") for f in tmp_path.glob("assets/*.js"))
    for fence in fences:
        replies = fence.get("answers", {}).values()
        for words in (fence.get("question", ""), *fence.get("labels", []), *replies):
            assert words in everything
    assert "Count every purchase" in page


def test_a_courses_own_code_challenge_is_sound():
    assert "late-refund/count-the-cost:\n" in command("grade", "--key", "--course", "course.toml")


def test_a_hand_in_with_code_keeps_the_marks_of_its_right_answers():
    (row,) = csv.DictReader(io.StringIO(command("grade", "hand-ins", "--run-code", "--csv")))
    assert (row["name"], row["student_id"], row["solved"]) == ("Zoë Learner", "0042", "6")
    # The release passed this answer to sold-out, which leaves a refund unspent. That was wrong.
    missed = [key for key, mark in row.items() if mark == "0"]
    assert missed == ["researchers/in-plan-order", "tool-calls/sold-out"]


def test_an_authors_challenge_keeps_its_edition_and_so_stays_solved():
    catalog, _ = open_course(HERE / "course.toml")
    editions = [each.edition for each in content_of(catalog, "late-refund").challenges]
    assert editions == ["59fd8c8c", "6989ad38"]

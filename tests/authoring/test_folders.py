"""What --lab accepts, and what each command then does."""

import csv
import json
import queue

import pytest

from statelab import StatelabError, compare, load, run
from statelab.authoring.folders import open_catalog
from statelab.course.content import content_of
from statelab.course.grading import solutions
from tests.authoring.folders import (
    LESSON,
    MODEL,
    SENT_TWICE,
    TOML,
    WITH_RATE,
    blamed_line,
    write_folder,
    write_lab,
)

STEP = "return State((*state.moved, actor))"
CHALLENGE = """
[[challenges]]
id = "mine"
kind = "predict"
title = "Mine"
goal = "How does it end?"
explanation = "So."
ask = "verdict"
"""


def lab_in(folder):
    (package,) = open_catalog([folder]).added.values()
    return package.lab


def test_every_command_takes_an_added_lab(statelab, tmp_path):
    labs = ["--lab", SENT_TWICE, "--lab", write_lab(tmp_path / "tiny")]
    listed = json.loads(statelab("labs", "--json", *labs)[1])
    assert (listed[-1]["id"], listed[-1]["faults"]) == ("tiny", [])
    assert [lab["faults"] for lab in listed if lab["id"] == "sent-twice"] == [
        ["sent_twice", "never_sent"]
    ]

    twice, never = tmp_path / "twice.json", tmp_path / "never.json"
    for file, design in ((twice, "checkpoint_after"), (never, "checkpoint_before")):
        printed = statelab("run", "Sent Twice", f"design={design}", "--json", *labs)[1]
        file.write_text(printed, "utf-8")
    assert statelab("verify", twice, never, *labs)[0] == 0
    status, differences, _ = statelab("compare", twice, never, *labs)
    assert status == 1
    assert "Never sent" in differences
    assert "1 of 5 schedules repeat" in statelab("explore", "sent-twice", *labs)[1]
    assert "Resend" in statelab("run", "sent-twice", "--svg", *labs)[1]


def test_an_added_labs_challenges_can_be_solved():
    catalog = open_catalog([SENT_TWICE])
    lab = catalog.lab("sent-twice")
    found = {c.id: list(solutions(c, lab)) for c in content_of(catalog, "sent-twice").challenges}
    assert found["crash-loop"] == [5]
    assert found["lose-the-ticket"] == [["agent"] * 5 + ["crash"] + ["agent"] * 5]
    assert found["exactly-once"] == [{"design": "idempotency_key", "key": "per_email"}]


@pytest.mark.parametrize("command", ["run", "explore"])
@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ((STEP, "return {}[actor]"), "in step: KeyError: 'a'."),
        (('Outcome("fine"', 'Outcome("good"'), "not among the lab's verdicts"),
    ],
)
def test_a_command_blames_the_model_with_no_traceback(statelab, tmp_path, command, edit, cause):
    status, printed, complaint = statelab(command, "tiny", "--lab", write_lab(tmp_path, edit))
    assert (status, printed, complaint.count("\n")) == (2, "", 1)
    assert complaint.startswith(f"statelab: {tmp_path / 'model.py'}, line ")
    assert cause in complaint


SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("way", SAVED)
def test_files_work_however_they_were_saved(way, tmp_path):
    texts = {"model_py": MODEL, "lab_toml": TOML, "lesson_md": LESSON}
    catalog = open_catalog([write_folder(tmp_path, **{n: SAVED[way](t) for n, t in texts.items()})])
    assert run(catalog.lab("tiny")).steps[0].text == "Zoë moves."
    assert content_of(catalog, "tiny").title == "Tiny café"
    assert catalog.added["tiny"].contents() == {"model.py": MODEL.encode()}


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("from queue import VERB", "queue_py"),
        ("from .queue import VERB", "queue_py"),
        ("import queue; VERB = queue.VERB", "queue_py"),
        ("from . import queue; VERB = queue.VERB", "queue_py"),
        ("import parts.words; VERB = parts.words.VERB", "parts__words_py"),
        ("from parts.words import *", "parts__words_py"),
    ],
)
def test_each_lab_has_its_own_sibling_modules(line, file, tmp_path):
    edits = [("class State(", f"{line}\nclass State("), ('Move("move"', "Move(VERB")]
    hop, skip = (
        lab_in(write_lab(tmp_path / verb, *edits, **{file: f"VERB = {verb!r}"}))
        for verb in ("hop", "skip")
    )
    assert [run(lab).steps[0].action for lab in (hop, skip)] == ["hop", "skip"]
    assert not hasattr(queue, "VERB")


def test_a_sibling_is_blamed_for_its_own_line(tmp_path):
    edits = [("class State(", "import rules\nclass State("), (STEP, "return rules.apply()")]
    lab = lab_in(write_lab(tmp_path, *edits, rules_py="def apply():\n    return 1 / 0\n"))
    with pytest.raises(StatelabError, match=r"rules\.py, line 2, in apply: ZeroDiv") as refusal:
        run(lab)
    assert blamed_line(refusal.value) == "return 1 / 0"


def test_only_the_model_and_its_data_are_published(tmp_path):
    files = {"rules_py": "import deeper", "deeper_py": "", "data__prices_json": "[]"}
    private = {
        "exercise_py": "from statelab.exercises.exercise import Exercise",
        "answers_py": "",
        "test_tiny_py": "",
        "marks_csv": "",
        "data___hidden": "",
    }
    folder = write_lab(tmp_path, ("class State(", "import rules\nclass State("), **files, **private)
    published = open_catalog([folder]).added["tiny"].files
    assert published == ["data/prices.json", "deeper.py", "model.py", "rules.py"]
    assert not list(tmp_path.rglob("__pycache__"))


def test_a_folder_named_after_a_lab_rewords_it(statelab, tmp_path):
    first = write_folder(tmp_path / "one" / "Counter", lab_toml=f'title = "Tally"\n{CHALLENGE}')
    second = write_folder(tmp_path / "two" / "counter", lab_toml='task = "Count."')
    before, after = (content_of(open_catalog(added), "counter") for added in ([], [first, second]))
    assert (after.title, after.task, after.summary) == ("Tally", "Count.", before.summary)
    assert [c.id for c in after.challenges] == [*(c.id for c in before.challenges), "mine"]


def test_an_added_lab_can_be_reworded_and_named_twice(tmp_path):
    overlay = write_folder(tmp_path / "sent_twice", lab_toml='title = "Again"')
    catalog = open_catalog([overlay, SENT_TWICE, SENT_TWICE / "."])
    assert content_of(catalog, "sent-twice").title == "Again"


def test_two_labs_cannot_share_an_id(tmp_path):
    one, two = write_lab(tmp_path / "one"), write_lab(tmp_path / "two")
    with pytest.raises(
        StatelabError, match=r"two.model\.py, line 12: The lab in .*one has this id"
    ):
        open_catalog([one, two])


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("nowhere", "There is no folder"),
        ("labs/tiny/model.py", "is a file. Name the lab's folder"),
        ("labs", "Did you mean .*tiny"),
        ("countr", "name the folder .*counter"),
        ("trip", "changes nothing in trip"),
    ],
)
def test_a_folder_that_is_no_lab_is_refused(path, cause, tmp_path):
    write_lab(tmp_path / "labs" / "tiny")
    for name in ("countr", "trip"):
        write_folder(tmp_path / name, notes_txt="")
    with pytest.raises(StatelabError, match=cause):
        open_catalog([tmp_path / path])


def test_a_validator_that_breaks_is_blamed_too(statelab, tmp_path):
    check = "    def model_post_init(self, _):\n        1 / (self.size - 2)\n\nclass State("
    folder = write_lab(tmp_path, ("\nclass State(", check))
    status, _, complaint = statelab("run", "tiny", "size=2", "--lab", folder)
    assert status == 2
    assert "model.py, line 8, in model_post_init: ZeroDivisionError" in complaint


def test_an_added_challenge_is_graded(statelab, tmp_path):
    overlay = write_folder(tmp_path / "researchers", lab_toml=CHALLENGE)
    answers = {"researchers": {"mine": "findings_lost"}}
    hand_in = {"format": "statelab.handin", "version": 1, "name": "Ada", "answers": answers}
    write_folder(tmp_path, ada_json=json.dumps(hand_in))
    table = statelab("grade", tmp_path / "ada.json", "--csv", "--lab", overlay)[1]
    (row,) = csv.DictReader(table.splitlines())
    assert row["researchers/mine"] == "1"


def test_a_models_print_stays_out_of_the_replay(statelab, tmp_path):
    talkative = ("        return State()", '        print("starting")\n        return State()')
    _, out, err = statelab("run", "tiny", "--json", "--lab", write_lab(tmp_path / "t", talkative))
    assert out.startswith("{")
    assert "starting" in err


def test_an_unknown_lab_may_be_a_forgotten_folder(statelab):
    status, _, err = statelab("run", "tiny")
    assert status == 2
    assert "add --lab DIR" in err


def test_an_added_labs_replays_are_verified_and_compared_from_python(tmp_path):
    lab = lab_in(write_lab(tmp_path))
    text = run(lab).to_json()
    altered = text.replace('"first": "a"', '"first": "b"')

    def statuses(**given):
        found = json.loads(compare(text, altered, **given).to_json())
        return found["baseline"]["status"], found["other"]["status"]

    assert statuses() == ("unverified", "unverified")
    assert statuses(lab=lab) == ("verified", "altered")
    assert load(text, lab=lab) == run(lab)


@pytest.mark.parametrize(("typed", "value"), [("0.25", 0.25), (" −.5", -0.5), ("1", 1), (0.1, 0.1)])
def test_a_float_setting_is_read_as_typed(typed, value, tmp_path):
    assert run(lab_in(write_lab(tmp_path, WITH_RATE)), {"rate": typed}).params["rate"] == value


@pytest.mark.parametrize("typed", ["1.6", "nan", "inf", "half", "0,5", "", True])
def test_a_wrong_float_is_refused_with_its_range(typed, statelab, tmp_path):
    folder = write_lab(tmp_path, WITH_RATE)
    status, _, complaint = statelab("run", "tiny", f"rate={typed}", "--lab", folder)
    assert status == 2
    assert complaint.endswith("Use a number from -1 to 1.5.\n")

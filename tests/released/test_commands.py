"""Each documented command and flag gives the exit code and the data that it gave."""

import csv
import io
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
from urllib.request import ProxyHandler, build_opener
from xml.etree import ElementTree

import pytest

from tests.released.frozen import FIXTURES, changes, essentials, read, rows, unworded, without
from tests.small_site import course_of


def by(key, entries):
    return {entry[key]: entry for entry in entries}


def labs(out):
    def setting(schema):
        kept = {key: schema[key] for key in ("type", "default") if key in schema}
        return kept | {"values": dict.fromkeys(schema.get("enum", []), True)}

    return {
        lab["id"]: {
            "version": type(lab["version"]).__name__,
            "actors": dict.fromkeys(lab["actors"], True),
            "verdicts": dict.fromkeys(lab["verdicts"], True),
            "params": {name: setting(s) for name, s in lab["params"]["properties"].items()},
        }
        for lab in json.loads(out)
    }


def comparison(out):
    data = json.loads(out)
    return data | {"summary": bool(data["summary"]), "metrics": by("name", data["metrics"])}


def exploration(out):
    data = json.loads(out)
    if not data["complete"]:
        # How far a check gets within its bound may change.
        return {"lab": data["lab"], "complete": False}
    # An example is any one of the shortest schedules.
    outcomes = [ending | {"example": len(ending["example"])} for ending in data["outcomes"]]
    return data | {"states": type(data["states"]).__name__, "outcomes": outcomes}


def report(out):
    data = json.loads(out)
    worded = ("text", "explained_by", "fixed_by")
    findings = [found | {key: bool(found[key]) for key in worded} for found in data["findings"]]
    return data | {"findings": findings, "notes": type(data["notes"]).__name__}


def marks(out):
    assert out.startswith("\ufeff")
    table = csv.DictReader(io.StringIO(out[1:]))
    # The number of challenges may grow.
    return [row | {key: bool(row[key]) for key in ("file", "out_of", "notes")} for row in table]


def events(out):
    sent = [json.loads(data) for data in re.findall(r"^data: (.*)", out, re.MULTILINE)]
    return [without(event, "stepName") for event in sent]


#: How to read the data out of what a command prints. Prose is only asked to be there.
READERS = {
    "prose": lambda out: bool(out.strip()),
    "labs": labs,
    "replay": lambda out: essentials(json.loads(out)),
    "svg": lambda out: ElementTree.fromstring(out).tag,
    "events": events,
    "comparison": comparison,
    "exploration": exploration,
    "report": report,
    "marks": marks,
    "key": lambda out: dict.fromkeys(re.findall(r"^(\S+/\S+): ", out, re.MULTILINE), True),
}


@pytest.fixture
def statelab(monkeypatch, capfdbinary):
    """Runs `python -m statelab` in this process: starting a Python for each would take too long."""
    monkeypatch.chdir(FIXTURES)

    def run(command):
        words, _, piped = command.partition(" < ")
        given = read(piped).encode() if piped else b""
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        monkeypatch.setattr(sys, "argv", shlex.split(words))
        code = 0
        try:
            runpy.run_module("statelab", run_name="__main__")
        except SystemExit as stop:
            code = stop.code or 0
        out, err = capfdbinary.readouterr()
        return code, out.decode(), err.decode()

    return run


def corrected(row):
    """Two results were mended since. One is that a mark of 0 now has its reason in `notes`."""
    if row["prints"] == "marks":
        noted = [each | {"notes": each["notes"] or "0" in each.values()} for each in row["data"]]
        return row | {"data": noted}
    # The release gave errors for tests that kept a person's edits safe, which was wrong.
    if "inspect traces/agui-failed-tests.sse" not in row["command"]:
        return row
    findings = [finding | {"severity": "warning"} for finding in row["data"]["findings"]]
    return row | {"exit": 0, "data": row["data"] | {"findings": findings}}


@pytest.mark.parametrize("row", rows("commands.jsonl"), ids=lambda row: row["command"])
def test_a_command_gives_what_it_gave(statelab, row):
    row = corrected(row)
    code, out, err = statelab(row["command"])
    assert code == row["exit"], err
    assert code != 2 or err
    assert changes(row["data"], READERS[row["prints"]](out)) == []


@pytest.mark.parametrize(
    ("lab", "settings"),
    [
        ("last-seat", "--schedule a,b"),
        ("sent-twice", ""),
        ("print-queue", """'waiting=["flyer"]'"""),
    ],
)
def test_a_lab_folder_makes_the_replay_that_it_made(statelab, lab, settings):
    code, out, err = statelab(f"statelab run {lab} {settings} --json --lab labs/{lab}")
    assert code == 0, err
    assert changes(unworded(json.loads(read(f"replays/{lab}.json"))), json.loads(out)) == []


def test_new_writes_a_lab_or_an_overlay_and_overwrites_nothing(statelab, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert statelab("statelab new my-race")[0] == 0
    assert statelab("statelab new my-race")[0] == 2
    assert statelab("statelab new trip")[0] == 0
    assert (tmp_path / "trip" / "lesson.md").exists()
    assert statelab("statelab run my-race --lab my-race --lab trip")[0] == 0


def test_the_installed_command_serves_the_site(tmp_path):
    program = shutil.which("statelab", path=sysconfig.get_path("scripts"))
    command = [program, "serve", "--port", "0", "--no-open", "--lab", FIXTURES / "labs" / "counter"]
    command += ["--course", course_of(tmp_path, "counter")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = next(
                found[0] for line in server.stdout if (found := re.search(r"http\S+/", line))
            )
            with build_opener(ProxyHandler({})).open(f"{url}counter.html", timeout=60) as page:
                assert page.headers["Access-Control-Allow-Origin"] == "*"
                assert b"Week 3: the like counter" in page.read()
        finally:
            server.terminate()

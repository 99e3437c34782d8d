"""`labs`, `run`, `build` and `serve`, as a shell runs them."""

import json
import os
import re
import socket
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import urlopen
from xml.etree.ElementTree import fromstring

import pytest

import statelab
from statelab.authoring.catalog import BUILT_IN
from tests.small_site import course_of

COMMAND = [sys.executable, "-m", "statelab"]


def test_labs_lists_every_parameter_for_people_and_for_programs(command):
    assert re.search(rb"checkpoint_every +3 +a whole number", command("labs").stdout)
    listed = {lab["id"]: lab for lab in json.loads(command("labs", "--json").stdout)}
    assert list(listed) == list(BUILT_IN.packages)
    assert listed["counter"]["params"]["properties"]["workers"]["maximum"] == 4


def test_run_prints_the_steps_and_the_verdict(command):
    done = command("run", "counter", "policy", "=", "Last-Write-Wins", "--schedule", "b,a")
    assert done.returncode == 0
    assert re.search(rb"1 +b +read +Worker B reads value 0, revision 0", done.stdout)
    assert b"Verdict: Updates lost (updates_lost)" in done.stdout


def test_json_is_utf8_whatever_the_terminal():
    words = [*COMMAND, "run", "trip", "strategy=rebase", "--json"]
    done = subprocess.run(
        words, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert done.stdout == statelab.run("trip", {"strategy": "rebase"}).to_json().encode()
    assert "Bring jackets · Departs".encode() in done.stdout


def test_typed_text_is_no_instruction_to_the_terminal(command):
    edit = {"after": 12, "action": "set", "path": "/title", "value": "\x1b[2J[bold]:x:[/]\u202e"}
    printed = command("run", "trip", f"edits={json.dumps([edit])}", COLUMNS="200").stdout.decode()
    assert r"\x1b[2J[bold]:x:[/]\u202e" in printed
    assert "\x1b" not in printed


def test_run_prints_a_picture_and_a_labs_own_format(command):
    picture = fromstring(command("run", "researchers", "--svg").stdout)
    assert "Findings lost. The report has 2 of 5" in "".join(picture.itertext())
    assert command("run", "trip", "--export", "AGUI").stdout.startswith(
        b'data: {"type": "RUN_STARTED"'
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "trips"], "Did you mean trip?"),
        (["run", "counter", "workers"], "Write settings as name=value"),
        (["run", "counter", "--schedule", "a,c"], "Only a or b can"),
        (["run", "counter", "--json", "--svg"], "Choose one"),
        (["run", "counter", "--export", "agui"], "counter has no export 'agui'"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(command, words, message):
    done = command(*words)
    assert (done.returncode, done.stdout) == (2, b"")
    [line] = done.stderr.decode().splitlines()
    assert message in line


def test_build_writes_the_pages_of_the_contract_and_hashes_every_asset(command, tmp_path):
    labs = ["researchers", "subagents"]
    course, site = course_of(tmp_path, *labs), tmp_path / "site"
    assert command("build", str(site), "--course", str(course)).returncode == 0
    pages = ["index", "compare", "workbench", "inspect", "glossary"]
    pages += [f"{folder}{name}" for name in labs for folder in ("", "embed/")]
    others = ["embed.js", "replay.schema.json", ".nojekyll", "licences.txt"]
    wanted = [*(f"{page}.html" for page in pages), *others]
    assert [name for name in wanted if not (site / name).exists()] == []
    assets = [entry.name for entry in (site / "assets").iterdir()]
    assert [
        name for name in assets if not re.search(r"[.-][0-9a-f]{10}|-[\w-]{8}\.js$", name)
    ] == []


def test_serve_prints_its_address_and_sets_types(tmp_path):
    words = [*COMMAND, "serve", "--port", "0", "--no-open"]
    words += ["--course", course_of(tmp_path, "counter")]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            page = urlopen(f"{url}counter.html").read().decode()
            wasm = re.search(r'"([\w.-]+\.wasm)"', page)[1]
            assert urlopen(f"{url}assets/{wasm}").headers["Content-Type"] == "application/wasm"
            with pytest.raises(HTTPError, match="404"):
                urlopen(f"{url}missing.html")
        finally:
            server.terminate()


def test_a_busy_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = command("serve", "--port", str(port), "--no-open")
    assert done.returncode == 2
    assert f"Port {port} is in use. Choose another with --port" in done.stderr.decode()

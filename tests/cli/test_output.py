"""`-o`, `--version`, a full disk and Ctrl-C, in every command."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import statelab
from statelab.cli import main
from tests.released.frozen import FIXTURES
from tests.traces.dumps import recorded

COMMAND = [sys.executable, "-m", "statelab"]
HAND_IN = {"format": "statelab.handin", "version": 1, "name": "Zoë", "answers": {}}
posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs POSIX files and limits.")


@pytest.fixture
def call(monkeypatch, capsysbinary, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("a.json").write_bytes(statelab.run("trip").to_json().encode())
    Path("b.json").write_bytes(statelab.run("trip", {"strategy": "rebase"}).to_json().encode())
    Path("zoe.json").write_bytes(json.dumps(HAND_IN).encode())
    Path("dump.json").write_bytes(recorded("adk-shared-key.json").encode())

    def command(words):
        monkeypatch.setattr(sys, "argv", ["statelab", *words.split(" ")])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsysbinary.readouterr()

    return command


def test_version_is_the_packages(call):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert call("--version") == (0, f"statelab {project['project']['version']}\n".encode(), b"")


@pytest.mark.parametrize(
    ("words", "flag", "file"),
    [
        ("labs", "--json", "out"),
        ("run trip", "--json", "out"),
        ("run trip", "--svg", "out.SVG"),
        ("run trip --export agui", "--export=agui", "out.sse"),
        ("compare a.json b.json", "--json", "out"),
        ("explore trip", "--json", "out"),
        ("inspect dump.json", "--json", "out"),
        ("grade zoe.json", "--csv", "out"),
    ],
)
def test_a_file_gets_the_bytes_and_the_exit_code_of_standard_output(call, words, flag, file):
    code, printed, _ = call(f"{words} {flag}")
    assert len(printed) > 100
    for options in (f"{flag} -o {file}", f"--output {file}"):
        Path(file).write_bytes(b"old")
        assert call(f"{words} {options}") == (code, b"", b"")
        assert Path(file).read_bytes() == printed
    assert call(f"{words} {flag} -o -") == (code, printed, b"")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run trip -o missing/out", b"Cannot write missing/out: No such file"),
        ("run trip -o .", b"Cannot write .: "),
        ("run trip -o ", b"-o needs the name of a file"),
        ("run trips -o a.json", b"Did you mean trip?"),
        ("grade --key -o a.json", b"--key takes no"),
        ("run trip -o fig.png", b"Write -o fig.json"),
        ("run trip --svg -o a.json", b"Write -o a.svg"),
        ("run trip --export agui -o a.json", b"Write -o a.sse"),
        ("explore counter -o counts.csv", b"The output is JSON"),
        ("labs -o labs.toml", b"The output is JSON"),
        ("grade zoe.json -o marks.xlsx", b"Write -o marks.csv"),
        ("run race.py -o race.py", b"reads race.py"),
        ("explore race.py -o ./race.py", b"reads ./race.py"),
        ("compare a.json b.json -o b.json", b"reads b.json"),
        ("inspect dump.json -o dump.json", b"reads dump.json"),
        ("grade zoe.json -o zoe.json", b"reads zoe.json"),
        ("grade . -o zoe.json", b"reads zoe.json"),
        ("grade missing.zip -o marks.csv", b"marks.csv is left as it was"),
        ("grade zoe.json missing.zip -o marks.csv", b"marks.csv is left as it was"),
        ("grade a.json -o marks.csv", b"marks.csv was not written"),
        ("grade missing.zip -o new.csv", b"new.csv was not written"),
        ("grade zoe.json --gradebook moodle -o marks.csv", b"nothing was written"),
    ],
)
def test_a_refusal_changes_no_file(call, words, message):
    Path("marks.csv").write_text("Ada,7")
    Path("race.py").write_bytes((FIXTURES / "c8b6168/programs/lost_update.py").read_bytes())
    before = {file: file.read_bytes() for file in Path().iterdir()}
    code, out, err = call(words)
    assert (code, out, message in err) == (2, b"", True)
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


@posix_only
def test_a_link_a_pipe_and_a_private_file_stay_what_they_are(call):
    Path("a.json").chmod(0o600)
    Path("link").symlink_to("a.json")
    call("explore counter -o link")
    assert Path("link").is_symlink()
    assert Path("a.json").stat().st_mode & 0o777 == 0o600

    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        call("explore counter -o pipe")
        assert pipe.read() == Path("a.json").read_bytes()


@posix_only
@pytest.mark.parametrize(
    "words", ["run counter", "explore counter --json", "--help", "labs -o kept", "new lab"]
)
def test_a_disk_with_no_room_gets_one_line(tmp_path, words):
    import resource

    (tmp_path / "kept").write_bytes(b"old")
    with (tmp_path / "printed").open("wb") as printed:
        done = subprocess.run(
            [*COMMAND, *words.split()],
            cwd=tmp_path,
            stdout=printed,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUNBUFFERED": ""},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
        )
    [line] = done.stderr.decode().splitlines()
    assert (done.returncode, line.startswith("statelab: Cannot write")) == (2, True)
    assert {file.name for file in tmp_path.rglob("*") if file.is_file()} == {"kept", "printed"}
    assert (tmp_path / "kept").read_bytes() == b"old"


@pytest.mark.parametrize("module", ["pydantic", "typer", "statelab.core.errors"])
def test_ctrl_c_during_an_import_prints_nothing(module):
    script = f"""
import runpy, sys

class Interrupter:
    def find_spec(self, name, *_):
        if name == {module!r}:
            raise KeyboardInterrupt

sys.meta_path.insert(0, Interrupter())
runpy.run_module("statelab", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")

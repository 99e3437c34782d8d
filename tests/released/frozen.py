"""Reading the fixtures, and comparing today's data with theirs."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

FIXTURES = Path(__file__).with_name("fixtures")
LABS = ["last-seat", "sent-twice", "print-queue"]
OVERLAY = "counter"
WITH_EVERY_FOLDER = [f"--lab={FIXTURES / 'labs' / name}" for name in (*LABS, OVERLAY)]
STATELAB = [sys.executable, "-m", "statelab"]


def read(name):
    # As text, because Git may check it out with Windows line endings.
    return (FIXTURES / name).read_text(encoding="utf-8")


def rows(name):
    return [json.loads(line) for line in read(name).splitlines()]


def changes(then, now, path="$"):
    """Where `now` has lost or changed something of `then`. An added field is no change."""
    if isinstance(then, dict) and isinstance(now, dict):
        found = [f"{path}.{key} is gone" for key in then if key not in now]
        pairs = [(then[key], now[key], f"{path}.{key}") for key in then if key in now]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        found = []
        pairs = [(item, now[index], f"{path}[{index}]") for index, item in enumerate(then)]
    else:
        same = type(then) is type(now) and then == now
        return [] if same else [f"{path} was {then!r}, and is {now!r}"]
    return found + [change for pair in pairs for change in changes(*pair)]


def without(data, *keys):
    return {key: value for key, value in data.items() if key not in keys}


def unworded(replay):
    return replay | {"steps": [without(step, "text") for step in replay["steps"]]}


def essentials(replay):
    """Enough of a replay to tell its run from any other."""
    moves = " ".join(f"{step['actor']}:{step['action']}" for step in replay["steps"])
    kept = without(replay, "schedule", "initial", "steps", "lab_version")
    return kept | {"moves": moves, "end": without(replay["steps"][-1]["state"], "log")}


def build_with_every_folder():
    """The files of the built site, by path."""
    with TemporaryDirectory() as out:
        built = subprocess.run([*STATELAB, "build", out, *WITH_EVERY_FOLDER], capture_output=True)
        assert built.returncode == 0, built.stderr.decode()
        files = (file for file in Path(out).rglob("*") if file.is_file())
        return {file.relative_to(out).as_posix(): file.read_bytes() for file in files}

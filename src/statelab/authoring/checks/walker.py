"""The program that fresh_pythons.py starts: write down what each lab answers, or a mistake."""

import os
import pickle
import sys
import time
import tomllib
from collections.abc import Iterator
from contextlib import chdir, suppress
from pathlib import Path
from threading import Thread, main_thread
from traceback import walk_stack
from types import FrameType

from statelab.authoring.checks.walk import Observation, variations, walk
from statelab.authoring.files import read_source
from statelab.authoring.mistakes import is_in_lab, place_in, reporting_mistakes
from statelab.authoring.package import LabPackage
from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject


def main() -> None:
    job = pickle.load(sys.stdin.buffer)
    report = job["report"]
    Thread(target=_watch, args=(job["time_limit"], report), daemon=True).start()
    try:
        with reporting_mistakes():
            answers = {
                lab_id: _walk_copy(Path(job["scratch"], lab_id), job["budget"], **lab)
                for lab_id, lab in job["labs"].items()
            }
        report.write_bytes(pickle.dumps(answers))
    except StatelabError as error:
        report.write_bytes(pickle.dumps(str(error)))


def _walk_copy(copy: Path, budget: int, files: list[str], layers: list[Path]) -> list[Observation]:
    settings = [params for layer in layers for params in _settings_in(layer / "lab.toml")]
    # A file that is named from the working folder would not be found in a browser either.
    with chdir(copy.parent):
        lab = LabPackage(copy, files, shown_as=layers[0]).lab
        return walk(lab, variations(lab), budget) + walk(lab, settings, budget)


def _settings_in(file: Path) -> Iterator[JsonObject]:
    """The `params` of each entry in lab.toml.

    The file itself is checked later, once the model has passed its checks.
    """
    with suppress(StatelabError, tomllib.TOMLDecodeError):
        for entries in tomllib.loads(read_source(file)).values():
            for entry in entries if isinstance(entries, list) else ():
                if isinstance(entry, dict) and isinstance(entry.get("params"), dict):
                    yield entry["params"]


def _watch(time_limit: float, report: Path) -> None:
    """End the process if one call into the lab is still running after `time_limit` seconds."""
    call: FrameType | None = None
    since = time.process_time()
    while True:
        time.sleep(0.1)
        running = sys._current_frames()[main_thread().ident or 0]
        inside = [(frame, line) for frame, line in walk_stack(running) if is_in_lab(frame)]
        if not inside or inside[-1][0] is not call:
            call, since = inside[-1][0] if inside else None, time.process_time()
        elif time.process_time() - since > time_limit:
            cause = f"This was still running after {time_limit:g} seconds. Make its loop end."
            report.write_bytes(pickle.dumps(f"{place_in(*inside[0])}: {cause}"))
            os._exit(0)


if __name__ == "__main__":
    main()

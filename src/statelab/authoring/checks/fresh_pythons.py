"""Walk each added lab in several fresh Pythons, and see that they all agree.

Like a reader's browser, each has only the files that are published, and its own order for sets.
It is a process of its own, so it can also be stopped inside a loop that never ends.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from statelab.authoring.catalog import Catalog
from statelab.authoring.checks.walk import BUDGET, Observation
from statelab.authoring.mistakes import mistake_at
from statelab.core.errors import ModelError
from statelab.core.jsontext import JsonObject
from statelab.core.lab import AnyLab
from statelab.core.words import listing, shorten

#: A set of two names has the same order under two seeds half of the time, so two seeds are too few.
HASH_SEEDS = (1, 2, 3, 4)
#: The seconds of computing after which one call to a lab is taken to be stuck.
TIME_LIMIT = 5.0


def check_runs(catalog: Catalog) -> None:
    with TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        for lab_id, package in catalog.added.items():
            for path, content in package.contents().items():
                Path(scratch, lab_id, path).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, lab_id, path).write_bytes(content)
        labs = {
            lab_id: {"files": package.files, "layers": catalog.layers(lab_id)}
            for lab_id, package in catalog.added.items()
        }
        job = {"scratch": scratch, "labs": labs, "time_limit": TIME_LIMIT, "budget": BUDGET}
        first, *others = pool.map(partial(_answers, job), HASH_SEEDS)
    for lab_id, other in product(catalog.added, others):
        _compare(catalog.lab(lab_id), first[lab_id], other[lab_id])


def _answers(job: JsonObject, seed: int) -> dict[str, list[Observation]]:
    report = Path(job["scratch"], f"{seed}.pickle")
    ended = subprocess.run(
        [sys.executable, "-P", "-m", f"{__package__}.walker"],
        input=pickle.dumps(job | {"report": report}),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONHASHSEED": str(seed), "PYTHONUTF8": "1"},
        check=False,
    )
    if not report.exists():
        said = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = said or f"exit status {ended.returncode}"
        raise ModelError(f"Python stopped while it checked {listing(job['labs'])}: {cause}")
    found: dict[str, list[Observation]] | str = pickle.loads(report.read_bytes())
    if isinstance(found, str):
        raise ModelError(found)
    return found


def _compare(
    lab: type[AnyLab], first: Sequence[Observation], second: Sequence[Observation]
) -> None:
    for one, other in zip(first, second, strict=False):
        if one != other:
            values = _where_they_part(one.value, other.value)
            raise mistake_at(
                lab,
                one.method,
                f"{one.method} gave {values[0]} in one Python and {values[1]} in another. "
                "It, or a step before it, depends on the order of a set or on hash(). "
                f"Use sorted(…) on every set that you go through. (Seen in: {one.where})",
            )


def _where_they_part(*texts: str) -> list[str]:
    same = next((n for n, pair in enumerate(zip(*texts, strict=False)) if pair[0] != pair[1]), 0)
    return [shorten(text if same < 40 else f"…{text[same - 20 :]}", 80) for text in texts]

"""Programs that were written against the release still run, and give the same data."""

import json
import subprocess
import sys

from tests.released.frozen import FIXTURES, changes, rows


def run(*arguments):
    done = subprocess.run([sys.executable, "-B", *arguments], cwd=FIXTURES, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()
    return done.stdout.decode()


def test_a_program_that_uses_every_documented_name_prints_the_same():
    printed = dict(map(json.loads, run("program.py").splitlines()))
    assert changes(dict(rows("program-output.jsonl")), printed) == []


def test_an_authors_own_tests_still_pass():
    options = ["-p", "no:cacheprovider", "-p", "no:hypothesispytest", "--noconftest", "-v"]
    assert "10 passed" in run("-m", "pytest", *options, "labs/last-seat", "labs/sent-twice")

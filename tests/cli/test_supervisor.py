"""A program's command has a process of its own, which keeps it within its limits."""

import os
import subprocess
import sys

import pytest

from tests.programs.test_plain_asyncio import script

HANGS = {
    "in C": "sum(range(10**15))",
    "blocked": "__import__('threading').Event().wait()",
}


def start(folder, main, **settings):
    folder.mkdir(exist_ok=True)
    (folder / "café.py").write_text(script(main))
    command = [sys.executable, "-m", "statelab", "check", "café.py"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.Popen(command, cwd=folder, env=os.environ | settings, **pipes)


def test_a_call_that_never_returns_is_named_at_its_line(tmp_path):
    # Each waits out the whole limit, so they wait together.
    for command in [start(tmp_path / name, main) for name, main in HANGS.items()]:
        said, _ = command.communicate()
        assert said.startswith("statelab: café.py, line 4: Your code was stopped after 10 seconds")
        assert command.returncode == 2


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
def test_memory_is_limited(tmp_path):
    said, _ = start(tmp_path, "data = bytearray(600 << 20)").communicate()
    assert (
        said == "statelab: café.py, line 4: Your code ran out of memory. A check may use 512 MB.\n"
    )


def test_neither_optimising_nor_hashes_change_a_verdict(tmp_path):
    main = "assert hash('a') == 1, str(hash('a'))"
    one, other = (
        start(tmp_path, main, PYTHONHASHSEED=seed, PYTHONOPTIMIZE=seed).communicate()[0]
        for seed in "12"
    )
    assert one == other
    assert "The only schedule fails" in one

"""Follow docs/authoring.md as its reader would."""

import re
import runpy
import shlex
import shutil
from inspect import get_annotations, isfunction, signature

import pytest

from statelab import Lab, Move, ProgramStep, setting
from statelab.course.content import Content, Design, Experiment
from tests.authoring.folders import EXAMPLE

DOCS = EXAMPLE.parents[1] / "docs"
GUIDE = (DOCS / "authoring.md").read_text("utf-8")
#: Members of `Lab` that only statelab's own programs define. The manual makes no promise of them.
INTERNAL = {"code_shown", "labels", "own_search", "program_text", "untouched", "whole_run"}


@pytest.mark.thorough
@pytest.mark.usefixtures("one_python")
def test_its_commands_and_its_test_work(statelab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLE, "lease")
    sessions = re.findall(r"(?m)^\$ statelab (.*)\n(.*)", GUIDE)
    assert sessions
    for command, line in sessions:
        status, printed, _ = statelab(*shlex.split(command))
        assert status == 0
        assert line in printed.splitlines()
    test = tmp_path / "lease" / "test_lease.py"
    test.write_text(re.search(r'(?s)title="test_lease.py"\n(.*?)```', GUIDE)[1], "utf-8")
    runpy.run_path(test)["test_fencing_reads_too_never_loses_a_write"]()


def test_the_reference_leaves_nothing_out():
    methods = [name for name, member in vars(Lab).items() if isfunction(member)]
    keys = [name for table in (Content, Experiment, Design) for name in table.model_fields]
    names = {*methods, *get_annotations(Lab), *signature(setting).parameters, *keys}
    names |= {*signature(Move).parameters, *get_annotations(ProgramStep)} - {"move"}
    pages = [(DOCS / f"{name}.md").read_text("utf-8") for name in ("challenges", "exploring")]
    mentioned = set(
        re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", GUIDE + "".join(pages))))
    )
    assert names - mentioned == INTERNAL


def test_the_example_uses_only_the_public_api():
    for file in EXAMPLE.glob("*.py"):
        assert not re.search(r"(from|import) statelab\.", file.read_text("utf-8"))

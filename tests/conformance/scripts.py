"""Checking the scripts in programs/, which import the labs' framework code as it stands."""

import os
import sys
from textwrap import indent
from types import SimpleNamespace
from unittest.mock import patch

import statelab
from statelab.programs.loading import load_program
from tests.conformance.lesson_code import HERE, ROOT

FOLDER = HERE / "programs"
LESSON_CODE = [str(folder) for folder in ROOT.glob("labs/*/code")]


def check(script, keep="None", **settings):
    """The check of every schedule, and the value of `keep` at the end of each run.

    A script reads its settings from environment variables.
    """
    path, kept = FOLDER / f"{script}.py", []
    text = f"import results\ntry:\n{indent(path.read_text('utf-8'), '    ')}"
    text += f"finally:\n    results.keep({keep})\n"
    sys.modules["results"] = SimpleNamespace(keep=kept.append)
    variables = {name.upper(): value for name, value in settings.items()}
    with patch.dict(os.environ, variables), patch.object(sys, "path", [*LESSON_CODE, *sys.path]):
        return statelab.explore(load_program(text, str(path), folder=FOLDER)), kept


def verdicts(script, **settings):
    """A script that stands for a lab ends by asserting on `verdict`, which is the lab's word."""
    found, _ = check(script, **settings)
    assert found.complete
    return {ending.metrics.get("verdict", ending.verdict) for ending in found.outcomes}

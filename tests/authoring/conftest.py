import sys

import pytest

from statelab.authoring.checks import fresh_pythons
from statelab.cli import main


@pytest.fixture
def one_python(monkeypatch):
    """Quicker, where the order of a set is not the point."""
    monkeypatch.setattr(fresh_pythons, "HASH_SEEDS", (1,))


@pytest.fixture
def statelab(monkeypatch, capsys):
    """Runs a command, and gives its exit status, its output and its complaint."""

    def call(*words):
        monkeypatch.setattr(sys, "argv", ["statelab", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return call

import sys
from subprocess import CompletedProcess

import pytest

from statelab.cli import main


@pytest.fixture
def command(monkeypatch, capfdbinary):
    """Runs `statelab` in this process, which is far quicker than starting a Python."""

    def call(*words, **environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(sys, "argv", ["statelab", *words])
        with pytest.raises(SystemExit) as stopped:
            main()
        return CompletedProcess(words, stopped.value.code or 0, *capfdbinary.readouterr())

    return call

"""A path that ends in .py stands for a lab."""

import sys
from pathlib import Path

from statelab.authoring.files import read_source
from statelab.core.params import Params
from statelab.programs.lab import Program
from statelab.programs.loading import load_program
from statelab.programs.runtime.printing import Output


def is_program_file(name: str) -> bool:
    return name.lower().endswith(".py")


def open_program(name: str) -> type[Program[Params]]:
    """Load a program. What it prints goes to standard error, apart from the command's output."""
    path = Path(name).expanduser()
    text = read_source(path)
    errors = sys.stderr
    output = Output(lambda printed: print(printed, end="", file=errors))
    return load_program(text, name, output, path.resolve().parent)

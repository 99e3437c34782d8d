"""The built-in labs, compiled, in the archive that statelab.authoring.archives reads."""

import re

from bundler.archives import Files, read_folder
from bundler.pyodide import Compiled, compile_files
from bundler.tools import ROOT


def lab_files() -> Files:
    """All of labs/ but its tests, and what tools leave behind."""
    files = read_folder(ROOT / "labs").items()
    unwanted = ("test_", "conftest.", "__pycache__", ".")
    return {
        path: data
        for path, data in files
        if not any(part.startswith(unwanted) for part in path.split("/"))
    }


def compile_labs() -> Compiled:
    """Their modules and data. What is in code/ is only shown by a lesson."""
    wanted = re.compile(r"course\.toml|[^/]+/(data/.*|(?!code/).*\.py)")
    sources = {path: data for path, data in lab_files().items() if wanted.fullmatch(path)}
    return compile_files("labs", sources, strip=False)

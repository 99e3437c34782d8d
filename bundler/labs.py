"""The built-in labs, compiled, in the archives that statelab.authoring.archives reads."""

import re

from bundler.archives import Files, pack, read_folder, unpack
from bundler.pyodide import Compiled, compile_files
from bundler.tools import ROOT


def lab_files() -> Files:
    """The files of labs/, without tests and without the files that tools leave behind."""
    files = read_folder(ROOT / "labs").items()
    unwanted = ("test_", "conftest.", "__pycache__", ".")
    return {
        path: data
        for path, data in files
        if not any(part.startswith(unwanted) for part in path.split("/"))
    }


def compile_labs() -> Compiled:
    """Compile the labs' modules and add their data.

    Only a lesson shows code/, and challenges/ holds solutions, so both are left out.
    """
    wanted = re.compile(r"[^/]+/(data/.*|(?!code/|challenges/).*\.py)")
    sources = {path: data for path, data in lab_files().items() if wanted.fullmatch(path)}
    return compile_files("labs", sources, strip=False)


def archive_of_each(labs: Compiled) -> Files:
    """The archive of each lab, by the lab's id."""
    folders: dict[str, Files] = {}
    compiled = unpack(labs.archive)
    # A page shows the code of a program's actors.
    shown = {
        path: data
        for path, data in lab_files().items()
        if f"{path}c" in compiled and b"async def" in data
    }
    for path, data in (compiled | shown).items():
        lab, _, inside = path.partition("/")
        folders.setdefault(lab, {})[inside] = data
    return {lab: pack(files) for lab, files in folders.items()}

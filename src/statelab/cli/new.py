"""`statelab new`"""

import json
import os
import re
import shlex
import subprocess
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from statelab.authoring.catalog import BUILT_IN
from statelab.authoring.declarations import PAGES
from statelab.authoring.files import read_source
from statelab.cli.terminal import plain, say
from statelab.core.errors import StatelabError
from statelab.core.parsing import match_name
from statelab.core.words import listing
from statelab.course.content import content_of
from statelab.site.atomic import write_atomically

STARTER = Path(__file__).with_name("starter")

Folder = Annotated[
    Path, typer.Argument(metavar="DIR", help="The lab is named after it. Nothing is overwritten.")
]


def new(folder: Folder) -> None:
    """Write a small working lab to start from. Given a built-in lab's name, copy its lesson."""
    folder = folder.expanduser()
    name = folder.resolve().name
    if built_in := match_name(name, BUILT_IN):
        files = _overlay(built_in)
        made = f"which reword the built-in lab {built_in}"
    else:
        lab_id = _id_for(name)
        files = _lab(lab_id, _title_for(name))
        made = f"which make the lab {lab_id}"
    _write(files, folder)
    say(f"Wrote {listing(files)} to {folder}, {made}. To see it:")
    say(f"  statelab serve --lab {_as_argument(folder)}")


def _id_for(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    lab_id = re.sub(r"[^a-z0-9_]+", "-", unaccented)[:50].strip("-_") or "my-lab"
    return f"{lab_id}-lab" if match_name(lab_id, [*PAGES, *BUILT_IN]) else lab_id


def _title_for(name: str) -> str:
    words = plain(" ".join(re.sub("[-_]", " ", name).split())).plain or "My lab"
    return words[0].upper() + words[1:]


def _lab(lab_id: str, title: str) -> dict[str, str]:
    # pytest cannot collect two test files of one name, so each lab's test file has its own name.
    test = f"test_{lab_id.replace('-', '_')}.py"
    templates = {name: name for name in ("model.py", "lab.toml", "lesson.md")} | {test: "test.py"}
    return {name: _fill(template, lab_id, title) for name, template in templates.items()}


def _overlay(lab_id: str) -> dict[str, str]:
    return {
        "lab.toml": _fill("overlay.toml", lab_id, content_of(BUILT_IN, lab_id).title),
        "lesson.md": read_source(BUILT_IN.packages[lab_id].folder / "lesson.md"),
    }


def _fill(template: str, lab_id: str, title: str) -> str:
    text = read_source(STARTER / f"{template}.tmpl")
    return Template(text).substitute(id=lab_id, title=json.dumps(title, ensure_ascii=False))


def _write(files: Mapping[str, str], folder: Path) -> None:
    contents = {folder / name: text.encode() for name, text in files.items()}
    missing = [file for file in contents if not os.path.lexists(file)]
    # Files that an interrupted `new` has already written do not stop this one from finishing.
    if in_the_way := [
        file.name
        for file, content in contents.items()
        if file not in missing and not (missing and file.is_file() and file.read_bytes() == content)
    ]:
        raise StatelabError(
            f"{folder} already has {listing(in_the_way)}. Nothing was changed. Name another folder."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file in missing:
            write_atomically(file, contents[file])
    except OSError as error:
        raise StatelabError(
            f"Cannot write {error.filename or folder}: {error.strerror}. Name another folder."
        ) from None


def _as_argument(folder: Path) -> str:
    return subprocess.list2cmdline([folder]) if os.name == "nt" else shlex.quote(str(folder))

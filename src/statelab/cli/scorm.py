"""`statelab scorm`"""

from pathlib import Path
from typing import Annotated
from zipfile import ZipFile, is_zipfile

import typer

from statelab.cli.options import CourseFile, LabFolders
from statelab.cli.terminal import say
from statelab.core.errors import StatelabError
from statelab.core.words import counted
from statelab.site.atomic import write_atomically

Out = Annotated[Path, typer.Argument(metavar="OUT.zip", help="A new file, or an earlier package.")]


def scorm(out: Out, folders: LabFolders = None, course: CourseFile = None) -> None:
    """Write a SCORM 1.2 package. It reports marks to a course system such as Moodle."""
    # Imported here so that the other commands start without the templates and Markdown.
    from statelab.course.outline import open_course
    from statelab.site.pages.launch import LAUNCH
    from statelab.site.scorm import scorm_zip
    from statelab.site.site import Site

    file = out.expanduser()
    if file.suffix.lower() != ".zip":
        raise StatelabError(
            f"{out} does not end in .zip. Write, for example, "
            "`statelab scorm course.zip --course course.toml`."
        )
    if file.exists() and file.stat().st_size and LAUNCH not in _names_in(file):
        raise StatelabError(f"{out} is not a package that statelab wrote. Name another file.")
    site = Site(*open_course(course, folders), is_package=True)
    package = scorm_zip(site)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, package)
    contents = (
        f"{counted(len(site.contents), 'lab')}, {counted(len(site.marked), 'marked challenge')}"
    )
    say(f"Wrote {out} ({len(package) / 1e6:.0f} MB): {contents}. Upload it as a SCORM package.")


def _names_in(file: Path) -> list[str]:
    if not is_zipfile(file):
        return []
    with ZipFile(file) as archive:
        return archive.namelist()

"""`statelab build`"""

from pathlib import Path
from typing import Annotated

import typer

from statelab.cli.options import CourseFile, LabFolders
from statelab.cli.terminal import say

OutDir = Annotated[
    Path, typer.Argument(metavar="OUT_DIR", help="A new or empty folder, or an earlier build.")
]


def build(out_dir: OutDir, folders: LabFolders = None, course: CourseFile = None) -> None:
    """Write the static site."""
    # Imported here so that the other commands start without the templates and Markdown.
    from statelab.course.outline import open_course
    from statelab.site.build import build_site
    from statelab.site.output import write_site

    files = build_site(*open_course(course, folders))
    write_site(files, out_dir.expanduser())
    megabytes = sum(map(len, files.values())) / 1e6
    say(
        f"Wrote {len(files)} files ({megabytes:.0f} MB) to {out_dir}. Any static host can serve it."
    )

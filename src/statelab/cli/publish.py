"""`statelab serve`, `build` and `scorm`: the three ways to hand the site to learners.

Each imports the site's modules only when it runs, so that the other commands start without the
templates and Markdown.
"""

import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated
from zipfile import ZipFile, is_zipfile

import typer

from statelab.cli.options import CourseFile, LabFolders
from statelab.cli.terminal import complain, say
from statelab.core.errors import StatelabError
from statelab.core.words import counted
from statelab.site.atomic import write_atomically

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
Open = Annotated[bool, typer.Option("--open/--no-open", help="Open the site in a browser.")]
OutDir = Annotated[
    Path, typer.Argument(metavar="OUT_DIR", help="A new or empty folder, or an earlier build.")
]
Out = Annotated[Path, typer.Argument(metavar="OUT.zip", help="A new file, or an earlier package.")]


def serve(
    port: Port = 8000,
    open_browser: Open = True,
    folders: LabFolders = None,
    course: CourseFile = None,
) -> None:
    """Build the site and serve it on this computer. It is built again when a lab's file changes."""
    from statelab.course.outline import open_course
    from statelab.site.build import build_site
    from statelab.site.live import rebuilds, reloading
    from statelab.site.server import SiteServer

    with SiteServer(port) as server, suppress(KeyboardInterrupt):
        first = build_site(*open_course(course, folders))
        server.files = reloading(first)
        Thread(target=server.serve_forever, daemon=True).start()
        say(f"statelab is at {server.url} (Ctrl-C stops it)")
        if open_browser:
            # A text-mode browser would block until it was closed.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        for site, error in rebuilds(first, folders or (), course):
            before, server.files = server.files, reloading(site, error)
            if server.files == before:
                continue
            if error:
                complain(error)
            else:
                say("Built again.")


def build(out_dir: OutDir, folders: LabFolders = None, course: CourseFile = None) -> None:
    """Write the static site."""
    from statelab.course.outline import open_course
    from statelab.site.build import build_site
    from statelab.site.output import write_site

    files = build_site(*open_course(course, folders))
    write_site(files, out_dir.expanduser())
    megabytes = sum(map(len, files.values())) / 1e6
    say(
        f"Wrote {len(files)} files ({megabytes:.0f} MB) to {out_dir}. Any static host can serve it."
    )


def scorm(out: Out, folders: LabFolders = None, course: CourseFile = None) -> None:
    """Write a SCORM 1.2 package. It reports marks to a course system such as Moodle."""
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

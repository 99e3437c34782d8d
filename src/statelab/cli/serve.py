"""`statelab serve`"""

import webbrowser
from contextlib import suppress
from threading import Thread
from typing import Annotated

import typer

from statelab.cli.options import CourseFile, LabFolders
from statelab.cli.terminal import complain, say

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
Open = Annotated[bool, typer.Option("--open/--no-open", help="Open the site in a browser.")]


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

"""Keep a served site in step with the folders that it is built from."""

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from watchfiles import watch

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER
from statelab.core.errors import StatelabError
from statelab.course.outline import sources_of
from statelab.site.templating import TEMPLATES

Files = Mapping[str, bytes]

#: The seconds after which a build is taken to be stuck.
TIME_LIMIT = 120


def reloading(site: Files, error: str | None = None) -> Files:
    """The site, with pages that load again when it changes, and show a failed build's error."""
    pages = {path: content for path, content in site.items() if path.endswith(".html")}
    # A page names its assets by their content, so the pages stand for the whole site.
    build = sha256(b"".join(pages[path] for path in sorted(pages))).hexdigest()
    script = f'<script src="/reload.js" data-build="{build}"></script></body>'.encode()
    return {
        **site,
        **{path: script.join(page.rsplit(b"</body>", 1)) for path, page in pages.items()},
        "reload.js": (TEMPLATES / "reload.js").read_bytes(),
        "reload.json": json.dumps({"build": build, "error": error}).encode(),
    }


def rebuilds(
    site: Files, added: Sequence[Path], course: Path | None = None
) -> Iterator[tuple[Files, str | None]]:
    """After each edit, the last site that could be built, and the error if this one could not."""
    folders = [folder.expanduser() for folder in added]
    for changes in _edits([LABS_FOLDER, *folders], course and course.expanduser()):
        code = [Path(path) for path in changes if path.endswith(".py")]
        # The browser has a built-in lab as it was compiled. An edited one must be added.
        for lab in BUILT_IN.packages.values():
            if lab.folder not in folders and any(lab.folder in path.parents for path in code):
                folders.append(lab.folder)
        try:
            site, problem = _build(folders, course), None
        except StatelabError as error:
            problem = str(error)
        yield site, problem


def _edits(folders: Sequence[Path], course: Path | None) -> Iterator[list[str]]:
    """The paths that changed. A course's files are polled, since their folder may be huge."""
    known = _times_of(course)
    while True:
        watched = [path for path in (*folders, *known) if path.is_dir()]
        for changes in watch(*watched, yield_on_timeout=True, rust_timeout=500):
            before, known = known, _times_of(course)
            if changes or known != before:
                yield [path for _, path in changes]
            if known.keys() != before.keys():
                break


def _times_of(course: Path | None) -> dict[Path, float]:
    """When each source of a course changed. If its file has a mistake, the build reports that."""
    sources = [course] if course else []
    with suppress(StatelabError):
        sources += sources_of(course) if course else []
    with suppress(OSError):
        return {path: path.stat().st_mtime for path in sources if path.exists()}
    return {}


def _build(folders: Sequence[Path], course: Path | None) -> Files:
    """Build in a new process, which imports every lab afresh and may safely crash."""
    with TemporaryDirectory() as out:
        command = [sys.executable, "-P", "-m", "statelab", "build", out]
        command += [f"--lab={folder}" for folder in folders]
        command += [f"--course={course}"] if course else []
        try:
            ended = subprocess.run(command, capture_output=True, timeout=TIME_LIMIT, check=False)
        except subprocess.TimeoutExpired:
            raise StatelabError(
                f"The build was still running after {TIME_LIMIT} seconds."
            ) from None
        if ended.returncode:
            said = ended.stderr.decode(errors="replace").rpartition("statelab: ")[2].strip()
            raise StatelabError(said or f"The build ended with exit status {ended.returncode}.")
        files = (file for file in Path(out).rglob("*") if file.is_file())
        return {file.relative_to(out).as_posix(): file.read_bytes() for file in files}

"""Keep a served site in step with the folders that it is built from."""

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from watchfiles import watch

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER
from statelab.core.errors import StatelabError
from statelab.site.site import TEMPLATES

Files = Mapping[str, bytes]

#: The seconds after which a build is taken to be stuck.
PATIENCE = 120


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


def rebuilds(site: Files, added: Sequence[Path]) -> Iterator[tuple[Files, str | None]]:
    """After each edit, the last site that could be built, and the error if this one could not."""
    folders = [folder.expanduser() for folder in added]
    for changes in watch(LABS_FOLDER, *folders):
        code = [Path(path) for _, path in changes if path.endswith(".py")]
        # The browser has a built-in lab as it was compiled. An edited one must be added.
        for lab in BUILT_IN.packages.values():
            if lab.folder not in folders and any(lab.folder in path.parents for path in code):
                folders.append(lab.folder)
        try:
            site, problem = _build(folders), None
        except StatelabError as error:
            problem = str(error)
        yield site, problem


def _build(folders: Sequence[Path]) -> Files:
    """In a new process, which imports every lab afresh, and which an edit is free to break."""
    with TemporaryDirectory() as out:
        command = [sys.executable, "-P", "-m", "statelab", "build", out]
        command += [f"--lab={folder}" for folder in folders]
        try:
            ended = subprocess.run(command, capture_output=True, timeout=PATIENCE, check=False)
        except subprocess.TimeoutExpired:
            raise StatelabError(f"The build was still running after {PATIENCE} seconds.") from None
        if ended.returncode:
            said = ended.stderr.decode(errors="replace").rpartition("statelab: ")[2].strip()
            raise StatelabError(said or f"The build ended with exit status {ended.returncode}.")
        files = (file for file in Path(out).rglob("*") if file.is_file())
        return {file.relative_to(out).as_posix(): file.read_bytes() for file in files}

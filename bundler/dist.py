"""Builds the files to give to an instructor, in dist/: a wheel, the site and a SCORM package."""

import sys
import tempfile
from pathlib import Path

from bundler.archives import pack, read_folder
from bundler.cache import write_whole
from bundler.tools import ROOT, VERSION, run


def build_wheel(folder: Path) -> Path:
    """Build with this environment's hatchling, which also brings the assets up to date."""
    pip = (sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation")
    run(*pip, "--wheel-dir", folder, ROOT, doing="build the wheel")
    return folder / f"statelab-{VERSION}-py3-none-any.whl"


def build_site_zip(folder: Path) -> Path:
    """index.html is at the top of the zip, where hosts that accept one expect it."""
    path = folder / f"statelab-{VERSION}-site.zip"
    with tempfile.TemporaryDirectory() as site:
        run(sys.executable, "-m", "statelab", "build", site, doing="build the site")
        write_whole(path, pack(read_folder(Path(site))))
    return path


def build_scorm_package(folder: Path) -> Path:
    path = folder / f"statelab-{VERSION}-scorm.zip"
    run(sys.executable, "-m", "statelab", "scorm", path, doing="build the SCORM package")
    return path


if __name__ == "__main__":
    for build in (build_wheel, build_site_zip, build_scorm_package):
        built = build(ROOT / "dist")
        print(f"{built.relative_to(ROOT)}  {built.stat().st_size / 1e6:.1f} MB")

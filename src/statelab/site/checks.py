"""The checks of each added lab, against the Python that this site gives a browser."""

from os import PathLike
from pathlib import Path

from statelab.authoring.catalog import Catalog
from statelab.authoring.checks.code import check_code
from statelab.authoring.checks.fresh_pythons import check_runs
from statelab.authoring.folders import open_catalog
from statelab.core.errors import StatelabError
from statelab.core.lab import AnyLab
from statelab.course.content import content_of
from statelab.site.manifest import Manifest


def check_added_labs(catalog: Catalog) -> None:
    if catalog.added:
        browser_files = Manifest.load().runtimes["full"].python_files()
        for package in catalog.added.values():
            check_code(package, browser_files)
        check_runs(catalog)


def open_checked(folder: str | PathLike[str]) -> type[AnyLab]:
    catalog = open_catalog([Path(folder)])
    if not catalog.added:
        raise StatelabError(f"{folder} has no model.py. To run a built-in lab, give its id.")
    check_added_labs(catalog)
    (lab_id,) = catalog.added
    content_of(catalog, lab_id)  # Reading lab.toml checks it.
    return catalog[lab_id]

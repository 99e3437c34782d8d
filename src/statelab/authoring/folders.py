"""What `--lab DIR` adds to a course. With a model.py it is a new lab; without, it rewords one."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from statelab.authoring.catalog import BUILT_IN, Catalog
from statelab.authoring.mistakes import mistake_at
from statelab.authoring.package import LabPackage
from statelab.authoring.sources import lab_files
from statelab.core.errors import StatelabError
from statelab.core.parsing import match_name
from statelab.core.words import listing


def open_catalog(added: Iterable[Path] | None = None) -> Catalog:
    """The built-in labs, with the folders that `--lab` names."""
    catalog = BUILT_IN
    folders = {folder.resolve(): folder for folder in map(_existing, added or ())}.values()
    # Models go first, so that an added lab can be reworded whatever the order of the options.
    for folder in filter(_has_model, folders):
        catalog = _with_lab(catalog, folder)
    for folder in filterfalse(_has_model, folders):
        catalog = _with_overlay(catalog, folder)
    return catalog


def _existing(typed: Path) -> Path:
    folder = typed.expanduser()
    if folder.is_dir():
        return folder
    if folder.exists():
        raise StatelabError(f"{folder} is a file. Name the lab's folder: {folder.parent}")
    raise StatelabError(f"There is no folder {folder}. Check the path, or run `statelab new`.")


def _has_model(folder: Path) -> bool:
    return (folder / "model.py").is_file()


def _with_lab(catalog: Catalog, folder: Path) -> Catalog:
    package = LabPackage(folder, lab_files(folder))
    lab = package.lab
    if taken := match_name(lab.id, catalog.added):
        other = catalog.packages[taken].folder
        raise mistake_at(lab, "id", f"The lab in {other} has this id too. Choose another id.")
    # An added lab replaces a built-in lab that has the same id, so a new built-in lab breaks
    # nobody's folder.
    replaced = match_name(lab.id, catalog.packages)
    packages = {lab.id if name == replaced else name: p for name, p in catalog.packages.items()}
    return replace(catalog, packages=packages | {lab.id: package})


def _with_overlay(catalog: Catalog, folder: Path) -> Catalog:
    lab_id = match_name(folder.resolve().name, catalog.packages)
    if lab_id is None:
        inside = sorted(str(model.parent) for model in folder.glob("*/model.py"))
        raise StatelabError(
            f"{folder} has no model.py. Did you mean {listing(inside[:3], 'or')}?"
            if inside
            else f"{folder} has no model.py. Add one, or, to reword a lab, name the folder "
            f"{listing(catalog.packages, 'or')}."
        )
    if not any((folder / name).is_file() for name in ("lab.toml", "lesson.md", "glossary.md")):
        raise StatelabError(f"{folder} changes nothing in {lab_id}. Add a lesson.md or a lab.toml.")
    overlays = [*catalog.overlays.get(lab_id, ()), folder]
    return replace(catalog, overlays={**catalog.overlays, lab_id: overlays})

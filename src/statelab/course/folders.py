"""What `--lab DIR` adds to a course. With a model.py it is a new lab; without, it rewords one."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from statelab.core.errors import StatelabError
from statelab.core.parsing import match_name
from statelab.core.words import listing
from statelab.course import Course
from statelab.course.added.blame import mistake
from statelab.course.added.package import LabPackage
from statelab.course.added.sources import lab_files


def add_folders(course: Course, typed: Iterable[Path]) -> Course:
    folders = {folder.resolve(): folder for folder in map(_existing, typed)}.values()
    # Models go first, so that an added lab can be reworded whatever the order of the options.
    for folder in sorted(folders, key=lambda folder: not _has_model(folder)):
        course = _with_lab(course, folder) if _has_model(folder) else _with_overlay(course, folder)
    return course


def _existing(typed: Path) -> Path:
    folder = typed.expanduser()
    if folder.is_dir():
        return folder
    if folder.exists():
        raise StatelabError(f"{folder} is a file. Name the lab's folder: {folder.parent}")
    raise StatelabError(f"There is no folder {folder}. Check the path, or run `statelab new`.")


def _has_model(folder: Path) -> bool:
    return (folder / "model.py").is_file()


def _with_lab(course: Course, folder: Path) -> Course:
    package = LabPackage(folder, lab_files(folder))
    lab = package.lab()
    if taken := match_name(lab.id, course.folders):
        fix = "Choose another id."
        if taken in course.added:
            raise mistake(lab, "id", f"The lab in {course.folders[taken]} has this id too. {fix}")
        fix += f" To reword that lab, use a folder named {taken} with no model.py."
        raise mistake(lab, "id", f"A built-in lab has the id {taken}. {fix}")
    return replace(
        course,
        catalog=course.catalog.with_lab(lab.id, package.name, package.lab),
        folders={**course.folders, lab.id: folder},
        added={**course.added, lab.id: package},
    )


def _with_overlay(course: Course, folder: Path) -> Course:
    lab_id = match_name(folder.resolve().name, course.folders)
    if lab_id is None:
        inside = sorted(str(model.parent) for model in folder.glob("*/model.py"))
        raise StatelabError(
            f"{folder} has no model.py. Did you mean {listing(inside[:3], 'or')}?"
            if inside
            else f"{folder} has no model.py. Add one, or, to reword a lab, name the folder "
            f"{listing(course.folders, 'or')}."
        )
    if not any((folder / name).is_file() for name in ("lab.toml", "lesson.md")):
        raise StatelabError(f"{folder} changes nothing in {lab_id}. Add a lesson.md or a lab.toml.")
    overlays = [*course.overlays.get(lab_id, ()), folder]
    return replace(course, overlays={**course.overlays, lab_id: overlays})

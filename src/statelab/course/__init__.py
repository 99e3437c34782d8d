"""What a teacher edits: lessons, guided experiments and challenges, and the labs they belong to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER, Catalog

if TYPE_CHECKING:
    from statelab.course.content import Content


@dataclass(frozen=True)
class Course:
    catalog: Catalog

    def content(self, lab_id: str) -> "Content":
        from statelab.course.content import read_content

        lab = self.catalog.lab(lab_id)
        own, *overlays = self.catalog.layers(lab_id)
        content = read_content(own, lab)
        for overlay in overlays:
            content = read_content(overlay, lab, base=content)
        return content

    def glossaries(self) -> list[Path]:
        """A later file's term wins. A replaced lab's terms stay, since other lessons use them."""
        folders = [LABS_FOLDER, *(package.folder for package in BUILT_IN.packages.values())]
        folders += [package.folder for package in self.catalog.added.values()]
        folders += [overlay for overlays in self.catalog.overlays.values() for overlay in overlays]
        return [file for folder in folders if (file := folder / "glossary.md").is_file()]


def open_course(added: Sequence[Path] | None = None) -> Course:
    """The built-in labs, with the folders that `--lab` names."""
    from statelab.authoring.folders import add_folders

    return Course(add_folders(BUILT_IN, added or ()))

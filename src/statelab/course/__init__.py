"""What a teacher edits: lessons, guided experiments and challenges, and the labs they belong to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from statelab.authoring.catalog import BUILT_IN, Catalog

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


def open_course(added: Sequence[Path] | None = None, built_in: Catalog = BUILT_IN) -> Course:
    """The built-in labs, with the folders that `--lab` names."""
    from statelab.authoring.folders import add_folders

    return Course(add_folders(built_in, added or ()))

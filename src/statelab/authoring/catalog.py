"""The labs that can be named, and where the built-in ones are found."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from statelab.authoring.archives import SiteLabs
from statelab.authoring.package import LabPackage
from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.lab import AnyLab
from statelab.core.parsing import match_name

if TYPE_CHECKING:  # Running a lab needs no drawing, and should not wait for it.
    from statelab.draw.view import View

_IN_WHEEL = Path(__file__).with_name("labs")
#: A checkout has the labs at its root, where authors look.
LABS_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "labs"


@dataclass(frozen=True)
class Catalog(Mapping[str, type[AnyLab]]):
    """Labs by id. None is imported until it is asked for."""

    packages: Mapping[str, LabPackage]
    #: Folders that change a lab's wording. A later folder overrides an earlier one.
    overlays: Mapping[str, Sequence[Path]] = field(default_factory=dict)

    def __getitem__(self, lab_id: str) -> type[AnyLab]:
        return self.packages[lab_id].lab

    def __iter__(self) -> Iterator[str]:
        return iter(self.packages)

    def __len__(self) -> int:
        return len(self.packages)

    @property
    def added(self) -> dict[str, LabPackage]:
        return {name: package for name, package in self.packages.items() if not package.built_in}

    def layers(self, lab_id: str) -> list[Path]:
        """A lab's own folder, then each that rewords it."""
        return [self.packages[lab_id].folder, *self.overlays.get(lab_id, ())]

    def glossaries(self) -> list[Path]:
        """The glossary files, of which a later one overrides an earlier one.

        A replaced lab's terms stay, since other lessons use them.
        """
        packages = [*BUILT_IN.packages.values(), *self.added.values()]
        folders = [LABS_FOLDER, *(package.folder for package in packages)]
        folders += [overlay for overlays in self.overlays.values() for overlay in overlays]
        return [file for folder in folders if (file := folder / "glossary.md").is_file()]

    def lab(self, typed: str, advice: str = "") -> type[AnyLab]:
        """The lab whose id someone typed. `advice` ends the refusal if there is none."""
        if name := match_name(str(typed), self):
            return self[name]
        hint = suggest(str(typed), self)
        raise StatelabError(f"There is no lab {quote(typed)}. {hint} {advice}".rstrip())

    def view(self, lab_id: str) -> type["View[Any]"]:
        """The lab's own view, or the general one if it has no view.py."""
        from statelab.draw.view import View

        package = self.packages.get(lab_id)  # A program has no package.
        return (package and package.find("view", View)) or View


def built_in_labs() -> Catalog:
    """The built-in labs, starting with those that course.toml names.

    In a browser, they are the labs of the site.
    """
    if sys.platform == "emscripten":
        return Catalog(SiteLabs())
    import tomllib  # A page starts faster without this import.

    course = (LABS_FOLDER / "course.toml").read_text("utf-8")
    folders = sorted(model.parent for model in LABS_FOLDER.glob("*/model.py"))
    found = {folder.name: _built_in(folder) for folder in folders}
    order = [name for part in tomllib.loads(course)["parts"] for name in part["labs"]]
    return Catalog({name: found[name] for name in order if name in found} | found)


def _built_in(folder: Path) -> LabPackage:
    files = (file.relative_to(folder).as_posix() for file in folder.rglob("*.py"))
    return LabPackage(folder, files, built_in=True)


BUILT_IN = built_in_labs()

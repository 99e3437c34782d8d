"""Labs on their way to a browser: a zip of folders, whose name starts with `labs.`."""

import marshal
import sys
from collections.abc import Mapping
from pathlib import Path
from types import CodeType, ModuleType
from zipfile import ZipFile

from statelab.authoring.package import LabPackage

_BYTECODE_HEADER = 16


def archive_files(packages: Mapping[str, LabPackage]) -> dict[str, bytes]:
    """What goes in the zip."""
    return {
        f"{lab_id}/{path}": content
        for lab_id, package in packages.items()
        for path, content in package.contents().items()
    }


def open_archives() -> list[ZipFile]:
    """The worker's archives of labs. The first has the built-in ones."""
    return [ZipFile(path) for path in sys.path if Path(path).name.startswith("labs.")]


def labs_in(archive: ZipFile) -> dict[str, LabPackage]:
    ids = dict.fromkeys(path.partition("/")[0] for path in archive.namelist() if "/" in path)
    return {lab_id: _PackedLab(archive, lab_id) for lab_id in ids}


class _PackedLab(LabPackage):
    """On first use it becomes a real folder, from which it can read its data."""

    def __init__(self, archive: ZipFile, lab_id: str) -> None:
        self._archive, self._id = archive, lab_id
        inside = (path.partition("/") for path in archive.namelist())
        files = [path for folder, _, path in inside if folder == lab_id]
        # Only the built-in labs are compiled before they are packed.
        built_in = "model.pyc" in files
        super().__init__(Path("/labs", lab_id), files, shown_as=Path(lab_id), built_in=built_in)

    def module(self, name: str) -> ModuleType:
        if not self.folder.exists():
            self.folder.mkdir(parents=True)
            wanted = [f"{self._id}/{path}" for path in self.files if not path.endswith(".pyc")]
            self._archive.extractall(self.folder.parent, wanted)
        return super().module(name)

    def code(self, path: str) -> CodeType:
        if not self.built_in:
            return super().code(path)
        code: CodeType = marshal.loads(self._archive.read(f"{self._id}/{path}")[_BYTECODE_HEADER:])
        return code

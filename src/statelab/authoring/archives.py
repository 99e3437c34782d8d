"""Labs as a browser downloads them: each lab is a zip of its folder."""

import marshal
from collections.abc import Iterator, Mapping
from importlib import import_module
from io import BytesIO
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any
from zipfile import ZipFile

from statelab.authoring.package import LabPackage
from statelab.core.errors import StatelabError

_BYTECODE_HEADER = 16


class SiteLabs(Mapping[str, LabPackage]):
    """A site's labs, in a browser. Each is downloaded when it is first asked for."""

    def __init__(self) -> None:
        self._downloaded: dict[str, LabPackage] = {}

    @property
    def _site(self) -> Any:
        return import_module("statelab_site")  # web/src/engine/labs.ts

    def __getitem__(self, lab_id: str) -> LabPackage:
        if lab_id not in self:
            raise KeyError(lab_id)
        if lab_id not in self._downloaded:
            fetched = self._site.fetch(lab_id)
            if isinstance(fetched, str):
                raise StatelabError(fetched)
            self._downloaded[lab_id] = _PackedLab(ZipFile(BytesIO(fetched.to_bytes())), lab_id)
        return self._downloaded[lab_id]

    def __contains__(self, lab_id: object) -> bool:
        return lab_id in list(self)

    def __iter__(self) -> Iterator[str]:
        return map(str, self._site.labs)

    def __len__(self) -> int:
        return len(self._site.labs)


class _PackedLab(LabPackage):
    """A zipped lab. On first use it is unpacked into a folder, so that it can read its data."""

    def __init__(self, archive: ZipFile, lab_id: str) -> None:
        self._archive, files = archive, archive.namelist()
        # Only the built-in labs are compiled before they are packed.
        built_in = "model.pyc" in files
        super().__init__(Path("/labs", lab_id), files, shown_as=Path(lab_id), built_in=built_in)

    def module(self, name: str) -> ModuleType:
        if not self.folder.exists():
            self.folder.mkdir(parents=True)
            wanted = [path for path in self.files if not path.endswith(".pyc")]
            self._archive.extractall(self.folder, wanted)
        return super().module(name)

    def code(self, path: str) -> CodeType:
        if not self.built_in:
            return super().code(path)
        code: CodeType = marshal.loads(self._archive.read(path)[_BYTECODE_HEADER:])
        return code

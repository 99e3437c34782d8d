"""The assets that the bundler built: scripts, styles and the browser's Python."""

import hashlib
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic import BaseModel, Field, ValidationError

from statelab.core.errors import StatelabError

ASSETS = Path(__file__).with_name("assets")

Flavour = Literal["lean", "full"]


class Download(BaseModel, frozen=True):
    """One file of a runtime."""

    name: str
    size: int
    #: Set when the file was made for one site, and so is not among the assets.
    content: bytes | None = Field(default=None, exclude=True, repr=False)

    @classmethod
    def zip_of(cls, stem: str, files: Mapping[str, bytes]) -> Self:
        buffer = BytesIO()
        with ZipFile(buffer, "w") as archive:
            for path, content in files.items():
                archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
        content = buffer.getvalue()
        name = f"{stem}.{hashlib.sha256(content).hexdigest()[:10]}.zip"
        return cls(name=name, size=len(content), content=content)

    def read(self) -> bytes:
        return (ASSETS / self.name).read_bytes() if self.content is None else self.content


class Runtime(BaseModel, frozen=True):
    """The files that start Python in a worker. web/src/engine/protocol.ts has the same fields."""

    worker: Download
    interpreter: Download
    wasm: Download
    stdlib: Download
    archives: tuple[Download, ...]
    extensions: dict[str, Download]
    #: The code of each lab, which is downloaded when it is first needed.
    labs: dict[str, Download]

    def describe(self) -> dict[str, Any]:
        """What a page gives to `new Engine`, once it has added `base`."""
        return self.model_dump(mode="json")

    def downloads(self) -> list[Download]:
        core = [self.worker, self.interpreter, self.wasm, self.stdlib]
        return [*core, *self.archives, *self.extensions.values(), *self.labs.values()]

    def python_files(self) -> list[str]:
        """The paths of all that can be imported. Only for a runtime whose archives are zips."""
        libraries = (self.stdlib, *self.archives)
        return [path for file in libraries for path in ZipFile(BytesIO(file.read())).namelist()]

    def with_labs(self, labs: Mapping[str, Download]) -> Self:
        return self.model_copy(update={"labs": dict(labs)})


class Manifest(BaseModel, frozen=True):
    #: The content-hashed file name of each logical name, such as `lab.js`.
    files: dict[str, str]
    runtimes: dict[Flavour, Runtime]

    @classmethod
    def load(cls) -> Self:
        try:
            return cls.model_validate_json((ASSETS / "manifest.json").read_bytes())
        except FileNotFoundError:
            raise _build_again("has no browser assets") from None
        except ValidationError:
            raise _build_again("has browser assets of another version") from None

    def path(self, logical: str) -> Path:
        if logical not in self.files:
            raise _build_again(f"has old browser assets, which lack {logical}")
        return ASSETS / self.files[logical]


def _build_again(problem: str) -> StatelabError:
    advice = "In a checkout, run `make assets`; otherwise install statelab again."
    return StatelabError(f"This copy of statelab {problem}. {advice}")

"""The assets being built, and the manifest that statelab.site.manifest reads."""

import json
from pathlib import Path, PurePosixPath
from typing import Any, TypedDict

from bundler.cache import digest, write_whole


class Download(TypedDict):
    name: str
    size: int


class Bundle:
    def __init__(self) -> None:
        #: The file name of each logical name, such as `lab.js`.
        self.files: dict[str, str] = {}
        #: What an `Engine` needs to start, by flavour.
        self.runtimes: dict[str, dict[str, Any]] = {}
        self._contents: dict[str, bytes] = {}
        self._notices: dict[str, str] = {}

    def add(self, logical: str, data: bytes, *, name: str | None = None) -> Download:
        """Add a file under a name made from its content.

        Give `name` only if that name already changes with the content.
        """
        path = PurePosixPath(logical)
        name = name or f"{path.stem.lstrip('_')}.{digest(data)[:10]}{path.suffix}"
        self.files[logical] = name
        self._contents[name] = data
        return {"name": name, "size": len(data)}

    def add_notice(self, title: str, text: str) -> None:
        """Record the licence of something that a site redistributes."""
        self._notices[title] = text.strip()

    def write(self, folder: Path) -> None:
        """Make the folder hold this bundle and nothing else."""
        self.add("licences.txt", self._notices_text().encode())
        for name, data in self._contents.items():
            if not (folder / name).exists():
                write_whole(folder / name, data)
        manifest = {"files": self.files, "runtimes": self.runtimes}
        write_whole(folder / "manifest.json", json.dumps(manifest, indent=2).encode())
        for path in folder.iterdir():
            if path.name not in {*self._contents, "manifest.json"}:
                path.unlink()

    def _notices_text(self) -> str:
        titles = sorted(self._notices, key=str.casefold)
        contents = "".join(f"- {title}\n" for title in titles)
        rule = "=" * 79
        notices = "".join(f"\n{rule}\n{t}\n{rule}\n\n{self._notices[t]}\n" for t in titles)
        return f"This site redistributes the following software.\n\n{contents}{notices}"

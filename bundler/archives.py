"""Zip files as dictionaries. Equal contents give equal bytes, and so equal names."""

import gzip
import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

Files = dict[str, bytes]


def pack(files: Mapping[str, bytes], compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, files[name], compression)
    return buffer.getvalue()


def pack_solid(files: Mapping[str, bytes]) -> bytes:
    """Make a zip that is compressed as a whole.

    It is smaller, and the browser inflates it far faster than Python does.
    """
    return gzip.compress(pack(files, zipfile.ZIP_STORED), mtime=0)


def unpack(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def read_folder(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

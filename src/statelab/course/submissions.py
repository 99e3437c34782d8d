"""Find the hand-ins in files, folders and the zips that course systems export."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from html import unescape
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from statelab.core.errors import StatelabError, at
from statelab.core.jsontext import read_text
from statelab.course.handin import HandIn, read_hand_in

MAX_UNPACKED_BYTES = 200_000_000
MAX_UNPACKED_FILES = 10_000
_TOO_LARGE = (
    f"This zip unpacks beyond the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB and "
    f"{MAX_UNPACKED_FILES:,} files. Unpack the hand-ins, and grade their folder."
)

# "Ada Lovelace_4711_assignsubmission_file", as a folder or as the start of a file's name.
_MOODLE = re.compile(r"(?P<export>(?:.*/)?)(?P<who>[^/]+?)_assignsubmission_")
# "lovelaceada_LATE_4711_90210_hand-in.json", or "lovelaceada_4711_text.html". Canvas keeps the
# combining marks of a Hindi or Thai name, which \w does not match.
_CANVAS = re.compile(
    r"(?P<export>(?:.*/)?)"
    r"(?:(?:LATE_)?(?P<anonymous>anon_[^\W_]+)|(?P<name>[\w\x80-\U0010ffff]*?)(?:_LATE)?_(?P<id>\d+))"
    r"_(?:(?P<sure>(?:text|link)\.html|\d+_(?i:hand.?in))|\d+_)[^/]*$"
)
#: The text that Moodle's emoticon filter replaces with each picture, for those that occur in code.
_EMOTICONS = {"no": "(n)", "yes": "(y)", "heart": "(h)", "egg": "( )", "sad": ":(", "smiley": ":)"}
_LITTER = re.compile(r"(^|/)(__MACOSX/|\.[^/]*$|Thumbs\.db$|desktop\.ini$)")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".png", ".jpg", ".jpeg", ".heic")
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Account(NamedTuple):
    """Who uploaded a file, by the name that the course system gave it."""

    #: The folder or zip that holds the file.
    export: str
    who: str
    #: False if the name could also be someone's own, such as "week_20261225_0900_ada.json".
    is_sure: bool
    #: The user's ID, which Canvas's file names give and Moodle's do not.
    canvas_id: str = ""

    @property
    def scope(self) -> str:
        """The set of files within which `who` names one person.

        Only Canvas's IDs are the same in every export.
        """
        return "Canvas" if self.canvas_id and self.is_sure else self.export


class Submission(NamedTuple):
    file: str
    account: Account | None
    hand_in: HandIn | None = None
    #: Why there is no hand-in.
    problem: str = ""


@dataclass
class _Allowance:
    """How much may still be unpacked from a zip and the zips inside it."""

    size: int = MAX_UNPACKED_BYTES
    files: int = MAX_UNPACKED_FILES

    def take(self, members: list[ZipInfo]) -> None:
        size = sum(member.file_size for member in members)
        if size > self.size or len(members) > self.files:
            raise StatelabError(_TOO_LARGE)
        self.size -= size
        self.files -= len(members)


def files_in(name: str) -> list[str]:
    """A folder's files, at any depth. A path that is not a folder gives only itself."""
    inside = sorted(Path(name).rglob("*")) if name and Path(name).is_dir() else []
    files = [path for path in inside if path.is_file() and not _LITTER.search(path.as_posix())]
    return [str(path) for path in files] or [name]


def submissions_in(file: str, read: Callable[[], bytes]) -> Iterator[Submission]:
    """The hand-in in a file, or all those in a zip. `read` may stop past MAX_UNPACKED_BYTES."""
    return _found(file, read, None, _Allowance(), depth=0)


def _found(
    file: str, read: Callable[[], bytes], owner: Account | None, allowance: _Allowance, depth: int
) -> Iterator[Submission]:
    account = _account(file, owner)
    suffix = PurePosixPath(file).suffix.lower()
    try:
        data = read()
        # A Word file also starts with PK. An export may hold a learner's own zip, but no deeper.
        if data.startswith(b"PK") and suffix in (".zip", "") and depth < 2:
            with at(file), _opened(data) as archive:
                for member in _members(archive, allowance):
                    name = f"{file}/{_path(member)}"
                    unpack = partial(_unpack, archive, member, name)
                    yield from _found(name, unpack, account, allowance, depth + 1)
            return
        with at(file):
            if suffix in _DOCUMENTS:
                raise StatelabError("This is no hand-in. Ask for the file from Download hand-in.")
            if suffix == ".toml":
                raise StatelabError("This is no hand-in. If it is your course, put --course first.")
            hand_in = read_hand_in(_pasted(data) if suffix == ".html" else data)
        yield Submission(file, account, hand_in)
    except StatelabError as error:
        yield Submission(file, account, problem=str(error))


def _account(file: str, owner: Account | None) -> Account | None:
    path = Path(file).as_posix()
    if found := _MOODLE.match(path):
        return Account(found["export"], found["who"], is_sure=True)
    if (owner and owner.is_sure) or not (found := _CANVAS.match(path)):
        return owner
    who = found["anonymous"] or f"{found['name']}_{found['id']}"
    return Account(found["export"], who, bool(found["sure"]), canvas_id=found["id"] or "")


def _opened(data: bytes) -> ZipFile:
    if len(data) > MAX_UNPACKED_BYTES:
        raise StatelabError(_TOO_LARGE)
    try:
        return ZipFile(io.BytesIO(data))
    except _DAMAGE:
        raise StatelabError("This zip is damaged or cut off. Download it again.") from None


def _members(archive: ZipFile, allowance: _Allowance) -> list[ZipInfo]:
    allowance.take(archive.infolist())
    files = [m for m in archive.infolist() if not (m.is_dir() or _LITTER.search(_path(m)))]
    if not files:
        raise StatelabError("This zip holds no files. Download it again.")
    return sorted(files, key=_path)


def _path(member: ZipInfo) -> str:
    return member.filename.replace("\\", "/")


def _unpack(archive: ZipFile, member: ZipInfo, name: str) -> bytes:
    # Python unpacks the other methods without a bound, whatever size the zip declares.
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise StatelabError(
            f"{name}: This has a password or an unusual compression. Unpack the zip yourself."
        )
    try:
        with archive.open(member) as packed:
            return packed.read(member.file_size + 1)
    except _DAMAGE:
        raise StatelabError(f"{name}: This is damaged. Download the zip again.") from None


def _pasted(page: bytes) -> str:
    """A hand-in that was pasted into a course system's text box is exported as a web page."""
    html = re.sub(r"<img\b[^<>]*>", _emoticon, read_text(page))
    text = unescape(re.sub(r"<[^<>]*>", "", html)).replace("\xa0", " ")
    start = re.search(r'\{\s*"format"', text)
    if not start:
        raise StatelabError("This page holds no hand-in. Ask for the text from Copy hand-in.")
    hand_in = text[start.start() : text.rfind("}") + 1 or None]
    if "\0" in hand_in:
        raise StatelabError("A picture has replaced part of this hand-in. Ask for the file.")
    return hand_in


def _emoticon(picture: re.Match[str]) -> str:
    """The text that a picture replaced, or a null character if that is unknown."""
    name = re.search(r"\bs(?:/|%2F)(\w+)", picture[0])
    return _EMOTICONS.get(name[1] if name else "", "\0")

"""A course.toml: a course's name and look, which labs it has, and which challenges count."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER, Catalog
from statelab.authoring.files import PICTURES, read_source
from statelab.authoring.folders import open_catalog
from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.core.parsing import match_name
from statelab.course.accent import Accent, read_accent
from statelab.course.content import Content, content_of
from statelab.course.tables import Table, Text, parse_toml


def _language_tag(written: str) -> str:
    tag = written.strip().replace("_", "-")
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", tag):
        raise ValueError(
            f'{quote(written)} is not a language tag. Write one such as "de" or "pt-BR"'
        )
    return tag


Names = Annotated[tuple[str, ...], Field(min_length=1)]


class Part(Table):
    title: Text
    summary: Text | None = None
    labs: Names

    @model_validator(mode="before")
    @classmethod
    def _has_no_key_of_the_course(cls, written: object) -> object:
        for key in written if isinstance(written, Mapping) else ():
            if key in Outline.model_fields and key not in cls.model_fields:
                raise ValueError(
                    f"{key} is for the whole course. Move it above the first [[parts]]"
                )
        return written


class Outline(Table):
    title: Text | None = None
    language: Annotated[str, AfterValidator(_language_tag)] = "en"
    logo: str | None = None
    accent: Annotated[Accent, BeforeValidator(read_accent)] | None = None
    labs: Names | None = None
    parts: Annotated[tuple[Part, ...], Field(min_length=1)] | None = None
    #: The labs and challenges (as lab/id) that count. None means that all count.
    marked: tuple[str, ...] | None = None

    @model_validator(mode="after")
    def _lists_its_labs_once(self) -> Self:
        if self.labs and self.parts:
            raise ValueError("Both labs and [[parts]] choose the labs. Keep one of them")
        return self

    def parts_of(self, catalog: Catalog) -> list[Part]:
        """The catalog's labs, in parts. Labs that no part names go in a last part."""
        if self.labs:
            return [Part(title="Labs", labs=tuple(catalog))]
        parts = self.parts or _read(LABS_FOLDER / "course.toml").parts or ()
        named = {name for part in parts for name in part.labs}
        groups = [
            (part, tuple(name for name in part.labs if name in catalog.packages)) for part in parts
        ]
        found = [part.model_copy(update={"labs": labs}) for part, labs in groups if labs]
        rest = tuple(name for name in catalog if name not in named)
        return [*found, Part(title="More labs", labs=rest)] if rest else found

    def marked_in(self, contents: Mapping[str, Content]) -> list[str]:
        """The challenges that count, as lab/id, in the course's order."""
        keys = [(name, f"{name}/{c.id}") for name in contents for c in contents[name].challenges]
        if self.marked is None:
            return [key for _, key in keys]
        return [key for name, key in keys if name in self.marked or key in self.marked]


def open_course(file: Path | None, added: Iterable[Path] | None = None) -> tuple[Catalog, Outline]:
    """The labs that `--course` and `--lab` name. The outline then has ids in place of folders."""
    extra = [folder.expanduser() for folder in added or ()]
    if file is None:
        return open_catalog(extra), Outline()
    file = file.expanduser()
    outline = _read(file)
    with at(file):
        folders = _folders(outline, file)
    catalog = open_catalog([*folders.values(), *extra])
    with at(file):
        ids = _lab_ids(outline, folders, catalog)
    if ids:
        order = [*ids.values(), *(_id_of(folder, catalog) for folder in extra)]
        order = [name for name in order if name in ids.values() or name in catalog.added]
        catalog = replace(catalog, packages={name: catalog.packages[name] for name in order})
    contents = {name: content_of(catalog, name) for name in catalog} if outline.marked else {}
    parts = [
        part.model_copy(update={"labs": tuple(ids[entry] for entry in part.labs)})
        for part in outline.parts or ()
    ]
    with at(file):
        logo = outline.logo and _logo(file, outline.logo)
        marked = outline.marked and tuple(_marked(entry, contents) for entry in outline.marked)
    return catalog, outline.model_copy(update={"parts": parts, "logo": logo, "marked": marked})


def sources_of(file: Path) -> list[Path]:
    """The files and folders that a course file names."""
    outline = _read(file)
    logo = [_beside(file, outline.logo)] if outline.logo else []
    return [*logo, *_folders(outline, file).values()]


def _read(file: Path) -> Outline:
    source = read_source(file)
    with at(file):
        return Outline.read(parse_toml(source))


def _beside(file: Path, written: str) -> Path:
    return file.parent / Path(written.strip().replace("\\", "/")).expanduser()


def _entries(outline: Outline) -> list[str]:
    return [*(outline.labs or ()), *(entry for part in outline.parts or () for entry in part.labs)]


def _folders(outline: Outline, file: Path) -> dict[str, Path]:
    """The entries that are folders. A bare name is a built-in lab, if there is one of that name."""
    folders = {}
    for entry in _entries(outline):
        is_path = re.search(r"[/\\.]", entry)
        if not is_path and match_name(entry, BUILT_IN):
            continue
        folder = folders[entry] = _beside(file, entry)
        if is_path and not folder.is_dir():
            raise StatelabError(f"labs: There is no folder {folder}. Paths start from this file.")
        if not (entry.strip() and folder.is_dir()):
            hint = f"{suggest(entry, BUILT_IN)} For a lab of your own, give its folder."
            raise StatelabError(f"labs: There is no lab {quote(entry)}. {hint}")
    return folders


def _lab_ids(outline: Outline, folders: Mapping[str, Path], catalog: Catalog) -> dict[str, str]:
    ids: dict[str, str] = {}
    for entry in _entries(outline):
        lab_id = _id_of(folders[entry], catalog) if entry in folders else catalog.lab(entry).id
        if lab_id in ids.values():
            advice = "Keep one. A folder that rewords a lab stands for that lab."
            raise StatelabError(f"labs: {lab_id} is listed twice. {advice}")
        ids[entry] = lab_id
    return ids


def _id_of(folder: Path, catalog: Catalog) -> str:
    return next(name for name in catalog if any(map(folder.samefile, catalog.layers(name))))


def _logo(course: Path, written: str) -> str:
    if "://" in written:
        raise StatelabError("logo: This is a web address. Save the picture, and name its file.")
    file = _beside(course, written)
    if not file.is_file():
        raise StatelabError(f"logo: There is no file {file}. Paths start from this file.")
    if file.suffix.lower() not in PICTURES:
        raise StatelabError(f"logo: {file.name} is not a picture. Use PNG, JPEG, SVG or WebP.")
    return str(file)


def _marked(entry: str, contents: Mapping[str, Content]) -> str:
    typed_lab, _, typed = entry.removeprefix("./").partition("/")
    # The site shows a challenge's title, and not its id.
    meant = [
        f'Write "{name}/{each.id}".'
        for name, content in contents.items()
        for each in content.challenges
        if match_name(typed or entry, [each.id, each.title])
    ]
    with at("marked"):
        if not (lab := match_name(typed_lab, contents)):
            hint = meant[0] if meant and not typed else suggest(typed_lab, contents)
            raise StatelabError(f"This course has no lab {quote(typed_lab)}. {hint}")
        ids = [challenge.id for challenge in contents[lab].challenges]
        if not ids:
            raise StatelabError(f"{lab} has no challenges. Add one, or leave it out of this list.")
        if not typed:
            return lab
        if not (challenge := match_name(typed, ids)):
            hint = meant[0] if meant else suggest(typed, ids)
            raise StatelabError(f"{lab} has no challenge {quote(typed)}. {hint}")
    return f"{lab}/{challenge}"

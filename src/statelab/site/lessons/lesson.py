"""A lab's lesson and the glossary, with their links checked and their pictures published."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from statelab.authoring.files import PICTURES
from statelab.core.errors import StatelabError, at, quote
from statelab.site.lessons.addresses import Rewriters
from statelab.site.lessons.figure import LessonFigure, lesson_figure
from statelab.site.lessons.links import check_link
from statelab.site.lessons.markdown import render_lesson, render_terms
from statelab.site.site import Site
from statelab.site.templating import templates


class Lesson(NamedTuple):
    markup: str
    figures: list[LessonFigure]
    language: str


def lab_lesson(site: Site, lab_id: str, root: str = "") -> Lesson:
    """Render a lab's lesson.

    `root` leads from the page that shows the lesson to the folder of the lab's own page.
    """
    layers = site.catalog.layers(lab_id)[::-1]
    written = next((folder for folder in layers if (folder / "lesson.md").exists()), layers[-1])
    lesson = written / "lesson.md"
    figures: list[LessonFigure] = []
    ids: list[str] = []
    language = site.language_of(layers[-1])
    template = templates().get_template("lesson-figure.html")

    def draw(words: str, body: str) -> str:
        figure = lesson_figure(site, lab_id, words, body)
        figures.append(figure)
        ids.append(_id_of(figure, ids))
        data = figure.data.copy()
        if len(figures) == 1:
            data["picture"] = figure.index["picture"]
        return template.render(
            figure=figure,
            id=ids[-1],
            number=len(figures),
            figure_data=data,
            page=f"{root}{lab_id}.html",
            language=language,
            can_be_shared=not (root or site.is_package),
        )

    addresses = _rewriters(site, lab_id, lesson, layers, root)
    markup = render_lesson(lesson, *layers, addresses=addresses, figure=draw)
    return Lesson(markup, figures, site.language_of(lesson))


def _id_of(figure: LessonFigure, earlier: Sequence[str]) -> str:
    is_first_of_kind = figure.kind == "schedules" and "every-schedule" not in earlier
    name = figure.id or ("every-schedule" if is_first_of_kind else f"figure-{len(earlier) + 1}")
    if name in earlier:
        raise StatelabError(f"id: An earlier figure has the id {quote(name)}. Choose another.")
    return name


def glossary_terms(site: Site, file: Path) -> dict[str, str]:
    return render_terms(file, _rewriters(site, "glossary", file, [file.parent]))


def _rewriters(
    site: Site, page: str, source: Path, folders: Sequence[Path], root: str = ""
) -> Rewriters:
    def link(address: str) -> str | None:
        if not check_link(site, page, address, source):
            return None
        if address.startswith("#"):
            names_a_run = "=" in address
            return f"{root}{page}.html{address}" if root and names_a_run else address
        is_absolute = address.startswith("/") or urlsplit(address).scheme
        return address if is_absolute else root + address

    def picture(address: str) -> str:
        with at(source):
            return root + _add_picture(site, address, folders)

    return {"a": link, "img": picture}


def _add_picture(site: Site, written: str, folders: Sequence[Path]) -> str:
    address = urlsplit(written)
    if address.scheme or address.netloc:
        raise StatelabError(
            f"The picture {quote(address.geturl())} is not a file beside the lesson, and the site "
            "loads nothing from elsewhere. Save it in the lesson's folder."
        )
    name = unquote(address.path).replace("\\", "/")
    for folder in folders:
        file = folder / name
        if file.is_file() and file.resolve().is_relative_to(folder.resolve()):
            if file.suffix.lower() not in PICTURES:
                raise StatelabError(f"{quote(name)} is not a picture. Use PNG, JPEG, SVG or WebP.")
            return site.add_asset(f"picture{file.suffix}", file.read_bytes())
    raise StatelabError(f"The lesson's folder has no picture {quote(name)}. Copy it in.")

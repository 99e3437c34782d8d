"""A lab's lesson, from the last folder that has one, with the pictures that it shows."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote, urlsplit

from statelab.core.errors import StatelabError, at, quote
from statelab.site.lesson import render_lesson
from statelab.site.lesson_links import check_link
from statelab.site.site import Site

_PICTURES = (".avif", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")


def lab_lesson(site: Site, lab_id: str, root: str = "") -> str:
    """`root` leads from the page that shows the lesson to the folder of the lab's own page."""
    layers = site.course.catalog.layers(lab_id)[::-1]
    written = next((folder for folder in layers if (folder / "lesson.md").exists()), layers[-1])
    lesson = written / "lesson.md"

    def link(address: str) -> str:
        check_link(site, lab_id, address, lesson)
        if address.startswith("#"):
            names_a_run = "=" in address
            return f"{root}{lab_id}.html{address}" if root and names_a_run else address
        is_absolute = address.startswith("/") or urlsplit(address).scheme
        return address if is_absolute else root + address

    def picture(address: str) -> str:
        with at(lesson):
            return root + add_picture(site, address, layers)

    return render_lesson(lesson, *layers, addresses={"a": link, "img": picture})


def add_picture(site: Site, written: str, folders: Sequence[Path]) -> str:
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
            if file.suffix.lower() not in _PICTURES:
                raise StatelabError(f"{quote(name)} is not a picture. Use PNG, JPEG, SVG or WebP.")
            content = file.read_bytes()
            path = f"assets/picture.{sha256(content).hexdigest()[:10]}{file.suffix.lower()}"
            site.files[path] = content
            return path
    raise StatelabError(f"The lesson's folder has no picture {quote(name)}. Copy it in.")

"""A lab's lesson, from the last folder that has one, with the pictures that it shows."""

import re
from collections.abc import Sequence
from hashlib import sha256
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from statelab.core.errors import StatelabError, at, quote
from statelab.site.lesson import render_lesson
from statelab.site.lesson_links import check_links
from statelab.site.site import Site

_SOURCE = re.compile(r"""(<img\b[^>]*?\ssrc=)("[^"]*"|'[^']*'|[^\s>]+)""", re.IGNORECASE)
_PICTURES = (".avif", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")


def lab_lesson(site: Site, lab_id: str) -> str:
    layers = site.course.catalog.layers(lab_id)[::-1]
    written = next((folder for folder in layers if (folder / "lesson.md").exists()), layers[-1])
    lesson = written / "lesson.md"

    def publish(image: re.Match[str]) -> str:
        with at(lesson):
            return f'{image[1]}"{_add_picture(site, unescape(image[2]), layers)}"'

    rendered = render_lesson(lesson, *layers)
    check_links(site, lab_id, rendered, lesson)
    return _SOURCE.sub(publish, rendered)


def _add_picture(site: Site, attribute: str, folders: Sequence[Path]) -> str:
    address = urlsplit(attribute.strip("\"'"))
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
            # The lab's embed shows the same markup from a folder of its own.
            site.files[path] = site.files[f"embed/{path}"] = content
            return path
    raise StatelabError(f"The lesson's folder has no picture {quote(name)}. Copy it in.")

"""The words of a course and its labs, as a page shows them."""

from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markupsafe import Markup

from statelab.authoring.catalog import BUILT_IN, LABS_FOLDER
from statelab.course.tables import parse_toml

#: The language of the interface and of the built-in labs.
ENGLISH = "en"

_CODE_SPANS = MarkdownIt("zero").enable("backticks")


def prose(text: str, language: str) -> Markup:
    """`text`, with its backticks as code. Unless statelab wrote it, it is marked as `language`."""
    markup = Markup(_CODE_SPANS.renderInline(text))
    if language == ENGLISH or text in _built_in_texts():
        return markup
    return Markup('<span lang="{}">{}</span>').format(language, markup)


@cache
def _built_in_texts() -> frozenset[str]:
    """A folder that rewords a lab may keep any of these, so each text is looked up on its own."""
    files = [LABS_FOLDER / "course.toml"]
    files += [package.folder / "lab.toml" for package in BUILT_IN.packages.values()]
    tables = [parse_toml(file.read_text("utf-8")) for file in files]
    return frozenset({"statelab", "Labs", *_strings(tables)})


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.strip()
    elif isinstance(value, list | dict):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _strings(item)

"""Render a lesson, or the glossary, from Markdown.

Three things are added to CommonMark: tables, an id on each heading, and a code fence that shows
a file beside the lesson, or one region of it:

    ```python file=code/counter.py region=retry
    ```

A lab's lesson may also have `figure` fences, which the caller draws.
"""

import re
import shlex
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from statelab.authoring.files import read_source
from statelab.core.errors import StatelabError, at, quote, suggest
from statelab.site.lessons.addresses import Rewriters, rewrite_addresses

_MARK = r"^[ \t]*(?:#|//) *"
_REGION = re.compile(rf"{_MARK}region +(\S+) *\n(.*?){_MARK}endregion\b", re.MULTILINE | re.DOTALL)
_MARKER_LINE = re.compile(rf"{_MARK}(?:end)?region\b.*\n?", re.MULTILINE)

#: Gives a figure's markup, from the rest of its fence's first line and the lines inside it.
DrawFigure = Callable[[str, str], str]


def render_lesson(
    path: Path,
    *inherited: Path,
    addresses: Rewriters | None = None,
    figure: DrawFigure | None = None,
) -> str:
    """Render a lesson.

    A file that is not beside the lesson is looked for in each of the `inherited` folders.
    """
    return _render(_tokens(path, inherited, addresses, figure))


def render_terms(path: Path, addresses: Rewriters | None = None) -> dict[str, str]:
    """Each top heading of a glossary, with all that is under it, by the heading's id."""
    terms: dict[str, list[Token]] = {}
    term: list[Token] = []  # What comes before the first heading is left out.
    for token in _tokens(path, (), addresses):
        if (token.type, token.tag, token.level) == ("heading_open", "h2", 0):
            term = terms[str(token.attrs["id"])] = []
        term.append(token)
    return {name: _render(tokens) for name, tokens in terms.items()}


def _tokens(
    path: Path,
    inherited: Sequence[Path],
    addresses: Rewriters | None,
    figure: DrawFigure | None = None,
) -> list[Token]:
    tokens = _parser().parse(read_source(path))
    _start_headings_at_h2(tokens)
    rewrite_addresses(tokens, addresses or {})
    for token in tokens:
        if token.type == "fence":
            with at(f"{path}, line {token.map[0] + 1 if token.map else 1}"):
                kind, _, words = token.info.strip().partition(" ")
                if figure and kind == "figure":
                    token.content = figure(words, token.content)
                else:
                    token.content = _listing(token, (path.parent, *inherited))
                token.type = "html_block"
        elif token.type == "table_open":
            # A narrow screen scrolls this element, so a keyboard must be able to scroll it too.
            token.attrSet("tabindex", "0")
        elif alignment := token.attrs.pop("style", None):
            token.attrSet("class", str(alignment).replace("text-align:", "align-"))
    _leave_ids_to_figures(tokens)
    return tokens


def _leave_ids_to_figures(tokens: Sequence[Token]) -> None:
    """A section and its figure may have one name. A link to that name goes to the figure."""
    blocks = (token.content for token in tokens if token.type == "html_block")
    taken = {name for block in blocks for name in re.findall(r'<figure id="([^"]+)"', block)}
    for token in tokens:
        if token.type == "heading_open" and token.attrs.get("id") in taken:
            token.attrs["id"] = f"{token.attrs['id']}-section"


def _render(tokens: Sequence[Token]) -> str:
    markdown = _parser()
    return str(markdown.renderer.render(tokens, markdown.options, {}))


def _parser() -> MarkdownIt:
    """A new parser for one document, since a parser remembers the ids that it has given."""
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return markdown.use(anchors_plugin, max_level=6, slug_func=partial(_new_id, set()))


def _new_id(used: set[str], title: str) -> str:
    """People link to these ids, so a repeated title is numbered here, and not by the plugin."""
    slug = name = "-".join(re.findall(r"\w+", title.lower())) or "section"
    while name in used:
        name = f"{slug}-{len(used) + 1}" if name == slug else f"{name}-2"
    used.add(name)
    return name


def _start_headings_at_h2(tokens: Sequence[Token]) -> None:
    """Lower the headings so that they start at h2, because the page has the h1."""
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    shift = 2 - min((int(heading.tag[1]) for heading in headings), default=2)
    for heading in headings:
        heading.tag = f"h{min(6, int(heading.tag[1]) + shift)}"


def _listing(fence: Token, folders: Sequence[Path]) -> str:
    language, options = _read_info(fence.info)
    code = _include(folders, **options) if "file" in options else fence.content
    kind = f' class="language-{escape(language)}"' if language else ""
    return f'<pre tabindex="0"><code{kind}>{highlighted(code, language)}</code></pre>\n'


def highlighted(code: str, language: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    return str(highlight(code, lexer, HtmlFormatter(nowrap=True)))


def _read_info(info: str) -> tuple[str, dict[str, str]]:
    """A fence's language, and its options. Other tools' options are ignored."""
    try:
        words = shlex.split(info.replace("\\", "/"))
    except ValueError:
        raise StatelabError(f"{quote(info)} has an unclosed quote. Close it.") from None
    pairs = [word.partition("=") for word in words]
    options = {
        name: value for name, equals, value in pairs if equals and name in ("file", "region")
    }
    if "region" in options and "file" not in options:
        raise StatelabError("A region needs its file. Add file=PATH.")
    return words[0] if words and "=" not in words[0] else "", options


def _include(folders: Sequence[Path], file: str, region: str | None = None) -> str:
    folder = next((folder for folder in folders if (folder / file).exists()), folders[0])
    path = folder / file
    if not path.resolve().is_relative_to(folder.resolve()):
        raise StatelabError(f"{quote(file)} is outside the lesson's folder. Copy it in.")
    source = read_source(path)
    if region is None:
        return _MARKER_LINE.sub("", source)
    regions = dict(_REGION.findall(source))
    if region not in regions:
        raise StatelabError(f"{file} has no region {quote(region)}. {suggest(region, regions)}")
    return textwrap.dedent(regions[region])

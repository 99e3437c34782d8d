"""Change the address of each link and picture in a parsed lesson."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from html.parser import HTMLParser

from markdown_it.token import Token

#: For "a" and for "img", a function from the address as written to the address to publish.
#: None takes the address away, which leaves a link as plain text.
Rewriters = Mapping[str, Callable[[str], str | None]]

_ATTRIBUTE = {"a": "href", "img": "src"}


def rewrite_addresses(tokens: Iterable[Token], rewriters: Rewriters) -> None:
    for token in tokens:
        if token.type == "inline":
            rewrite_addresses(token.children or (), rewriters)
        elif token.type in ("html_block", "html_inline"):
            token.content = _rewrite_html(token.content, rewriters)
        elif token.tag in rewriters and (name := _ATTRIBUTE[token.tag]) in token.attrs:
            token.attrs = {**_rewritten(token.attrs, name, rewriters[token.tag])}


def _rewritten(
    attributes: Mapping[str, object], name: str, rewrite: Callable[[str], str | None]
) -> dict[str, str]:
    changed = {**attributes, name: rewrite(str(attributes[name]))}
    return {key: str(value) for key, value in changed.items() if value is not None}


def _rewrite_html(markup: str, rewriters: Rewriters) -> str:
    """Markdown leaves an author's own HTML unparsed."""
    done = ""
    for written, tag, attributes in _StartTags(markup).found:
        if tag in rewriters and (name := _ATTRIBUTE[tag]) in attributes:
            changed = _rewritten(attributes, name, rewriters[tag])
            pairs = "".join(f' {key}="{escape(value)}"' for key, value in changed.items())
            before, _, markup = markup.partition(written)
            done += f"{before}<{tag}{pairs}>"
    return done + markup


class _StartTags(HTMLParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self.found: list[tuple[str, str, dict[str, str]]] = []
        self.feed(markup)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        self.found.append((self.get_starttag_text() or "", tag, attributes))

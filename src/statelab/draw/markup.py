"""A thin builder over ElementTree, so that text is escaped by construction."""

import re
from collections.abc import Iterable
from functools import lru_cache
from xml.etree.ElementTree import HTML_EMPTY, Element, tostring

Child = Element | str | int | None | Iterable["Child"]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tag(name: str, /, *children: Child, **attributes: str | float | bool | None) -> Element:
    """`tag("p.note.quiet", "Hi", data_at=3)` is `<p class="note quiet" data-at="3">Hi</p>`."""
    element = Element(*_name_and_class(name))
    for key, value in attributes.items():
        if value is not None and value is not False:
            element.set(*_attribute(key, value))
    if len(children) == 1 and type(children[0]) is str:  # Most elements hold only one string.
        element.text = children[0]
    elif children:
        _append(element, children)
    return element


def html(*children: Child) -> str:
    """The children as HTML. This is nearly twice as fast as `tostring`."""
    parts: list[str] = []
    _write_inside(tag("div", *children), parts)
    return _legal("".join(parts))


def xml(root: Element) -> str:
    return _legal(tostring(root, encoding="unicode")) + "\n"


@lru_cache(256)
def _name_and_class(selector: str) -> tuple[str, dict[str, str]]:
    name, *classes = selector.split(".")
    return name, {"class": " ".join(filter(None, classes))} if any(classes) else {}


@lru_cache(4096, typed=True)
def _attribute(key: str, value: str | float) -> tuple[str, str]:
    text = f"{round(value, 2) + 0:g}" if isinstance(value, float) else str(value)
    return key.rstrip("_").replace("_", "-"), "" if value is True else text


def _append(parent: Element, children: Iterable[Child]) -> None:
    for child in children:
        if isinstance(child, Element):
            parent.append(child)
        elif isinstance(child, (str, int)):
            if len(parent):
                parent[-1].tail = f"{parent[-1].tail or ''}{child}"
            else:
                parent.text = f"{parent.text or ''}{child}"
        elif child is not None:
            _append(parent, child)


def _write_inside(parent: Element, parts: list[str]) -> None:
    if parent.text:
        parts.append(_escaped(parent.text))
    for child in parent:
        opening, closing = _tags(child.tag, *child.items())
        parts.append(opening)
        if len(child):
            _write_inside(child, parts)
        elif child.text:
            parts.append(_escaped(child.text))
        parts.append(closing + _escaped(child.tail) if child.tail else closing)


@lru_cache(4096)
def _tags(name: str, *attributes: tuple[str, str]) -> tuple[str, str]:
    """An element's start and end tags. They are cached, because most tags recur."""
    written = "".join(map(_written, attributes))
    return f"<{name}{written}>", "" if name in HTML_EMPTY else f"</{name}>"


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _written(attribute: tuple[str, str]) -> str:
    name, value = attribute
    value = value.replace("&", "&amp;").replace(">", "&gt;").replace('"', "&quot;")
    return f' {name}="{value}"'


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)

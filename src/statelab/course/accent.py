"""A course's own colour, which must be readable as text in both themes."""

import re
from typing import NamedTuple

from statelab.core.errors import quote

#: WCAG 2.2 AA, for text.
LEAST_CONTRAST = 4.5
#: The backgrounds of web/src/styles/tokens.css that give text the least contrast.
LIGHT_PAGE, DARK_PAGE = "#f5f6f9", "#242a38"


class Accent(NamedTuple):
    light: str
    dark: str


def read_accent(written: object) -> Accent:
    found = re.fullmatch(r"#?((?:[0-9a-f]{3}){1,2})", str(written).strip().lower())
    if not found:
        raise ValueError(f'{quote(written)} is not a colour in hexadecimal. Write it as "#005a9c"')
    colour = "#" + "".join(digit * (6 // len(found[1])) for digit in found[1])
    if (ratio := contrast(colour, LIGHT_PAGE)) < LEAST_CONTRAST:
        darker = _readable(colour, LIGHT_PAGE, 0)
        raise ValueError(
            f"{colour} has a contrast of {int(ratio * 10) / 10} with the page, and text needs "
            f'{LEAST_CONTRAST}. Choose a darker colour, such as "{darker}"'
        )
    return Accent(colour, _readable(colour, DARK_PAGE, 255))


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(colour: str, page: str, grey: int) -> str:
    """The colour, mixed with as little black (0) or white (255) as it needs on this page."""
    mixes = (
        "#" + bytes(c + (grey - c) * percent // 100 for c in bytes.fromhex(colour[1:])).hex()
        for percent in range(101)
    )
    return next(mix for mix in mixes if contrast(mix, page) >= LEAST_CONTRAST)


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in bytes.fromhex(colour[1:]))
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
